package catalog

import (
	"context"
	"encoding/json"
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

// handover names the files that one step of a CI run built for another.
type handover struct {
	Format int           `json:"format"`
	Files  manifest.Blob `json:"files"`
}

func (r *Repo) handoverKey(project, commit string) string {
	return manifest.PendingKey(r.dir, project, commit+".built")
}

// HandOver leaves a listing from PutFiles for a later step. It does not keep the files from gc, but
// they can be read in the trash for a day.
func (r *Repo) HandOver(ctx context.Context, project, commit string, files manifest.Blob) error {
	return r.catalog.write(ctx, r.handoverKey(project, commit), handover{manifest.Format, files}, store.PutOptions{CacheControl: store.Revalidate})
}

// HandedOver returns that listing, or an error that matches fs.ErrNotExist.
func (r *Repo) HandedOver(ctx context.Context, project, commit string) (manifest.Blob, error) {
	h, _, err := read(ctx, r.catalog.store, r.handoverKey(project, commit), func(text []byte) (h *handover, err error) {
		h = new(handover)
		return h, json.Unmarshal(text, h)
	})
	if err != nil {
		return "", err
	}
	return h.Files, nil
}
