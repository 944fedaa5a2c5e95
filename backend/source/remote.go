package source

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/url"
	"path"
	"strings"
	"time"
)

const (
	// maxDocument is the sitemap protocol's limit, and ours for lists and indexes too.
	maxDocument  = 50 << 20
	fetchTimeout = time.Minute
)

func parseAddress(text string) (*url.URL, error) {
	address, err := url.Parse(text)
	if err != nil {
		return nil, fmt.Errorf("it is not a valid URL: %w", errors.Unwrap(err))
	}
	if (address.Scheme != "http" && address.Scheme != "https") || address.Host == "" {
		return nil, errors.New("it is not a URL that starts with http:// or https://")
	}
	return address, nil
}

// readURL takes a URL for a sitemap, a Storybook or one page, by what it finds there.
func (s *Source) readURL(ctx context.Context, location string) error {
	address, err := parseAddress(location)
	if err != nil {
		return fmt.Errorf("cannot capture the source: %w", err)
	}
	s.setOrigin(address)
	if err := s.detect(ctx, address); err != nil {
		return fmt.Errorf("cannot capture %s%s: %w", s.Origin, address.Path, err)
	}
	return nil
}

func (s *Source) detect(ctx context.Context, address *url.URL) error {
	body, err := s.fetch(ctx, address)
	if err == nil && s.may(Site) && (isSitemap(body) || path.Ext(address.Path) == ".txt") {
		return s.readList(ctx, body, address)
	}
	if err == nil && path.Ext(strings.TrimSuffix(address.Path, ".gz")) == ".xml" {
		return errNoSitemap
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	folder := &url.URL{Scheme: address.Scheme, Host: address.Host, Path: cmp.Or(address.Path, "/")}
	folder.Path = strings.TrimSuffix(strings.TrimSuffix(folder.Path, "index.html"), previewFile)
	if preview, _ := s.fetch(ctx, folder.JoinPath(previewFile)); s.may(Storybook) && isPreview(preview) {
		s.Kind, s.Preview, s.LiveURL = Storybook, folder.JoinPath(previewFile).String(), folder.JoinPath("/").String()
		// A host may answer for a missing file with its home page.
		if index, err := s.fetch(ctx, folder.JoinPath("index.json")); err == nil && strings.HasPrefix(string(index), "{") {
			return s.readIndex(index)
		}
		return nil
	}
	if err != nil {
		return err
	}
	if !s.may(Site) {
		return errors.New("there is nothing of the kind " + string(s.options.Kind) + " there")
	}
	return s.setPages([]listed{{address: address}})
}

func (s *Source) fetch(ctx context.Context, address *url.URL) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address.String(), nil)
	if err != nil {
		return nil, err
	}
	response, err := (&http.Client{Transport: s, Timeout: fetchTimeout}).Do(request)
	if err != nil {
		// The wrapper repeats the URL, with its query.
		return nil, errors.Unwrap(err)
	}
	defer response.Body.Close()
	switch status := response.StatusCode; {
	case status == http.StatusNotFound:
		return nil, notFound{}
	case status == http.StatusUnauthorized || status == http.StatusForbidden:
		return nil, fmt.Errorf("the server answers with HTTP %d: log in with --header or --cookie", status)
	case status >= http.StatusBadRequest:
		return nil, fmt.Errorf("the server answers with HTTP %d", status)
	}
	return readDocument(response.Body)
}

type notFound struct{}

func (notFound) Error() string        { return "the server answers with HTTP 404" }
func (notFound) Is(target error) bool { return target == fs.ErrNotExist }

func readLimited(r io.Reader) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(r, maxDocument+1))
	if len(data) > maxDocument {
		return nil, fmt.Errorf("it is larger than the limit of %d MiB", maxDocument>>20)
	}
	return data, err
}
