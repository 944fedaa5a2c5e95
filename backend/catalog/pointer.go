package catalog

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"time"

	"github.com/onionskin/onionskin/backend/manifest"
	"github.com/onionskin/onionskin/backend/store"
)

// Pointer reads a pointer. One that was never set is an error that matches fs.ErrNotExist.
func (r *Repo) Pointer(ctx context.Context, name manifest.PointerName) (*manifest.Pointer, error) {
	pointer, _, err := r.readPointer(ctx, name)
	return pointer, err
}

// MovePointer points at the stored build to, provided that the pointer is still at the build from,
// or is not set and from is empty. Otherwise it gives store.ErrConflict: read it and decide again.
func (r *Repo) MovePointer(ctx context.Context, name manifest.PointerName, from, to string) error {
	pointer := manifest.Pointer{Format: manifest.Format, PointerName: name, Build: to, MovedAt: time.Now().UTC()}
	if err := pointer.Validate(); err != nil {
		return fmt.Errorf("cannot move the pointer: %w", err)
	}
	if _, err := r.catalog.store.Stat(ctx, manifest.BuildKey(r.dir, to)); err != nil {
		return fmt.Errorf("cannot point at build %s: %w", to, err)
	}

	key, at := manifest.PointerKey(r.dir, name), ""
	current, info, err := r.readPointer(ctx, name)
	if err == nil {
		at = current.Build
	} else if !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if at != from {
		return fmt.Errorf("%s is at %q, not %q: %w", key, at, from, store.ErrConflict)
	}
	return r.catalog.write(ctx, key, pointer, store.PutOptions{CacheControl: store.Revalidate, IfAbsent: at == "", IfVersion: info.Version})
}

// SetPointer writes a pointer that has one writer, wherever it was.
func (r *Repo) SetPointer(ctx context.Context, pointer manifest.Pointer) error {
	pointer.Format, pointer.MovedAt = manifest.Format, time.Now().UTC()
	return r.catalog.write(ctx, manifest.PointerKey(r.dir, pointer.PointerName), pointer, store.PutOptions{CacheControl: store.Revalidate})
}

func (r *Repo) readPointer(ctx context.Context, name manifest.PointerName) (*manifest.Pointer, store.Info, error) {
	key := manifest.PointerKey(r.dir, name)
	pointer, info, err := read(ctx, r.catalog.store, key, manifest.DecodePointer)
	if err == nil && pointer.PointerName != name {
		return nil, store.Info{}, fmt.Errorf("%s in %s is out of place: it says it is for the branch %q", key, r.catalog.store, pointer.Branch)
	}
	return pointer, info, err
}
