// Package cache keeps a bucket's blobs on disk. A blob is named by its hash, so a copy is never
// stale, and every read can tell whether it is intact.
package cache

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/onionskin/onionskin/backend/manifest"
	"github.com/onionskin/onionskin/backend/store"
	"github.com/onionskin/onionskin/viewer/desktop/private"
)

// Trimming frees this part of the limit, so that the folder is seldom listed. No blob takes more.
const shares = 10

// Cache is a folder of at most Limit bytes, from which the blobs that were used longest ago go first.
type Cache struct {
	Folder string
	Limit  int64

	mu sync.Mutex
	// room is how much can be added before the folder has to be measured again.
	room int64
}

// Wrap returns a store that reads its blobs through the cache.
func (c *Cache) Wrap(s store.Store) store.Store { return cached{s, c} }

// Size is how many bytes the cache holds.
func (c *Cache) Size() int64 {
	_, size := c.list()
	return size
}

// Clear empties the cache.
func (c *Cache) Clear() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	return os.RemoveAll(c.Folder)
}

type cached struct {
	store.Store
	cache *Cache
}

// Get gives only the key and size of a blob that it had a copy of.
func (s cached) Get(ctx context.Context, key string) (io.ReadCloser, store.Info, error) {
	blob, folder := manifest.Blob(path.Base(key)), path.Base(path.Dir(key))
	if !blob.Valid() || (folder != manifest.BlobsFolder && folder != manifest.TrashFolder) {
		return s.Store.Get(ctx, key)
	}
	if data, found := s.cache.read(blob); found {
		return io.NopCloser(bytes.NewReader(data)), store.Info{Key: key, Size: int64(len(data))}, nil
	}
	body, info, err := s.Store.Get(ctx, key)
	if err != nil || info.Size > s.cache.Limit/shares {
		return body, info, err
	}
	defer body.Close()
	data, err := io.ReadAll(io.LimitReader(body, info.Size))
	if err != nil {
		return nil, store.Info{}, fmt.Errorf("read %s in %s: %w", key, s, err)
	}
	if intact(blob, data) {
		s.cache.add(blob, data)
	}
	return io.NopCloser(bytes.NewReader(data)), info, nil
}

func intact(blob manifest.Blob, data []byte) bool {
	sum := sha256.Sum256(data)
	return strings.HasPrefix(string(blob), hex.EncodeToString(sum[:]))
}

func (c *Cache) read(blob manifest.Blob) ([]byte, bool) {
	file := filepath.Join(c.Folder, string(blob))
	data, err := os.ReadFile(file)
	if err != nil || !intact(blob, data) {
		return nil, false
	}
	_ = os.Chtimes(file, time.Time{}, time.Now())
	return data, true
}

// add cannot fail: with a full or read-only disk, the viewer is only slower.
func (c *Cache) add(blob manifest.Blob, data []byte) {
	c.mu.Lock()
	defer c.mu.Unlock()
	size := int64(len(data))
	if c.room < size {
		c.trim()
	}
	if c.room >= size && private.WriteFile(filepath.Join(c.Folder, string(blob)), data) == nil {
		c.room -= size
	}
}

func (c *Cache) trim() {
	files, size := c.list()
	slices.SortFunc(files, func(a, b fs.FileInfo) int { return a.ModTime().Compare(b.ModTime()) })
	for _, file := range files {
		if size > c.Limit-c.Limit/shares && os.Remove(filepath.Join(c.Folder, file.Name())) == nil {
			size -= file.Size()
		}
	}
	// Other windows fill the folder too, so it is measured again after one share at most.
	c.room = min(c.Limit-size, c.Limit/shares)
}

func (c *Cache) list() (files []fs.FileInfo, size int64) {
	entries, _ := os.ReadDir(c.Folder)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			files, size = append(files, info), size+info.Size()
		}
	}
	return files, size
}
