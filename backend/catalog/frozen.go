package catalog

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/onionskin/onionskin/backend/manifest"
	"github.com/onionskin/onionskin/backend/store"
)

// Resource is the content behind a URL on another origin.
type Resource struct {
	ContentType string
	Body        []byte
}

func (r *Repo) frozenKey(url string) string {
	return manifest.FrozenKey(r.dir, URLDigest(url))
}

// Frozen returns what was frozen for a URL, or an error that matches fs.ErrNotExist.
func (r *Repo) Frozen(ctx context.Context, url string) (Resource, error) {
	record, _, err := read(ctx, r.catalog.store, r.frozenKey(url), manifest.DecodeFrozen)
	if err != nil {
		return Resource{}, err
	}
	body, err := r.ReadBlob(ctx, record.Body)
	if err != nil {
		return Resource{}, fmt.Errorf("%s: %w", r.BlobKey(record.Body), err)
	}
	return Resource{record.ContentType, body}, nil
}

// Freeze keeps a resource for good. If another run was first, it returns that one's.
func (r *Repo) Freeze(ctx context.Context, url string, resource Resource) (Resource, error) {
	blob, err := r.PutBlob(ctx, resource.Body, "")
	if err != nil {
		return resource, err
	}
	record := manifest.Frozen{Format: manifest.Format, CreatedAt: time.Now().UTC(), URL: ScrubURL(url), ContentType: resource.ContentType, Body: blob}
	err = r.catalog.write(ctx, r.frozenKey(url), record, store.PutOptions{CacheControl: store.Immutable, IfAbsent: true})
	if errors.Is(err, store.ErrConflict) {
		return r.Frozen(ctx, url)
	}
	return resource, err
}

// URLDigest names a URL in the store without giving away its query.
func URLDigest(url string) string { return Digest([]byte(url)) }

// IsFrozen reports whether the URL with this digest has a frozen copy.
func (r *Repo) IsFrozen(ctx context.Context, urlDigest string) (bool, error) {
	return r.has(ctx, manifest.FrozenKey(r.dir, urlDigest))
}
