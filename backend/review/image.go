package review

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"

	"github.com/onionskin/onionskin/backend/catalog"
	"github.com/onionskin/onionskin/backend/manifest"
	"github.com/onionskin/onionskin/backend/pixel"
)

// Image reads a shot's PNG. A file that is missing, or is not the one that was stored, is an error
// that names it and the cause.
func Image(ctx context.Context, repo *catalog.Repo, shot *manifest.Shot) ([]byte, error) {
	png, err := repo.ReadBlob(ctx, shot.Image)
	switch {
	case err == nil:
		return png, nil
	case errors.Is(err, fs.ErrNotExist):
		err = errors.New("the image is missing from the store")
	case errors.Is(err, catalog.ErrDamaged):
		// The decoder can often say what took its place.
		_, cause := pixel.Fingerprint(png)
		err = cmp.Or(cause, err)
	}
	return nil, fmt.Errorf("%s: %w", repo.BlobKey(shot.Image), err)
}

// LikelyBytes is a generous guess at the size of a shot's PNG, which a manifest does not record.
func LikelyBytes(shot *manifest.Shot) int64 {
	const pixelsPerByte, unknown = 4, 2 << 20
	return cmp.Or(int64(shot.Width)*int64(shot.Height)/pixelsPerByte, unknown)
}

// optional returns nil for a blob that is absent or unusable, where no verdict depends on it.
func optional(ctx context.Context, repo *catalog.Repo, blob manifest.Blob) []byte {
	if blob != "" {
		if data, err := repo.ReadBlob(ctx, blob); err == nil {
			return data
		}
	}
	return nil
}
