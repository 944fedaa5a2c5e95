package review

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/onionskin/onionskin/backend/compare"
	"github.com/onionskin/onionskin/backend/manifest"
	"github.com/onionskin/onionskin/backend/pixel"
)

// Folders compares the PNGs below two folders, paired by their relative paths. It draws the pairs
// that changed at the same paths below Output.
func (d Differ) Folders(ctx context.Context, base, head string) (*compare.Comparison, error) {
	if err := d.check(base, head); err != nil {
		return nil, err
	}
	a, b, err := both(
		func() (*manifest.Build, error) { return listFolder(base, d.Rules) },
		func() (*manifest.Build, error) { return listFolder(head, d.Rules) })
	if err != nil {
		return nil, err
	}
	if len(a.Shots)+len(b.Shots) == 0 {
		return nil, fmt.Errorf("nothing to compare: %s and %s hold no PNG files", base, head)
	}
	for _, builds := range [][2]*manifest.Build{{a, b}, {b, a}} {
		if err := hashUnpaired(ctx, builds[0], builds[1]); err != nil {
			return nil, err
		}
	}
	c := compare.Builds(a, b)
	err = settle(ctx, c, fromFolder(base), fromFolder(head), func(pair *compare.Pair, x, y compare.Side) (pixel.Diff, error) {
		a, b := x.Input, y.Input
		found, mask, err := d.compare(a, b)
		if err == nil && found.Changed && mask != nil {
			name := filepath.Join(d.Output, pair.ID)
			if err = outside(name, base, head, a.Name, b.Name); err == nil {
				err = found.draw(name, a, b, mask)
			}
		}
		if err == nil && found.Changed {
			pair.Alignment, pair.DiffImage = found.Alignment, found.DiffImage
		}
		return found.Diff, err
	})
	if err != nil {
		return nil, err
	}
	return c, nil
}

// listFolder describes a folder as a build. Its shots have no pixel hashes, so every pair is read.
func listFolder(dir string, rules pixel.Rules) (*manifest.Build, error) {
	build := &manifest.Build{BuildInfo: manifest.BuildInfo{ID: dir}, Rules: rules}
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return unreadable(filepath.Join(dir, name), err)
		}
		if !entry.IsDir() && strings.EqualFold(path.Ext(name), ".png") {
			build.Shots = append(build.Shots, manifest.Shot{Key: name, ID: name, Status: manifest.Captured})
		}
		return nil
	})
	return build, err
}

// hashUnpaired reads the files that the other folder lacks, so that renames are found and a new
// file that is no PNG fails.
func hashUnpaired(ctx context.Context, folder, other *manifest.Build) error {
	paired := make(map[string]bool, len(other.Shots))
	for _, shot := range other.Shots {
		paired[shot.Key] = true
	}
	var files errgroup.Group
	files.SetLimit(runtime.GOMAXPROCS(0))
	for i := range folder.Shots {
		if shot := &folder.Shots[i]; !paired[shot.Key] && ctx.Err() == nil {
			files.Go(func() error {
				_, found, err := fingerprintFile(filepath.Join(folder.ID, shot.ID))
				if shot.PixelHash = found.Hash; err != nil {
					shot.Status, shot.Error = manifest.Failed, err.Error()
				}
				return ctx.Err()
			})
		}
	}
	return files.Wait()
}

func fromFolder(dir string) loader {
	return func(_ context.Context, shot *manifest.Shot) (side compare.Side, err error) {
		side.Input, err = readFile(filepath.Join(dir, shot.ID))
		return side, err
	}
}
