package dir

import (
	"cmp"
	"context"
	"crypto/rand"
	"io/fs"
	"math"
	"os"
	"path"
	"path/filepath"
	"time"

	"github.com/rogpeppe/go-internal/lockedfile"

	"github.com/onionskin/onionskin/backend/store"
)

const (
	lockFile = "lock"
	// abandonedAfter is the age at which a temporary file can only be a killed process's.
	abandonedAfter = 24 * time.Hour
)

// Put implements store.Store: it writes a temporary file, syncs it and renames it into place.
// A folder keeps no headers, so whoever serves it derives them from the key.
func (s *Store) Put(ctx context.Context, key string, data []byte, options store.PutOptions) error {
	if err := check(ctx, key); err != nil {
		return err
	}
	return s.fail("write", key, s.put(key, data, options))
}

// Copy implements store.Store.
func (s *Store) Copy(ctx context.Context, from, to string) error {
	data, _, err := store.Read(ctx, s, from, math.MaxInt64-1)
	if err != nil {
		return err
	}
	return s.Put(ctx, to, data, store.PutOptions{})
}

func (s *Store) put(key string, data []byte, options store.PutOptions) error {
	if err := s.create(); err != nil {
		return err
	}
	root, err := os.OpenRoot(s.path)
	if err != nil {
		return err
	}
	defer root.Close()
	s.sweep.Do(func() { removeAbandoned(root) })

	temp := path.Join(workFolder, rand.Text())
	defer func() { _ = root.Remove(temp) }()
	if err := cmp.Or(writeSynced(root, temp, data), root.MkdirAll(path.Dir(key), 0o777)); err != nil {
		return err
	}

	// The system releases the lock when its holder dies, so it cannot go stale.
	s.commit.Lock()
	defer s.commit.Unlock()
	unlock, err := lockedfile.MutexAt(filepath.Join(s.path, workFolder, lockFile)).Lock()
	if err != nil {
		return err
	}
	defer unlock()

	version := ""
	if old, err := root.Stat(key); err == nil {
		version = describe(key, old).Version
		if err := postdate(root, temp, old.ModTime()); err != nil {
			return err
		}
	} else if unlessMissing(err) != nil {
		return err
	}
	if !options.Allows(version) {
		return store.ErrConflict
	}
	return root.Rename(temp, key)
}

// create makes the folder if need be. Only one that was missing or empty is hidden from git:
// any other holds files of the user's.
func (s *Store) create() error {
	work := filepath.Join(s.path, workFolder)
	if _, err := os.Stat(work); err == nil {
		return nil
	}
	if err := os.MkdirAll(s.path, 0o777); err != nil {
		return err
	}
	if entries, err := os.ReadDir(s.path); err == nil && len(entries) == 0 {
		ignore := filepath.Join(s.path, ignoreFile)
		if err := os.WriteFile(ignore, []byte("*\n"), 0o666); err != nil {
			// A full disk leaves it empty, and the next run would take it for the user's.
			_ = os.Remove(ignore)
			return err
		}
	}
	return os.MkdirAll(work, 0o777)
}

func writeSynced(root *os.Root, name string, data []byte) error {
	file, err := root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	return cmp.Or(err, file.Sync(), file.Close())
}

// postdate makes a file's time later than that of the one it replaces, however coarse the file
// system's clock, since a version is made of time and size.
func postdate(root *os.Root, name string, old time.Time) error {
	for step := time.Microsecond; step < time.Minute; step *= 10 {
		stat, err := root.Stat(name)
		if err != nil || stat.ModTime().After(old) {
			return err
		}
		if err := root.Chtimes(name, time.Time{}, old.Add(step)); err != nil {
			return err
		}
	}
	return nil
}

// removeAbandoned is best effort: what stays only takes up space.
func removeAbandoned(root *os.Root) {
	entries, _ := fs.ReadDir(root.FS(), workFolder)
	for _, entry := range entries {
		// The length of rand.Text tells our files from any that were in a folder of this name before.
		if stat, err := entry.Info(); err == nil && len(entry.Name()) == len(rand.Text()) && time.Since(stat.ModTime()) > abandonedAfter {
			_ = root.Remove(path.Join(workFolder, entry.Name()))
		}
	}
}
