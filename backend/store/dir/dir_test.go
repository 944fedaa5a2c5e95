package dir_test

import (
	"crypto/rand"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/onionskin/onionskin/backend/store"
	"github.com/onionskin/onionskin/backend/store/dir"
	"github.com/onionskin/onionskin/backend/store/storetest"
)

func open(t *testing.T, folder string) *dir.Store {
	t.Helper()
	s, err := dir.Open(folder)
	must(t, err)
	return s
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestContract(t *testing.T) {
	storetest.Run(t, func(t *testing.T) store.Store { return open(t, filepath.Join(t.TempDir(), "new", "store")) })
}

func TestOnlyAFolderOfItsOwnIsHiddenFromGit(t *testing.T) {
	fresh, used := filepath.Join(t.TempDir(), "store"), t.TempDir()
	must(t, os.WriteFile(filepath.Join(used, "notes.txt"), nil, 0o666))
	storetest.Put(t, open(t, fresh), "k", "x")
	storetest.Put(t, open(t, used), "k", "x")
	if text, err := os.ReadFile(filepath.Join(fresh, ".gitignore")); string(text) != "*\n" {
		t.Errorf("a new store has the .gitignore %q, %v", text, err)
	}
	if _, err := os.Stat(filepath.Join(used, ".gitignore")); err == nil {
		t.Error("the user's files were hidden from git")
	}
}

func TestLinksDoNotLeadOutside(t *testing.T) {
	folder, outside := t.TempDir(), t.TempDir()
	must(t, os.WriteFile(filepath.Join(outside, "private"), []byte("x"), 0o666))
	if err := os.Symlink(outside, filepath.Join(folder, "link")); err != nil {
		t.Skip(err)
	}
	s := open(t, folder)
	if _, _, err := s.Get(t.Context(), "link/private"); err == nil {
		t.Error("read a file outside the store")
	}
	if err := s.Put(t.Context(), "link/new", nil, store.PutOptions{}); err == nil {
		t.Error("wrote a file outside the store")
	}
	if objects, err := s.List(t.Context(), "link"); err == nil {
		t.Errorf("listed %v outside the store", objects)
	}
}

// Separate Stores share nothing but the folder, as separate processes do.
func TestSeparateWritersLoseNoUpdate(t *testing.T) {
	folder := t.TempDir()
	storetest.Put(t, open(t, folder), "counter", "a")
	var group errgroup.Group
	for range 16 {
		s := open(t, folder)
		group.Go(func() error {
			return store.RetryConflicts(t.Context(), func() error {
				data, info, err := store.Read(t.Context(), s, "counter", 1)
				if err != nil {
					return err
				}
				return s.Put(t.Context(), "counter", []byte{data[0] + 1}, store.PutOptions{IfVersion: info.Version})
			})
		})
	}
	must(t, group.Wait())
	if text, _ := storetest.Get(t, open(t, folder), "counter"); text != string('a'+16) {
		t.Errorf("16 increments of a came to %s", text)
	}
}

func TestVersionMovesOnEvenIfTheClockDoesNot(t *testing.T) {
	folder := t.TempDir()
	s, ahead := open(t, folder), time.Now().Add(time.Hour)
	storetest.Put(t, s, "k", "1")
	must(t, os.Chtimes(filepath.Join(folder, "k"), ahead, ahead))
	_, before := storetest.Get(t, s, "k")
	storetest.Put(t, s, "k", "2")
	if _, after := storetest.Get(t, s, "k"); !after.Modified.After(before.Modified) || after.Version == before.Version {
		t.Errorf("%+v replaced %+v", after, before)
	}
}

func TestAKilledWriterLeavesNoObject(t *testing.T) {
	folder := t.TempDir()
	storetest.Put(t, open(t, folder), "k", "x")
	old, recent := filepath.Join(folder, ".tmp", rand.Text()), filepath.Join(folder, ".tmp", rand.Text())
	must(t, os.WriteFile(old, []byte("half"), 0o666))
	must(t, os.WriteFile(recent, []byte("half"), 0o666))
	must(t, os.Chtimes(old, time.Time{}, time.Now().AddDate(0, 0, -2)))

	s := open(t, folder)
	storetest.Put(t, s, "k", "y")
	if keys := storetest.Keys(t, s, ""); !slices.Equal(keys, []string{"k"}) {
		t.Errorf("listed %q", keys)
	}
	if _, err := os.Stat(old); err == nil {
		t.Error("an abandoned file was kept")
	}
	if _, err := os.Stat(recent); err != nil {
		t.Error("a write that may be under way was removed")
	}
}

func TestAFileIsNoStore(t *testing.T) {
	file := filepath.Join(t.TempDir(), "file")
	must(t, os.WriteFile(file, nil, 0o666))
	if _, err := dir.Open(file); err == nil || !strings.Contains(err.Error(), "is a file") {
		t.Errorf("got %v", err)
	}
}
