package review

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"

	"github.com/onionskin/onionskin/backend/catalog"
	"github.com/onionskin/onionskin/backend/manifest"
	"github.com/onionskin/onionskin/backend/pixel"
)

// maxBlob is more than the largest image takes with no compression.
const maxBlob = 5 * pixel.MaxPixels

// Image reads a shot's PNG. A file that is missing, or is not the one that was stored, is an error
// that names it and the cause.
func Image(ctx context.Context, repo *catalog.Repo, shot *manifest.Shot) ([]byte, error) {
	png, intact, err := readBlob(ctx, repo, shot.Image)
	switch {
	case intact:
		return png, nil
	case errors.Is(err, fs.ErrNotExist):
		err = errors.New("the image is missing from the store")
	case err == nil:
		// The decoder can often say what took its place.
		_, err = pixel.Fingerprint(png)
		err = cmp.Or(err, errors.New("the image is not the one that was stored: its hash differs"))
	}
	return nil, fmt.Errorf("%s: %w", repo.BlobKey(shot.Image), err)
}

// rowHashes returns nil for those that are absent or unusable, since they only save time.
func rowHashes(ctx context.Context, repo *catalog.Repo, shot *manifest.Shot) []byte {
	if shot.Rows != "" {
		if rows, intact, _ := readBlob(ctx, repo, shot.Rows); intact {
			return rows
		}
	}
	return nil
}

// readBlob also reports whether the content has the hash in the blob's name.
func readBlob(ctx context.Context, repo *catalog.Repo, blob manifest.Blob) (data []byte, intact bool, err error) {
	body, err := repo.OpenBlob(ctx, blob)
	if err != nil {
		return nil, false, err
	}
	defer body.Close()
	if data, err = io.ReadAll(io.LimitReader(body, maxBlob)); err != nil {
		return nil, false, err
	}
	sum := sha256.Sum256(data)
	return data, strings.HasPrefix(string(blob), hex.EncodeToString(sum[:])), nil
}
