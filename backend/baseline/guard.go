package baseline

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/onionskin/onionskin/backend/manifest"
)

// Uncovered returns the folders of the checkout that match a glob and hold no story of the build.
func (l *Loop) Uncovered(globs []string, build *manifest.Build) (folders []string, err error) {
	// A story's file is relative to the folder that Storybook was built in, which may lie deeper.
	covered := map[string]bool{}
	for _, shot := range build.Shots {
		for folder := path.Dir(path.Clean(shot.File)); folder != "." && folder != "/"; folder = path.Dir(folder) {
			covered[strings.TrimLeft(folder, "./")] = true
		}
	}
	files := os.DirFS(l.Checkout)
	for _, glob := range globs {
		found := false
		err := doublestar.GlobWalk(files, path.Clean(glob), func(folder string, entry fs.DirEntry) error {
			if !entry.IsDir() || strings.HasPrefix(entry.Name(), ".") {
				return nil
			}
			found = true
			for rest, more := folder, true; more; _, rest, more = strings.Cut(rest, "/") {
				if covered[rest] {
					return nil
				}
			}
			folders = append(folders, folder)
			return nil
		})
		if err != nil {
			return nil, fmt.Errorf("components: %q: %w", glob, err)
		}
		if !found {
			return nil, fmt.Errorf("components: %q matches no folder in %s", glob, l.Checkout)
		}
	}
	slices.Sort(folders)
	return slices.Compact(folders), nil
}
