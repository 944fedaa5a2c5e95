// Package review finishes comparisons: it finds the builds that refs name, fetches the images that
// compare is waiting for, from a catalog or from disk, and records the result.
package review

import (
	"cmp"
	"context"
	"runtime"

	"golang.org/x/sync/errgroup"

	"github.com/onionskin/onionskin/backend/compare"
	"github.com/onionskin/onionskin/backend/manifest"
	"github.com/onionskin/onionskin/backend/pixel"
	"github.com/onionskin/onionskin/backend/store"
)

// loader reads a shot's image from one side of a comparison.
type loader func(context.Context, *manifest.Shot) (compare.Side, error)

// judge compares the images of a pair.
type judge func(pair *compare.Pair, base, head compare.Side) (pixel.Diff, error)

// settle compares the pixels of every pending pair. An image that cannot be read fails its own
// pair, so the only error is the context's.
func settle(ctx context.Context, c *compare.Comparison, base, head loader, diffOf judge) error {
	cpus := make(chan struct{}, runtime.GOMAXPROCS(0))
	var pairs errgroup.Group
	window := store.NewWindow()
	// Each pair is several requests.
	pairs.SetLimit(max(store.InFlight/2, cap(cpus)))
	for _, pair := range c.Unsettled() {
		if ctx.Err() != nil {
			break
		}
		window.Go(ctx, &pairs, LikelyBytes(pair.Base)+LikelyBytes(pair.Head), func() error {
			var diff pixel.Diff
			a, b, err := both(
				func() (compare.Side, error) { return base(ctx, pair.Base) },
				func() (compare.Side, error) { return head(ctx, pair.Head) })
			if err == nil {
				cpus <- struct{}{}
				diff, err = diffOf(pair, a, b)
				<-cpus
			}
			c.Settle(pair, diff, err)
			return nil
		})
	}
	return cmp.Or(pairs.Wait(), ctx.Err())
}

// both runs two reads at once. If both fail, the error is always the first's.
func both[T any](first, second func() (T, error)) (a, b T, err error) {
	var other errgroup.Group
	other.Go(func() (err error) {
		b, err = second()
		return err
	})
	a, err = first()
	err = cmp.Or(err, other.Wait())
	return a, b, err
}
