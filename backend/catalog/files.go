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

	"golang.org/x/sync/errgroup"

	"github.com/onionskin/onionskin/backend/manifest"
)

const parallelBlobs = 16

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
	var mu sync.Mutex
	files := map[string]manifest.Blob{}
	group, uploading := errgroup.WithContext(ctx)
	group.SetLimit(parallelBlobs)
	for _, name := range slices.AppendSeq(slices.Clip(names), maps.Keys(extra)) {
		group.Go(func() (err error) {
			data, given := extra[name]
			if !given {
				if data, err = fs.ReadFile(source, name); err != nil {
					return err
				}
			}
			blob, err := r.PutBlob(uploading, data, "")
			mu.Lock()
			defer mu.Unlock()
			files[name] = blob
			return err
		})
	}
	if err := group.Wait(); err != nil {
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
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(parallelBlobs)
	for name, blob := range files {
		group.Go(func() error {
			data, err := r.ReadBlob(ctx, blob)
			if err != nil {
				return fmt.Errorf("%s, kept as %s: %w", name, r.BlobKey(blob), err)
			}
			if err := root.MkdirAll(path.Dir(name), 0o777); err != nil {
				return err
			}
			return root.WriteFile(name, data, 0o666)
		})
	}
	return group.Wait()
}

// HasBlob reports whether a blob is in its place, and so may be named by a new build.
func (r *Repo) HasBlob(ctx context.Context, blob manifest.Blob) (bool, error) {
	return r.has(ctx, r.BlobKey(blob))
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
		if data, _ := fs.ReadFile(folder, name); data == nil || manifest.Blob(digest(data)) != blob {
			return false, nil
		}
	}
	return true, nil
}
