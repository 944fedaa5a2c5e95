// Package dir keeps a store in a folder on disk.
package dir

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"

	"github.com/onionskin/onionskin/backend/store"
)

// The folder's own files, which are not objects.
const (
	// workFolder holds writes in progress, on the same file system as their destination.
	workFolder = ".tmp"
	ignoreFile = ".gitignore"
)

// Store is a store.Store in a folder. Several processes can share one. It follows no symbolic
// link that leads out of the folder.
type Store struct {
	name string
	path string
	// commit queues this process's writers, which would otherwise each block a thread on the file lock.
	commit sync.Mutex
	sweep  sync.Once
}

// Open returns the store in a folder. The first write creates the folder.
func Open(folder string) (*Store, error) {
	if folder == "" {
		return nil, errors.New("no store is named: give a folder or s3://bucket/prefix")
	}
	path, err := filepath.Abs(folder)
	if err != nil {
		return nil, err
	}
	if info, err := os.Stat(path); err == nil && !info.IsDir() {
		return nil, fmt.Errorf("the store %s is a file: give a folder or s3://bucket/prefix", folder)
	}
	return &Store{name: folder, path: path}, nil
}

func (s *Store) String() string { return s.name }

// Get implements store.Store. The reader is an *os.File, so it can seek.
func (s *Store) Get(ctx context.Context, key string) (io.ReadCloser, store.Info, error) {
	if err := check(ctx, key); err != nil {
		return nil, store.Info{}, err
	}
	file, err := os.OpenInRoot(s.path, key)
	if err != nil {
		return nil, store.Info{}, s.fail("read", key, err)
	}
	stat, err := file.Stat()
	if err == nil && !stat.Mode().IsRegular() {
		err = fs.ErrNotExist
	}
	if err != nil {
		_ = file.Close()
		return nil, store.Info{}, s.fail("read", key, err)
	}
	return file, describe(key, stat), nil
}

// Stat implements store.Store.
func (s *Store) Stat(ctx context.Context, key string) (store.Info, error) {
	file, info, err := s.Get(ctx, key)
	if err != nil {
		return store.Info{}, err
	}
	return info, file.Close()
}

// List implements store.Store.
func (s *Store) List(ctx context.Context, folder string) ([]store.Info, error) {
	if folder != "" {
		if err := store.CheckKey(folder); err != nil {
			return nil, err
		}
	}
	root, err := os.OpenRoot(s.path)
	if err != nil {
		return nil, cmp.Or(ctx.Err(), unlessMissing(s.fail("list", folder, err)))
	}
	defer root.Close()

	var objects []store.Info
	err = fs.WalkDir(root.FS(), cmp.Or(folder, "."), func(key string, entry fs.DirEntry, err error) error {
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case err != nil:
			return unlessMissing(s.fail("list", key, err))
		case entry.IsDir() || key == folder || isOwn(key):
			return nil
		}
		stat, err := entry.Info()
		if err == nil && stat.Mode()&fs.ModeSymlink != 0 {
			stat, err = root.Stat(key)
		}
		if err != nil {
			return unlessMissing(s.fail("list", key, err))
		}
		if stat.Mode().IsRegular() {
			objects = append(objects, describe(key, stat))
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	slices.SortFunc(objects, func(a, b store.Info) int { return cmp.Compare(a.Key, b.Key) })
	return objects, nil
}

// Folders implements store.Store.
func (s *Store) Folders(ctx context.Context) ([]string, error) {
	entries, err := os.ReadDir(s.path)
	if err = cmp.Or(ctx.Err(), unlessMissing(err)); err != nil {
		return nil, err
	}
	var names []string
	for _, entry := range entries {
		if entry.IsDir() && !isOwn(entry.Name()) {
			names = append(names, entry.Name())
		}
	}
	return names, nil
}

// Delete implements store.Store.
func (s *Store) Delete(ctx context.Context, key string) error {
	if _, err := s.Stat(ctx, key); err != nil {
		return unlessMissing(err)
	}
	root, err := os.OpenRoot(s.path)
	if err == nil {
		defer root.Close()
		err = root.Remove(key)
	}
	return unlessMissing(s.fail("delete", key, err))
}

func check(ctx context.Context, key string) error {
	if isOwn(key) {
		return fmt.Errorf("%q is reserved in a folder store: %w", key, fs.ErrInvalid)
	}
	return cmp.Or(ctx.Err(), store.CheckKey(key))
}

func isOwn(key string) bool {
	first, _, _ := strings.Cut(key, "/")
	return first == workFolder || key == ignoreFile
}

func describe(key string, stat fs.FileInfo) store.Info {
	version := strconv.FormatInt(stat.ModTime().UnixNano(), 36) + "-" + strconv.FormatInt(stat.Size(), 36)
	return store.Info{Key: key, Size: stat.Size(), Modified: stat.ModTime(), Version: version}
}

func (s *Store) fail(verb, key string, err error) error {
	if err == nil {
		return nil
	}
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathError.Err
	}
	// A key below a file is as missing as any other, as it would be in a bucket.
	if errors.Is(err, syscall.ENOTDIR) && verb != "write" {
		err = fs.ErrNotExist
	}
	return fmt.Errorf("%s %s in %s: %w", verb, key, s, err)
}

func unlessMissing(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}
