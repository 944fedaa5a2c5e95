// Package source finds the subjects of a Storybook, a site or a folder of images.
package source

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"strings"
)

// Kind is what a source turned out to be.
type Kind string

// The kinds, as builds record them.
const (
	Storybook Kind = "storybook"
	Site      Kind = "site"
	Images    Kind = "images"
)

// FolderOrigin is where pages see a folder. Nothing listens there: the browser's requests are
// answered over its own connection. It never varies, so a page may show its address.
const FolderOrigin = "http://localhost"

// Options say how to read a source.
type Options struct {
	// Kind overrides detection.
	Kind Kind
	// Headers and Cookies are sent to the source's origin, and nowhere else.
	Headers, Cookies map[string]string
	// Locale tells which of a site's languages is the main one.
	Locale string
	// BasePath overrides the detection of the path under which a folder is served.
	BasePath string
}

// Source is something to capture.
type Source struct {
	Kind Kind
	// Origin is the scheme and host that the source's own requests go to.
	Origin string
	// Header and Cookies go with each request to Origin.
	Header  http.Header
	Cookies map[string]string
	// Preview is the URL of a Storybook's iframe.html.
	Preview string
	// LiveURL is where people can browse the source, if it is not a folder.
	LiveURL string
	// Files is the folder behind Origin, if there is one.
	Files fs.FS
	// Subjects is nil for a Storybook without an index, which only its page can list.
	Subjects []Subject

	options Options
	root    *os.Root
	// basePath is the path, with both its slashes, under which the folder was built to be served.
	basePath string
}

// Subject is a story, a page or an image.
type Subject struct {
	ID          string
	Group, Name string
	// File is the stories file, or the page's or image's own.
	File string
	// URL is a page's address.
	URL string
	// Test marks a Storybook test, which is run and not shot.
	Test bool
	// Translation marks a page that stands in the site's main language too.
	Translation bool
}

// Open reads the source at a URL, in a folder, or in a file that lists URLs. The caller closes it.
func Open(ctx context.Context, location string, options Options) (*Source, error) {
	s := &Source{options: options}
	err := s.setCredentials()
	switch {
	case err != nil:
		return nil, err
	case options.Kind != "" && options.Kind != Storybook && options.Kind != Site && options.Kind != Images:
		return nil, fmt.Errorf("the kind of source is storybook, site or images, not %q", options.Kind)
	case strings.Contains(location, "://"):
		err = s.readURL(ctx, location)
	default:
		if err = s.readPath(ctx, location); err != nil {
			err = fmt.Errorf("cannot capture %s: %w", location, err)
		}
	}
	if err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

func (s *Source) readPath(ctx context.Context, location string) error {
	info, err := os.Stat(location)
	if err != nil {
		return fmt.Errorf("%w: give a built Storybook, a site's folder, a URL with its http:// or https://, a list of URLs, or a folder of PNGs", errors.Unwrap(err))
	}
	if !info.IsDir() {
		return s.readListFile(ctx, location)
	}
	if s.root, err = os.OpenRoot(location); err != nil {
		return errors.Unwrap(err)
	}
	s.Origin, s.Files = FolderOrigin, s.root.FS()
	return s.readFolder()
}

func (s *Source) may(kind Kind) bool { return s.options.Kind == "" || s.options.Kind == kind }

// Close releases the source's folder.
func (s *Source) Close() {
	if s.root != nil {
		_ = s.root.Close()
	}
}
