package storetest

import (
	"context"
	"io"

	"github.com/onionskin/onionskin/backend/store"
)

// Spy wraps a store, to watch calls or make them fail.
type Spy struct {
	store.Store
	// Before is called, maybe concurrently, with "Get", "Put" or "List" and the key or folder.
	// An error fails the call.
	Before func(method, key string) error
}

// Get implements store.Store.
func (s Spy) Get(ctx context.Context, key string) (io.ReadCloser, store.Info, error) {
	if err := s.Before("Get", key); err != nil {
		return nil, store.Info{}, err
	}
	return s.Store.Get(ctx, key)
}

// Put implements store.Store.
func (s Spy) Put(ctx context.Context, key string, data []byte, options store.PutOptions) error {
	if err := s.Before("Put", key); err != nil {
		return err
	}
	return s.Store.Put(ctx, key, data, options)
}

// List implements store.Store.
func (s Spy) List(ctx context.Context, folder string) ([]store.Info, error) {
	if err := s.Before("List", folder); err != nil {
		return nil, err
	}
	return s.Store.List(ctx, folder)
}
