// Package catalog reads and writes the model in a store: blobs, builds, results, approvals and
// pointers. It keeps the invariants of docs/format.md, so that its callers cannot break them.
package catalog

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"sync"

	"golang.org/x/sync/singleflight"

	"github.com/onionskin/onionskin/backend/index"
	"github.com/onionskin/onionskin/backend/manifest"
	"github.com/onionskin/onionskin/backend/store"
)

// Catalog is an open store. It is safe for concurrent use.
type Catalog struct {
	store store.Store
	// uploads joins concurrent writes of one blob.
	uploads singleflight.Group

	mu sync.Mutex
	// marked is set once format.json is known to exist.
	marked bool
}

// New opens a store, refusing one of a newer format. Nothing is created before the first write.
func New(ctx context.Context, s store.Store) (*Catalog, error) {
	c := &Catalog{store: s}
	if _, err := c.Exists(ctx); err != nil {
		return nil, err
	}
	return c, nil
}

// Store returns the objects beneath the catalog.
func (c *Catalog) Store() store.Store { return c.store }

// Exists reports whether anything was ever written to the store.
func (c *Catalog) Exists(ctx context.Context) (bool, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	err := c.readMarker(ctx)
	return c.marked, err
}

// Require refuses a location that is not a store. To a command that adds no build, it is likely a typo.
func (c *Catalog) Require(ctx context.Context) error {
	if exists, err := c.Exists(ctx); exists || err != nil {
		return err
	}
	return fmt.Errorf("there is no store at %s (no %s is there): check the location, or capture a build into it first", c.store, manifest.FormatKey)
}

// Create marks the location as a store, unless it is one. Every write of the catalog does so
// first; call it before writing through Store, or to learn early that the store is not writable.
func (c *Catalog) Create(ctx context.Context) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.marked {
		return nil
	}
	// Indexes are overwritten freely, which must not happen to a file that is someone else's.
	data, _, err := store.Read(ctx, c.store, manifest.IndexKey, manifest.MaxDocumentBytes)
	if err == nil {
		if _, err := manifest.DecodeIndex(data); err != nil {
			return fmt.Errorf("%s holds another %s (%w): give the store a folder or prefix of its own", c.store, manifest.IndexKey, err)
		}
	} else if !errors.Is(err, fs.ErrNotExist) {
		return err
	}

	err = c.write(ctx, manifest.FormatKey, manifest.Marker{Format: manifest.Format}, store.PutOptions{CacheControl: store.Revalidate, IfAbsent: true})
	if errors.Is(err, store.ErrConflict) {
		return c.readMarker(ctx)
	}
	c.marked = err == nil
	return err
}

func (c *Catalog) readMarker(ctx context.Context) error {
	if c.marked {
		return nil
	}
	_, _, err := read(ctx, c.store, manifest.FormatKey, manifest.DecodeMarker)
	if c.marked = err == nil; errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

// Index returns the up-to-date root index and writes nothing. A window of 0 is the default one.
func (c *Catalog) Index(ctx context.Context, windowDays int) (*manifest.Index, error) {
	return index.Root(ctx, c.store, windowDays)
}

// Reindex rewrites every index. It refuses a location that is not a store.
func (c *Catalog) Reindex(ctx context.Context, options index.Options) (index.Report, error) {
	if err := c.Require(ctx); err != nil {
		return index.Report{}, err
	}
	return index.Rebuild(ctx, c.store, options)
}

func read[T any](ctx context.Context, s store.Store, key string, decode func([]byte) (*T, error)) (*T, store.Info, error) {
	data, info, err := store.Read(ctx, s, key, manifest.MaxDocumentBytes)
	if err != nil {
		return nil, store.Info{}, err
	}
	document, err := decode(data)
	if err != nil {
		return nil, store.Info{}, fmt.Errorf("%s in %s: %w", key, s, err)
	}
	return document, info, nil
}

func (c *Catalog) write(ctx context.Context, key string, document any, options store.PutOptions) error {
	data, err := json.Marshal(document)
	if err == nil {
		err = manifest.CheckSize(int64(len(data)))
	}
	if err != nil {
		return fmt.Errorf("cannot store %s: %w", key, err)
	}
	options.ContentType = "application/json"
	return c.store.Put(ctx, key, data, options)
}
