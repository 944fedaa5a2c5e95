package review

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/onionskin/onionskin/backend/compare"
	"github.com/onionskin/onionskin/backend/manifest"
	"github.com/onionskin/onionskin/backend/pixel"
)

// AreFolders reports whether two paths are both folders or both files. Anything else is an error.
func AreFolders(base, head string) (bool, error) {
	a, err := os.Stat(base)
	if err != nil {
		return false, unreadable(base, err)
	}
	b, err := os.Stat(head)
	if err != nil {
		return false, unreadable(head, err)
	}
	if a.IsDir() != b.IsDir() {
		return false, fmt.Errorf("only one of %s and %s is a folder: give two files or two folders", base, head)
	}
	return a.IsDir(), nil
}

// Files compares two PNG files.
func Files(base, head string, rules pixel.Rules) (pixel.Diff, error) {
	a, b, err := both(
		func() (pixel.Input, error) { return readFile(base) },
		func() (pixel.Input, error) { return readFile(head) })
	if err != nil {
		return pixel.Diff{}, err
	}
	return pixel.Compare(a, b, rules, nil)
}

// Folders compares the PNGs below two folders, paired by their relative paths.
func Folders(ctx context.Context, base, head string, rules pixel.Rules) (*compare.Comparison, error) {
	if err := rules.Validate(); err != nil {
		return nil, err
	}
	a, b, err := both(
		func() (*manifest.Build, error) { return listFolder(base, rules) },
		func() (*manifest.Build, error) { return listFolder(head, rules) })
	if err != nil {
		return nil, err
	}
	if len(a.Shots)+len(b.Shots) == 0 {
		return nil, fmt.Errorf("nothing to compare: %s and %s hold no PNG files", base, head)
	}
	c := compare.Builds(a, b)
	if err := settle(ctx, c, fromFolder(base), fromFolder(head)); err != nil {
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

func fromFolder(dir string) loader {
	return func(_ context.Context, shot *manifest.Shot) (pixel.Input, error) {
		return readFile(filepath.Join(dir, shot.ID))
	}
}

func readFile(name string) (pixel.Input, error) {
	png, err := os.ReadFile(name)
	if err != nil {
		return pixel.Input{}, unreadable(name, err)
	}
	return pixel.Input{Name: name, PNG: png}, nil
}

// unreadable names the file and the cause, without the system call between them.
func unreadable(name string, err error) error {
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		err = failure.Err
	}
	return fmt.Errorf("%s: %w", name, err)
}
