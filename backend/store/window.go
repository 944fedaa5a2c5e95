package store

import (
	"context"
	"runtime"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"
)

const (
	// InFlight is how many small objects are moved at once. It is what hides a bucket's latency.
	InFlight     = 64
	bytesPerCore = 24 << 20
)

// Window bounds the objects that are being moved and worked on, by their number and by their
// bytes, so that many small ones overlap and a few large ones do not fill the memory.
type Window struct {
	size int64
	free *semaphore.Weighted
}

// NewWindow returns an empty window.
func NewWindow() *Window {
	size := int64(runtime.GOMAXPROCS(0)) * bytesPerCore
	return &Window{size, semaphore.NewWeighted(size)}
}

// Go waits until there is room for so many bytes, and then runs do in the group. What is larger
// than the window runs alone. Once the context has ended, the group gets its cause instead.
func (w *Window) Go(ctx context.Context, group *errgroup.Group, bytes int64, do func() error) {
	room := min(max(bytes, w.size/InFlight), w.size)
	err := w.free.Acquire(ctx, room)
	group.Go(func() error {
		if err != nil {
			return context.Cause(ctx)
		}
		defer w.free.Release(room)
		return do()
	})
}

// Each calls do for the items, as many at once as a window has room for, until one fails. A nil
// bytes means that all are small.
func Each[T any](ctx context.Context, items []T, bytes func(T) int64, do func(context.Context, T) error) error {
	group, running := errgroup.WithContext(ctx)
	window := NewWindow()
	for _, item := range items {
		if running.Err() != nil {
			break
		}
		var size int64
		if bytes != nil {
			size = bytes(item)
		}
		window.Go(running, group, size, func() error { return do(running, item) })
	}
	if err := group.Wait(); err != nil {
		return err
	}
	return ctx.Err()
}
