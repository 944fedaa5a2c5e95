package retention_test

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/onionskin/onionskin/backend/store"
	"github.com/onionskin/onionskin/backend/store/storetest"
)

// clocked dates a store's objects by a clock that the test moves.
type clocked struct {
	store.Store
	mu      sync.Mutex
	time    time.Time
	written map[string]time.Time
}

func (c *clocked) now() time.Time {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.time
}

func (c *clocked) pass(d time.Duration) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.time = c.time.Add(d)
}

func (c *clocked) Put(ctx context.Context, key string, data []byte, options store.PutOptions) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	err := c.Store.Put(ctx, key, data, options)
	if err == nil {
		c.written[key] = c.time
	}
	return err
}

func (c *clocked) List(ctx context.Context, folder string) ([]store.Info, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	infos, err := c.Store.List(ctx, folder)
	for i := range infos {
		infos[i].Modified = c.written[infos[i].Key]
	}
	return infos, err
}

// spy is a Spy that also sees deletions.
type spy struct{ storetest.Spy }

func watch(s store.Store, before func(method, key string) error) spy {
	return spy{storetest.Spy{Store: s, Before: before}}
}

func (s spy) Delete(ctx context.Context, key string) error {
	if err := s.Before("Delete", key); err != nil {
		return err
	}
	return s.Store.Delete(ctx, key)
}

// memory is a store that is quick enough to try thousands of interleavings on.
type memory struct {
	mu      sync.Mutex
	objects map[string][]byte
	infos   map[string]store.Info
	writes  int
}

func newMemory() *memory {
	return &memory{objects: map[string][]byte{}, infos: map[string]store.Info{}}
}

func (m *memory) String() string { return "memory" }

func (m *memory) Get(_ context.Context, key string) (io.ReadCloser, store.Info, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	info, ok := m.infos[key]
	if !ok {
		return nil, info, fmt.Errorf("%s: %w", key, fs.ErrNotExist)
	}
	return io.NopCloser(bytes.NewReader(m.objects[key])), info, nil
}

func (m *memory) Stat(ctx context.Context, key string) (store.Info, error) {
	_, info, err := m.Get(ctx, key)
	return info, err
}

func (m *memory) Put(_ context.Context, key string, data []byte, options store.PutOptions) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	if !options.Allows(m.infos[key].Version) {
		return store.ErrConflict
	}
	m.writes++
	m.objects[key], m.infos[key] = data, store.Info{Key: key, Size: int64(len(data)), Version: strconv.Itoa(m.writes)}
	return nil
}

func (m *memory) Copy(ctx context.Context, from, to string) error {
	data, _, err := store.Read(ctx, m, from, 1<<30)
	if err != nil {
		return err
	}
	return m.Put(ctx, to, data, store.PutOptions{})
}

func (m *memory) List(_ context.Context, folder string) (infos []store.Info, _ error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for key, info := range m.infos {
		if folder == "" || strings.HasPrefix(key, folder+"/") {
			infos = append(infos, info)
		}
	}
	slices.SortFunc(infos, func(a, b store.Info) int { return strings.Compare(a.Key, b.Key) })
	return infos, nil
}

func (m *memory) Folders(ctx context.Context) ([]string, error) {
	infos, err := m.List(ctx, "")
	folders := map[string]bool{}
	for _, info := range infos {
		if folder, _, ok := strings.Cut(info.Key, "/"); ok {
			folders[folder] = true
		}
	}
	return slices.Sorted(maps.Keys(folders)), err
}

func (m *memory) Delete(_ context.Context, key string) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	delete(m.objects, key)
	delete(m.infos, key)
	return nil
}

// snapshot is the store at one instant, which the requests in flight cannot change.
func (m *memory) snapshot() *memory {
	m.mu.Lock()
	defer m.mu.Unlock()
	return &memory{objects: maps.Clone(m.objects), infos: maps.Clone(m.infos)}
}
