// Package source finds the subjects of a Storybook, a site or a folder of images.
package source

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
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

// Source is something to capture.
type Source struct {
	Kind Kind
	// Origin is the scheme and host that the source's own requests go to.
	Origin string
	// Preview is the URL of a Storybook's iframe.html.
	Preview string
	// Files is the folder behind Origin.
	Files fs.FS
	// Subjects is nil for a Storybook without an index, which only its page can list.
	Subjects []Subject

	root *os.Root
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

// Open detects the kind of source at a path. The caller closes it.
func Open(location string) (*Source, error) {
	root, err := os.OpenRoot(location)
	if err != nil {
		return nil, fmt.Errorf("cannot open the source %s: %w: give the folder of a built Storybook or site", location, errors.Unwrap(err))
	}
	s := &Source{Origin: FolderOrigin, Files: root.FS(), root: root}
	if isStorybook(s.Files) {
		err = s.readStorybook()
	} else {
		err = s.readSite()
	}
	if err != nil {
		s.Close()
		return nil, fmt.Errorf("%s: %w", location, err)
	}
	return s, nil
}

// Close releases the source's folder.
func (s *Source) Close() {
	if s.root != nil {
		_ = s.root.Close()
	}
}
