package catalog

import (
	"context"
	"fmt"
	"regexp"
	"strings"

	"github.com/onionskin/onionskin/backend/store"
	"github.com/onionskin/onionskin/backend/store/dir"
	"github.com/onionskin/onionskin/backend/store/s3"
)

// Location says where a store is. Its URL may also be a folder, and then the rest is not used.
type Location = s3.Config

// brokenURL matches a URL that lost a slash or its colon, and would otherwise become a folder. One
// from a configuration file may have had that file's folder put before it. A drive has one letter.
var brokenURL = regexp.MustCompile(`(?i)(^|[/\\])s3:|^s3//|^[a-z][a-z0-9]+:/`)

// Open opens the store at a location, as New does.
func Open(ctx context.Context, location Location) (*Catalog, error) {
	s, err := OpenStore(ctx, location)
	if err != nil {
		return nil, err
	}
	return New(ctx, s)
}

// OpenStore opens the bare objects at a location.
func OpenStore(ctx context.Context, location Location) (store.Store, error) {
	if strings.HasPrefix(location.URL, s3.Scheme) {
		return s3.Open(ctx, location)
	}
	if err := CheckLocation(location); err != nil {
		return nil, err
	}
	return dir.Open(location.URL)
}

// CheckLocation finds what is wrong with how a location is written, without opening it.
func CheckLocation(location Location) error {
	if strings.HasPrefix(location.URL, s3.Scheme) {
		return location.Check()
	}
	if scheme, _, ok := strings.Cut(location.URL, "://"); ok {
		return fmt.Errorf("a store is a folder or s3://bucket/prefix, not %s://: give a bucket's host with --s3-endpoint", scheme)
	}
	if brokenURL.MatchString(location.URL) {
		return fmt.Errorf("the store %q looks like a mistyped URL: write s3://bucket/prefix, with a colon and two slashes", location.URL)
	}
	return nil
}
