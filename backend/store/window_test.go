package store_test

import (
	"context"
	"errors"
	"math"
	"sync/atomic"
	"testing"
	"testing/synctest"

	"github.com/onionskin/onionskin/backend/store"
)

func TestSmallObjectsOverlapAndHugeOnesGoAlone(t *testing.T) {
	for size, want := range map[int64]int64{0: store.InFlight, math.MaxInt64: 1} {
		synctest.Test(t, func(t *testing.T) {
			items := make([]int, 3*store.InFlight)
			var started atomic.Int64
			release, ended := make(chan struct{}), make(chan error)
			go func() {
				ended <- store.Each(t.Context(), items, func(int) int64 { return size }, func(context.Context, int) error {
					started.Add(1)
					<-release
					return nil
				})
			}()
			if synctest.Wait(); started.Load() != want {
				t.Errorf("%d objects of %d bytes are under way, want %d", started.Load(), size, want)
			}
			close(release)
			if err := <-ended; err != nil || int(started.Load()) != len(items) {
				t.Errorf("%d were done, with %v", started.Load(), err)
			}
		})
	}
}

func TestEachStopsAtTheFirstFailure(t *testing.T) {
	failure, calls := errors.New("refused"), 0
	err := store.Each(t.Context(), make([]int, 100), func(int) int64 { return math.MaxInt64 }, func(context.Context, int) error {
		calls++
		return failure
	})
	if !errors.Is(err, failure) || calls == 100 {
		t.Errorf("got %v after %d calls", err, calls)
	}
}
