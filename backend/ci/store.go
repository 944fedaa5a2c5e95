package ci

import (
	"context"
	"errors"
	"io/fs"

	"github.com/onionskin/onionskin/backend/catalog"
	"github.com/onionskin/onionskin/backend/scratch"
	"github.com/onionskin/onionskin/backend/store"
	"github.com/onionskin/onionskin/backend/store/dir"
	"github.com/onionskin/onionskin/backend/store/overlay"
)

// probeKey is written and removed to learn whether a store may be written. No repo can have the name.
const probeKey = "_probe"

// Store is where a run reads its base and writes its build.
type Store struct {
	*catalog.Catalog
	Location catalog.Location
	// Unshared is set if what the run writes stays on this machine, until Close.
	Unshared bool
	scratch  *scratch.Folder
}

// OpenStore opens the team's store. Services keep secrets from the runs of forks and of Dependabot,
// so those make do with reading it, or with no store at all.
func OpenStore(ctx context.Context, location catalog.Location, c Context, say func(string, ...any)) (s Store, err error) {
	s.Location = location
	if s.Catalog, err = catalog.Open(ctx, location); !c.Restricted {
		return s, err
	}
	if err == nil {
		if err = s.Store().Put(ctx, probeKey, []byte("\n"), store.PutOptions{}); !errors.Is(err, fs.ErrPermission) {
			_ = s.Store().Delete(ctx, probeKey)
			return s, err
		}
	}
	say("This run cannot write to the store, so its result is only in its report and artifacts: %v", err)
	if s.scratch, err = scratch.New("unshared"); err != nil {
		return s, err
	}
	var own store.Store
	if own, err = dir.Open(s.scratch.Path); err != nil {
		return s, err
	}
	if s.Catalog != nil {
		own = overlay.New(own, s.Store())
	}
	s.Unshared = true
	s.Catalog, err = catalog.New(ctx, own)
	return s, err
}

// Close removes what an unshared store holds.
func (s Store) Close() { _ = s.scratch.Remove() }
