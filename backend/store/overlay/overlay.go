// Package overlay makes a store that may only be read look writable, by keeping the writes elsewhere.
package overlay

import (
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"math"
	"slices"
	"sync"

	"github.com/onionskin/onionskin/backend/store"
)

// Store reads its own objects first, then those beneath. What lies beneath cannot be deleted.
type Store struct {
	store.Store
	beneath store.Store
	// conditional makes checking a condition and writing one step.
	conditional sync.Mutex
}

// New lays own over beneath.
func New(own, beneath store.Store) *Store { return &Store{Store: own, beneath: beneath} }

// Get implements store.Store.
func (s *Store) Get(ctx context.Context, key string) (io.ReadCloser, store.Info, error) {
	if body, info, err := s.Store.Get(ctx, key); !errors.Is(err, fs.ErrNotExist) {
		return body, info, err
	}
	return s.beneath.Get(ctx, key)
}

// Stat implements store.Store.
func (s *Store) Stat(ctx context.Context, key string) (store.Info, error) {
	if info, err := s.Store.Stat(ctx, key); !errors.Is(err, fs.ErrNotExist) {
		return info, err
	}
	return s.beneath.Stat(ctx, key)
}

// Put implements store.Store.
func (s *Store) Put(ctx context.Context, key string, data []byte, options store.PutOptions) error {
	if options.IfAbsent || options.IfVersion != "" {
		s.conditional.Lock()
		defer s.conditional.Unlock()
		info, err := s.Stat(ctx, key)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		if !options.Allows(info.Version) {
			return store.ErrConflict
		}
		options.IfAbsent, options.IfVersion = false, ""
	}
	return s.Store.Put(ctx, key, data, options)
}

// Copy implements store.Store.
func (s *Store) Copy(ctx context.Context, from, to string) error {
	data, _, err := store.Read(ctx, s, from, math.MaxInt64-1)
	if err != nil {
		return err
	}
	return s.Put(ctx, to, data, store.PutOptions{})
}

// List implements store.Store.
func (s *Store) List(ctx context.Context, folder string) ([]store.Info, error) {
	return merged(s, func(layer store.Store) ([]store.Info, error) { return layer.List(ctx, folder) }, func(info store.Info) string { return info.Key })
}

// Folders implements store.Store.
func (s *Store) Folders(ctx context.Context) ([]string, error) {
	return merged(s, func(layer store.Store) ([]string, error) { return layer.Folders(ctx) }, func(name string) string { return name })
}

func merged[T any](s *Store, list func(store.Store) ([]T, error), key func(T) string) ([]T, error) {
	own, ownErr := list(s.Store)
	beneath, err := list(s.beneath)
	if err := cmp.Or(ownErr, err); err != nil {
		return nil, err
	}
	all := slices.Concat(own, beneath)
	slices.SortStableFunc(all, func(a, b T) int { return cmp.Compare(key(a), key(b)) })
	return slices.CompactFunc(all, func(a, b T) bool { return key(a) == key(b) }), nil
}
