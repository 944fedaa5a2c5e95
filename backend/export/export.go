// Package export writes a build's images to a folder, under names that people can read.
package export

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"

	"golang.org/x/sync/errgroup"

	"github.com/onionskin/onionskin/backend/catalog"
	"github.com/onionskin/onionskin/backend/manifest"
	"github.com/onionskin/onionskin/backend/review"
	"github.com/onionskin/onionskin/backend/store"
)

// Summary says what an export did. Its JSON is what export --json prints.
type Summary struct {
	Build    string `json:"build"`
	Dir      string `json:"dir"`
	Exported int    `json:"exported"`
	Skipped  int    `json:"skipped"`
	Failed   int    `json:"failed"`
	// Shots leaves out the skipped ones.
	Shots []Shot `json:"shots"`
}

// Shot has either a File, which is relative to the folder, or an Error.
type Shot struct {
	Key   string `json:"key"`
	ID    string `json:"id"`
	File  string `json:"file,omitempty"`
	Error string `json:"error,omitempty"`
}

// Build exports a build. It replaces no file: a shot whose name is taken by other content fails,
// as does one that has no readable image, and the rest go on.
func Build(ctx context.Context, cat *catalog.Catalog, build *manifest.Build, dir string) (*Summary, error) {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	defer root.Close()

	// Shots without an image are named too, so that a filter does not change the others' names.
	keys := make([]string, len(build.Shots))
	for i := range build.Shots {
		keys[i] = build.Shots[i].Key
	}
	names, errs := Names(keys), make([]error, len(keys))
	var files errgroup.Group
	window := store.NewWindow()
	for i := range build.Shots {
		if shot := &build.Shots[i]; shot.HasImage() && ctx.Err() == nil {
			window.Go(ctx, &files, review.LikelyBytes(shot), func() error {
				errs[i] = copyImage(ctx, cat.Repo(build.Repo), shot, root, names[i])
				return nil
			})
		}
	}
	if err := cmp.Or(files.Wait(), ctx.Err()); err != nil {
		return nil, err
	}

	summary := &Summary{Build: build.ID, Dir: dir, Shots: []Shot{}}
	for i := range build.Shots {
		summary.add(&build.Shots[i], names[i], errs[i])
	}
	return summary, nil
}

func (s *Summary) add(shot *manifest.Shot, name string, err error) {
	if shot.Status == manifest.Skipped {
		s.Skipped++
		return
	}
	if !shot.HasImage() {
		err = fmt.Errorf("not captured: %s", shot.Error)
	}
	entry := Shot{Key: shot.Key, ID: shot.ID}
	if err != nil {
		entry.Error = err.Error()
		s.Failed++
	} else {
		entry.File = name
		s.Exported++
	}
	s.Shots = append(s.Shots, entry)
}

func copyImage(ctx context.Context, repo *catalog.Repo, shot *manifest.Shot, root *os.Root, name string) error {
	png, err := review.Image(ctx, repo, shot)
	if err != nil {
		return err
	}
	if err := root.MkdirAll(path.Dir(name), 0o777); err != nil {
		return err
	}
	file, err := root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if errors.Is(err, fs.ErrExist) {
		if present, err := root.ReadFile(name); err == nil && bytes.Equal(present, png) {
			return nil
		}
		return fmt.Errorf("%s exists with other content: remove it, or export to a new folder", name)
	}
	if err != nil {
		return err
	}
	_, err = file.Write(png)
	if err = cmp.Or(err, file.Close()); err != nil {
		return errors.Join(err, root.Remove(name))
	}
	return nil
}
