package catalog

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"

	"github.com/onionskin/onionskin/backend/manifest"
	"github.com/onionskin/onionskin/backend/pixel"
	"github.com/onionskin/onionskin/backend/store"
)

// maxBlob is more than the largest image takes with no compression.
const maxBlob = 5 * pixel.MaxPixels

// ErrDamaged means that a blob's content does not have the hash in its name.
var ErrDamaged = errors.New("the content is not the one that was stored: its hash differs")

// BlobKey returns the key of a blob in the store.
func (r *Repo) BlobKey(blob manifest.Blob) string { return manifest.BlobKey(r.dir, blob) }

// PutBlob stores data under its hash, unless it is there already. The extension is ".png" or
// ".gif" for an image that a viewer may show, and empty for anything else.
func (r *Repo) PutBlob(ctx context.Context, data []byte, ext string) (manifest.Blob, error) {
	blob := manifest.Blob(Digest(data) + ext)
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

// upload remembers nothing beyond a batch, since a blob can be collected meanwhile.
func (r *Repo) upload(ctx context.Context, blob manifest.Blob, data []byte) (err error) {
	if err := r.catalog.Create(ctx); err != nil {
		return err
	}
	// If a blob was stored since the listing, writing it again does no harm.
	size, known := r.stock.size(blob)
	if !known {
		size, err = r.blobSize(ctx, blob)
	}
	// A blob of the wrong size was damaged from outside, and writing it again mends it.
	if err != nil || size == int64(len(data)) {
		return err
	}
	err = r.catalog.store.Put(ctx, r.BlobKey(blob), data, store.PutOptions{ContentType: blob.ContentType(), CacheControl: store.Immutable})
	if err == nil {
		r.stock.add(blob, int64(len(data)))
	}
	return err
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

// ReadBlob reads a blob whole and checks it against its name. With ErrDamaged it also returns what
// it found, from which a caller may tell the cause.
func (r *Repo) ReadBlob(ctx context.Context, blob manifest.Blob) ([]byte, error) {
	body, err := r.OpenBlob(ctx, blob)
	if err != nil {
		return nil, err
	}
	defer body.Close()
	data, err := io.ReadAll(io.LimitReader(body, maxBlob))
	if err != nil {
		return nil, err
	}
	if !strings.HasPrefix(string(blob), Digest(data)) {
		return data, ErrDamaged
	}
	return data, nil
}

// Digest is the hash that names a blob with this content.
func Digest(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}
