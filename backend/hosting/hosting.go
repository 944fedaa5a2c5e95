// Package hosting publishes built Storybooks, by commit and by branch, to a bucket of their own.
package hosting

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"path"
	"path/filepath"
	"strings"

	"github.com/onionskin/onionskin/backend/catalog"
	"github.com/onionskin/onionskin/backend/config"
	"github.com/onionskin/onionskin/backend/manifest"
	"github.com/onionskin/onionskin/backend/source"
	"github.com/onionskin/onionskin/backend/store"
	"github.com/onionskin/onionskin/backend/store/s3"
)

const homePage = "index.html"

// Host is a bucket or folder that a web server serves.
type Host struct {
	store store.Store
	// root is its URL, without a final slash.
	root string
}

// Place says what a Storybook was built from.
type Place struct {
	Repo, Project, Branch string
	// Slug, if set, names the branch's folder in place of Branch.
	Slug   string
	Commit string
	// MoveBranch is false for an older run, which must not replace the branch's copy.
	MoveBranch bool
}

// Open returns nil if hosting is off. The host shares the main store's endpoint and credentials,
// but neither its bucket nor the origin of a viewer, as whom a Storybook's scripts could then act.
func Open(ctx context.Context, options config.Hosting, main catalog.Location, viewerURLs ...string) (*Host, error) {
	if options.Store == "" {
		return nil, nil
	}
	root, err := url.Parse(options.URL)
	if err != nil || root.Scheme != "http" && root.Scheme != "https" || root.Host == "" || root.User != nil || strings.ContainsAny(options.URL, "?#") {
		return nil, errors.New("hosting.url must be the http(s) address that serves hosting.store, with no user, query or fragment")
	}
	for _, address := range viewerURLs {
		if viewer, err := url.Parse(address); err == nil && source.OriginOf(viewer) == source.OriginOf(root) {
			return nil, fmt.Errorf("hosting.url has the viewer's origin, %s, so a Storybook's scripts could act as the viewer: serve it from another host", source.OriginOf(root))
		}
	}
	location := main
	location.URL, location.Region = options.Store, cmp.Or(options.Region, main.Region)
	if overlap(location.URL, main.URL) {
		return nil, errors.New("hosting.store shares the main store's bucket or folder, so a Storybook's scripts could act as the viewer: give it one of its own")
	}
	objects, err := catalog.OpenStore(ctx, location)
	if err != nil {
		return nil, fmt.Errorf("hosting.store: %w", err)
	}
	return &Host{store: objects, root: strings.TrimRight(root.String(), "/")}, nil
}

// overlap reports whether two stores are in one bucket, or one's folder is inside the other's.
func overlap(a, b string) bool {
	a, b = extent(a)+"/", extent(b)+"/"
	return strings.HasPrefix(a, b) || strings.HasPrefix(b, a)
}

func extent(location string) string {
	if rest, ok := strings.CutPrefix(location, s3.Scheme); ok {
		bucket, _, _ := strings.Cut(rest, "/")
		return s3.Scheme + strings.ToLower(bucket)
	}
	folder, _ := filepath.Abs(location)
	return strings.TrimSuffix(filepath.ToSlash(resolve(folder)), "/")
}

// resolve follows the links in as much of a path as exists.
func resolve(folder string) string {
	if target, err := filepath.EvalSymlinks(folder); err == nil {
		return target
	}
	if parent := filepath.Dir(folder); parent != folder {
		return filepath.Join(resolve(parent), filepath.Base(folder))
	}
	return folder
}

// URL is the address of a commit's Storybook.
func (h *Host) URL(at Place) string { return h.address(at.commit()) }

func (h *Host) address(s site) string { return h.root + "/" + s.key(homePage) }

// site is the folder of one published copy.
type site struct{ repo, project, kind, name string }

const (
	commitKind = "commit"
	branchKind = "branch"
	// markersFolder lies beside a repo's projects, none of whose segments starts like this. The
	// markers are apart from the copies so that they can be listed cheaply.
	markersFolder = "_copies"
)

func (at Place) site(kind, name string) site {
	return site{manifest.RepoDir(at.Repo), manifest.Segment(at.Project), kind, manifest.Segment(name)}
}

func (at Place) commit() site { return at.site(commitKind, at.Commit) }
func (at Place) branch() site { return at.site(branchKind, cmp.Or(at.Slug, at.Branch)) }

func (s site) key(file string) string { return path.Join(s.repo, s.project, s.kind, s.name, file) }

func (s site) markerKey() string {
	return path.Join(s.repo, markersFolder, s.project, s.kind, s.name+".json")
}
