package catalog

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"

	"github.com/onionskin/onionskin/backend/manifest"
	"github.com/onionskin/onionskin/backend/store"
)

// BlobKey returns the key of a blob in the store.
func (r *Repo) BlobKey(blob manifest.Blob) string { return manifest.BlobKey(r.dir, blob) }

// PutBlob stores data under its hash, unless it is there already. The extension is ".png" or
// ".gif" for an image that a viewer may show, and empty for anything else.
func (r *Repo) PutBlob(ctx context.Context, data []byte, ext string) (manifest.Blob, error) {
	sum := sha256.Sum256(data)
	blob := manifest.Blob(hex.EncodeToString(sum[:]) + ext)
	if !blob.Valid() {
		return "", fmt.Errorf(`a blob's extension is ".png", ".gif" or none, not %q`, ext)
	}
	_, err, shared := r.catalog.uploads.Do(r.BlobKey(blob), func() (any, error) { return nil, r.upload(ctx, blob, data) })
	if err != nil && shared && ctx.Err() == nil {
		// The caller that did the work may have been cancelled, which is no failure of this one.
		err = r.upload(ctx, blob, data)
	}
	if err != nil {
		return "", err
	}
	return blob, nil
}

// upload asks the store each time rather than remember, since a blob can be collected meanwhile.
func (r *Repo) upload(ctx context.Context, blob manifest.Blob, data []byte) error {
	if err := r.catalog.Create(ctx); err != nil {
		return err
	}
	// A blob of the wrong size was damaged from outside, and writing it again mends it.
	switch info, err := r.catalog.store.Stat(ctx, r.BlobKey(blob)); {
	case err == nil && info.Size == int64(len(data)):
		return nil
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return err
	}
	return r.catalog.store.Put(ctx, r.BlobKey(blob), data, store.PutOptions{ContentType: blob.ContentType(), CacheControl: store.Immutable})
}

// OpenBlob opens a blob, even one in the trash. The caller closes it.
func (r *Repo) OpenBlob(ctx context.Context, blob manifest.Blob) (body io.ReadCloser, err error) {
	if !blob.Valid() {
		return nil, fmt.Errorf("%q is not the name of a blob", blob)
	}
	// The third look finds a blob that was restored between the first two.
	for _, key := range []string{r.BlobKey(blob), manifest.TrashKey(r.dir, blob), r.BlobKey(blob)} {
		if body, _, err = r.catalog.store.Get(ctx, key); !errors.Is(err, fs.ErrNotExist) {
			break
		}
	}
	return body, err
}
