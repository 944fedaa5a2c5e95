package catalog_test

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"testing"
	"testing/synctest"

	"github.com/onionskin/onionskin/backend/catalog"
	"github.com/onionskin/onionskin/backend/manifest"
	"github.com/onionskin/onionskin/backend/store"
	"github.com/onionskin/onionskin/backend/store/storetest"
)

// counting counts the questions about single objects, and lets a test hold up a listing.
type counting struct {
	store.Store
	stats   *atomic.Int32
	listing func(context.Context) error
}

func (c counting) Stat(ctx context.Context, key string) (store.Info, error) {
	c.stats.Add(1)
	return c.Store.Stat(ctx, key)
}

func (c counting) List(ctx context.Context, folder string) ([]store.Info, error) {
	if err := c.listing(ctx); err != nil {
		return nil, err
	}
	return c.Store.List(ctx, folder)
}

func TestABatchGivesTheSameAnswersWithOrWithoutItsListing(t *testing.T) {
	for name, test := range map[string]struct {
		listing func(context.Context) error
		stats   int32
	}{
		"listed":      {func(context.Context) error { return nil }, 2},
		"refused":     {func(context.Context) error { return errors.New("no listing") }, 8},
		"never ended": {func(ctx context.Context) error { <-ctx.Done(); return ctx.Err() }, 8},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				s, stats := inFolder(t).Store(), new(atomic.Int32)
				c, err := catalog.New(t.Context(), counting{s, stats, test.listing})
				must(t, err)
				repo := c.Repo("web")
				put := func(repo *catalog.Repo, text string) manifest.Blob {
					blob, err := repo.PutBlob(t.Context(), []byte(text), "")
					must(t, err)
					return blob
				}
				sound, damaged, gone := put(repo, "sound"), put(repo, "damaged"), put(repo, "gone")
				storetest.Put(t, s, repo.BlobKey(damaged), "cut")
				must(t, s.Delete(t.Context(), repo.BlobKey(gone)))

				batch, done := repo.Batch(t.Context(), 10_000)
				defer done()
				synctest.Wait()
				later := put(repo, "later")
				stats.Store(0)
				put(batch, "sound")
				put(batch, "damaged")
				fresh := put(batch, "new")
				sizes, err := batch.BlobSizes(t.Context(), []manifest.Blob{sound, damaged, gone, later, fresh})
				must(t, err)
				if got := fmt.Sprint(sizes[sound], sizes[damaged], sizes[gone], sizes[later], sizes[fresh]); got != "5 7 -1 5 3" || stats.Load() != test.stats {
					t.Errorf("got the sizes %s from %d questions, want %d", got, stats.Load(), test.stats)
				}
				_, err = repo.ReadBlob(t.Context(), damaged)
				must(t, err)
			})
		})
	}
}
