package catalog

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"strings"
	"time"

	"github.com/onionskin/onionskin/backend/index"
	"github.com/onionskin/onionskin/backend/manifest"
	"github.com/onionskin/onionskin/backend/store"
)

// Repo is one repo's part of a catalog. It is safe for concurrent use.
type Repo struct {
	catalog *Catalog
	name    string
	dir     string
	// stock is nil outside a batch.
	stock *stock
}

// Repo returns a repo by name, whether or not it has anything stored.
func (c *Catalog) Repo(name string) *Repo {
	return &Repo{catalog: c, name: name, dir: manifest.RepoDir(name)}
}

// RepoAt returns the repo in a folder, whose name may not be known. It serves to read blobs only.
func (c *Catalog) RepoAt(dir string) *Repo { return &Repo{catalog: c, dir: dir} }

// Name returns the repo's name as people write it.
func (r *Repo) Name() string { return r.name }

// Dir returns the first segment of the repo's keys.
func (r *Repo) Dir() string { return r.dir }

// Index returns the repo's up-to-date index and writes nothing.
func (r *Repo) Index(ctx context.Context) (*manifest.RepoIndex, error) {
	return index.Repo(ctx, r.catalog.store, r.name)
}

// Approvals returns what Index has of them, without looking at the builds and results.
func (r *Repo) Approvals(ctx context.Context) ([]manifest.Approval, error) {
	return index.Approvals(ctx, r.catalog.store, r.name)
}

// Refresh rewrites the repo's index and its entry in the root index.
func (r *Repo) Refresh(ctx context.Context) error {
	if err := r.catalog.Create(ctx); err != nil {
		return err
	}
	return index.Refresh(ctx, r.catalog.store, r.name)
}

// NewID returns a unique id. Ids sort by their time, to the millisecond.
func NewID(at time.Time) string {
	const randomLength = 8 // 40 bits
	stamp := strings.Replace(at.UTC().Format("20060102-150405.000"), ".", "", 1)
	return stamp + "-" + strings.ToLower(rand.Text()[:randomLength])
}

// stamp fills the fields that builds, results and approvals share, keeping an id or time that is set.
func (r *Repo) stamp(format *int, id, repo *string, createdAt *time.Time) {
	if createdAt.IsZero() {
		*createdAt = time.Now()
	}
	*format, *repo, *createdAt = manifest.Format, r.name, createdAt.UTC()
	*id = cmp.Or(*id, NewID(*createdAt))
}

// putFact writes an object that must never be replaced.
func (r *Repo) putFact(ctx context.Context, noun, key string, fact interface{ Validate() error }) error {
	if err := fact.Validate(); err != nil {
		return fmt.Errorf("cannot store the %s: %w", noun, err)
	}
	if err := r.catalog.Create(ctx); err != nil {
		return err
	}
	return r.catalog.write(ctx, key, fact, store.PutOptions{CacheControl: store.Immutable, IfAbsent: true})
}

// checkHome refuses an object that was copied to a key other than its own.
func (r *Repo) checkHome(key, wantID, repo, id string) error {
	if repo != r.name || id != wantID {
		return fmt.Errorf("%s in %s is out of place: it says it is %s of %q", key, r.catalog.store, id, repo)
	}
	return nil
}
