package cache

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/onionskin/onionskin/backend/store"
	"github.com/onionskin/onionskin/backend/store/dir"
	"github.com/onionskin/onionskin/backend/store/storetest"
)

type fixture struct {
	*testing.T
	cache   *Cache
	store   store.Store
	fetches int
}

func newFixture(t *testing.T) *fixture {
	folder, err := dir.Open(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	f := &fixture{T: t, cache: &Cache{Folder: filepath.Join(t.TempDir(), "blobs"), Limit: 100}}
	f.store = f.cache.Wrap(storetest.Spy{Store: folder, Before: func(method, _ string) error {
		if method == "Get" {
			f.fetches++
		}
		return nil
	}})
	return f
}

func keyOf(content string) string {
	return fmt.Sprintf("web/blobs/%x.png", sha256.Sum256([]byte(content)))
}

func (f *fixture) copyOf(content string) string {
	return filepath.Join(f.cache.Folder, path.Base(keyOf(content)))
}

func (f *fixture) must(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

// fetched stores an object, reads it back, and reports whether the store was asked.
func (f *fixture) fetched(key, content string) bool {
	f.Helper()
	f.must(f.store.Put(f.Context(), key, []byte(content), store.PutOptions{}))
	before := f.fetches
	if data, info, err := store.Read(f.Context(), f.store, key, 100); err != nil || string(data) != content || info.Size != int64(len(content)) {
		f.Fatalf("%s gave %q, %+v and %v", key, data, info, err)
	}
	return f.fetches > before
}

func TestOnlyIntactBlobsAreKept(t *testing.T) {
	f, large := newFixture(t), strings.Repeat("x", 11)
	for _, c := range []struct {
		name, key, content string
		kept               bool
	}{
		{"a blob", keyOf("a"), "a", true},
		{"a damaged blob", keyOf("b"), "not b", false},
		{"a large blob", keyOf(large), large, false},
		{"an index", "web/index.json", "{}", false},
	} {
		if !f.fetched(c.key, c.content) || f.fetched(c.key, c.content) == c.kept {
			t.Errorf("%s: want kept to be %t", c.name, c.kept)
		}
	}
	for _, name := range []string{f.cache.Folder, f.copyOf("a")} {
		if info, err := os.Stat(name); err != nil || (runtime.GOOS != "windows" && info.Mode()&0o077 != 0) {
			t.Errorf("%s is not private: %v", name, err)
		}
	}
	f.must(os.WriteFile(f.copyOf("a"), []byte("z"), 0o600))
	if !f.fetched(keyOf("a"), "a") || f.fetched(keyOf("a"), "a") {
		t.Error("a damaged copy was not replaced")
	}
}

func TestTheLeastRecentlyUsedGoFirst(t *testing.T) {
	f := newFixture(t)
	const favourite = "favourite"
	f.fetched(keyOf(favourite), favourite)
	f.must(os.Chtimes(f.copyOf(favourite), time.Time{}, time.Unix(1, 0)))
	for i := range 40 {
		content := fmt.Sprintf("%7d", i)
		f.fetched(keyOf(content), content)
		f.must(os.Chtimes(f.copyOf(content), time.Time{}, time.Unix(int64(i+2), 0)))
		if f.fetched(keyOf(favourite), favourite) || f.cache.Size() > f.cache.Limit {
			t.Fatalf("after %d blobs, the favourite is gone or the cache has %d bytes", i, f.cache.Size())
		}
	}
}
