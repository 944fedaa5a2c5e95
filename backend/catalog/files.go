package catalog

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"sync"

	"github.com/onionskin/onionskin/backend/manifest"
	"github.com/onionskin/onionskin/backend/store"
)

// Files reads the listing of a kept source, which maps its paths to blobs.
func (r *Repo) Files(ctx context.Context, listing manifest.Blob) (files map[string]manifest.Blob, err error) {
	text, err := r.ReadBlob(ctx, listing)
	if err == nil {
		err = json.Unmarshal(text, &files)
	}
	for name, blob := range files {
		if err == nil && (!fs.ValidPath(name) || !blob.Valid()) {
			err = fmt.Errorf("it maps %q to %q", name, blob)
		}
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", r.BlobKey(listing), err)
	}
	return files, nil
}

// PutFiles keeps the named files of a source, and some more, as opaque blobs, and returns their listing.
func (r *Repo) PutFiles(ctx context.Context, source fs.FS, names []string, extra map[string][]byte) (manifest.Blob, error) {
	r, done := r.Batch(ctx, len(names))
	defer done()
	sizeOf := func(name string) int64 {
		if info, err := fs.Stat(source, name); err == nil {
			return info.Size()
		}
		return 0
	}
	var mu sync.Mutex
	files := map[string]manifest.Blob{}
	err := store.Each(ctx, slices.AppendSeq(slices.Clip(names), maps.Keys(extra)), sizeOf, func(ctx context.Context, name string) (err error) {
		data, given := extra[name]
		if !given {
			if data, err = fs.ReadFile(source, name); err != nil {
				return err
			}
		}
		blob, err := r.PutBlob(ctx, data, "")
		mu.Lock()
		defer mu.Unlock()
		files[name] = blob
		return err
	})
	if err != nil {
		return "", err
	}
	listing, err := json.Marshal(files)
	if err != nil {
		return "", err
	}
	return r.PutBlob(ctx, listing, "")
}

// RestoreFiles writes a kept source into a folder.
func (r *Repo) RestoreFiles(ctx context.Context, listing manifest.Blob, folder string) error {
	files, err := r.Files(ctx, listing)
	if err != nil {
		return err
	}
	root, err := os.OpenRoot(folder)
	if err != nil {
		return err
	}
	defer root.Close()
	return store.Each(ctx, slices.Collect(maps.Keys(files)), nil, func(ctx context.Context, name string) error {
		data, err := r.ReadBlob(ctx, files[name])
		if err != nil {
			return fmt.Errorf("%s, kept as %s: %w", name, r.BlobKey(files[name]), err)
		}
		if err := root.MkdirAll(path.Dir(name), 0o777); err != nil {
			return err
		}
		return root.WriteFile(name, data, 0o666)
	})
}

func (r *Repo) has(ctx context.Context, key string) (bool, error) {
	_, err := r.catalog.store.Stat(ctx, key)
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	return err == nil, err
}

// MatchFiles reports whether a folder holds each file of a listing, with the same content.
func (r *Repo) MatchFiles(ctx context.Context, listing manifest.Blob, folder fs.FS) (bool, error) {
	files, err := r.Files(ctx, listing)
	if err != nil {
		return false, err
	}
	for name, blob := range files {
		if data, _ := fs.ReadFile(folder, name); data == nil || manifest.Blob(Digest(data)) != blob {
			return false, nil
		}
	}
	return true, nil
}
