// Package retention removes from a store what nobody needs any more. It plans from a whole reading
// of the store before it changes anything, takes no lock, and removes only through the trash.
package retention

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"time"

	"github.com/onionskin/onionskin/backend/catalog"
	"github.com/onionskin/onionskin/backend/index"
	"github.com/onionskin/onionskin/backend/manifest"
	"github.com/onionskin/onionskin/backend/store"
)

const (
	day = 24 * time.Hour
	// grace is how long a new object is left alone, and how long one waits in the trash. A capture
	// must end within it.
	grace = day
	// maxRun keeps a sweep from acting on listings so old that the grace no longer covers them.
	maxRun = grace / 2
)

// sweep is the state of one call.
type sweep struct {
	Options
	catalog *catalog.Catalog
	store   store.Store
	// start is before every listing, so an object that is old at start was old when it was listed.
	start time.Time
}

// Collect sweeps a store and brings its indexes up to date, keeping the root index's window.
func Collect(ctx context.Context, c *catalog.Catalog, options Options) (Report, error) {
	report, err := Sweep(ctx, c, options)
	// A sweep that failed midway may have moved builds that the indexes still list.
	if !options.DryRun && (err == nil || errors.Is(err, errUnfinished)) {
		err = errors.Join(err, refresh(ctx, c, options.Repo))
	}
	return report, err
}

var errUnfinished = errors.New("the sweep stopped midway, and is safe to run again")

// Sweep is Collect for a caller that rebuilds the indexes itself.
func Sweep(ctx context.Context, c *catalog.Catalog, options Options) (Report, error) {
	if err := options.validate(); err != nil {
		return Report{}, err
	}
	if err := c.Require(ctx); err != nil {
		return Report{}, err
	}
	s := &sweep{Options: options, catalog: c, store: c.Store(), start: options.now()}
	p, err := s.plan(ctx)
	if err != nil {
		return Report{}, fmt.Errorf("nothing was removed: %w", err)
	}
	if !s.DryRun {
		if err := s.carryOut(ctx, p); err != nil {
			return Report{}, fmt.Errorf("%w: %w", errUnfinished, err)
		}
	}
	return p.report(s.DryRun), nil
}

// carryOut applies a plan, and adds to it what a second look finds.
func (s *sweep) carryOut(ctx context.Context, p *plan) error {
	if err := s.apply(ctx, p.steps); err != nil {
		return err
	}
	if err := store.Each(ctx, p.lapsed, nil, s.delete); err != nil {
		return err
	}
	// Readers look in the trash only for blobs, so a build that a new result or pointer came to name
	// during the sweep should not wait there for the next one.
	if regrets, err := s.regrets(ctx, p); err != nil || !regrets {
		return err
	}
	second, err := s.plan(ctx)
	if err != nil {
		return err
	}
	restores := slices.DeleteFunc(second.steps, func(o *object) bool { return o.action != Restore })
	p.steps = append(p.steps, restores...)
	return s.apply(ctx, restores)
}

func refresh(ctx context.Context, c *catalog.Catalog, repo string) error {
	if repo != "" {
		return c.Repo(repo).Refresh(ctx)
	}
	data, _, err := store.Read(ctx, c.Store(), manifest.IndexKey, manifest.MaxDocumentBytes)
	if err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, store.ErrTooLarge) {
		return err
	}
	var options index.Options
	if root, err := manifest.DecodeIndex(data); err == nil {
		options.WindowDays = root.WindowDays
	}
	_, err = c.Reindex(ctx, options)
	return err
}
