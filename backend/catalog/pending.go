package catalog

import (
	"context"
	"errors"
	"io/fs"
	"time"

	"github.com/onionskin/onionskin/backend/manifest"
	"github.com/onionskin/onionskin/backend/store"
)

// Announce says that a commit's build is on its way. It is only a hint: nothing is locked.
func (r *Repo) Announce(ctx context.Context, project, commit string) error {
	if err := r.catalog.Create(ctx); err != nil {
		return err
	}
	return r.catalog.write(ctx, manifest.PendingKey(r.dir, project, commit), manifest.Marker{Format: manifest.Format}, store.PutOptions{CacheControl: store.Revalidate})
}

// Withdraw takes an announcement back.
func (r *Repo) Withdraw(ctx context.Context, project, commit string) error {
	return r.catalog.store.Delete(ctx, manifest.PendingKey(r.dir, project, commit))
}

// AnnouncedAt is zero for a commit whose build is not on its way.
func (r *Repo) AnnouncedAt(ctx context.Context, project, commit string) (time.Time, error) {
	info, err := r.catalog.store.Stat(ctx, manifest.PendingKey(r.dir, project, commit))
	if errors.Is(err, fs.ErrNotExist) {
		return time.Time{}, nil
	}
	return info.Modified, err
}
