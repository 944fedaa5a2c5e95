// Package capture turns a source into a stored build.
package capture

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/onionskin/onionskin/backend/catalog"
	"github.com/onionskin/onionskin/backend/config"
	"github.com/onionskin/onionskin/backend/manifest"
	"github.com/onionskin/onionskin/backend/outside"
	"github.com/onionskin/onionskin/backend/pixel"
	"github.com/onionskin/onionskin/backend/source"
)

// More tabs than this only queue up behind the browser's one compositor.
const maxDefaultWorkers = 12

// Request says what to capture, and where to store it.
type Request struct {
	Source   *source.Source
	Settings config.Capture
	Rules    pixel.Rules
	Repo     *catalog.Repo
	// Info is the build's context, such as its commit and label.
	Info manifest.BuildInfo
	// Progress, if set, is told how many subjects are done. Calls do not overlap.
	Progress func(done, total int)
}

// run is one capture under way.
type run struct {
	Request
	plan   *plan
	fleet  *fleet
	saver  *saver
	script scripts
	sheets sheetTrust

	mu          sync.Mutex
	done, total int
}

// Run shoots every subject and stores the build. Failed shots are part of a build, not an error;
// after an error, no build was stored.
func Run(ctx context.Context, request Request) (*manifest.Build, error) {
	p, err := newPlan(request.Source.Kind, request.Settings, request.Rules)
	if err != nil {
		return nil, err
	}
	ctx, abort := context.WithCancelCause(ctx)
	defer abort(nil)
	group, working := errgroup.WithContext(ctx)
	r := &run{Request: request, plan: p, saver: newSaver(working, group, request.Repo), script: newScripts(p, request.Source)}
	build := &manifest.Build{BuildInfo: request.Info, Rules: request.Rules}
	build.Source, build.LiveURL = string(request.Source.Kind), cmp.Or(build.LiveURL, request.Source.LiveURL)

	group.Go(func() error {
		if p.kind == source.Images {
			return r.importAll(working)
		}
		replayer, err := outside.New(working, request.Repo, request.Settings, request.Info)
		if err != nil {
			return err
		}
		defer replayer.Close()
		r.fleet = newFleet((&router{source: request.Source, plan: p, outside: replayer, abort: abort}).browserOptions())
		defer r.fleet.close()
		build.Environment, err = r.shootAll(working)
		return err
	})
	if err := cmp.Or(group.Wait(), context.Cause(ctx)); err != nil {
		return nil, err
	}
	build.Shots, build.Filtered = r.saver.shots, p.filtered
	if err := request.Repo.PutBuild(ctx, build); err != nil {
		return nil, fmt.Errorf("cannot store the build: %w", err)
	}
	return build, nil
}

// shootAll hands the subjects to parallel tabs, and returns the environment that they ran in.
func (r *run) shootAll(ctx context.Context) (environment map[string]string, err error) {
	first := &worker{run: r}
	defer first.closeTab()
	if r.Source.Subjects == nil {
		if err := first.listStories(ctx); err != nil {
			return nil, err
		}
	}
	queue, err := r.enqueue()
	if err != nil {
		return nil, err
	}
	workers := r.Settings.Workers
	if workers == 0 {
		workers = min(maxDefaultWorkers, (3*runtime.GOMAXPROCS(0)+1)/2)
	}
	others := min(workers, len(queue)) - 1
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() (err error) {
		if environment, err = first.measureEnvironment(ctx); err != nil {
			return err
		}
		return first.work(ctx, queue)
	})
	for range others {
		group.Go(func() error {
			w := &worker{run: r}
			defer w.closeTab()
			return w.work(ctx, queue)
		})
	}
	err = group.Wait()
	return environment, err
}

// enqueue records the subjects that are left out, and lines up the others.
func (r *run) enqueue() (<-chan []source.Subject, error) {
	batches, skipped, err := r.plan.divide(r.Source.Subjects)
	if err != nil {
		return nil, err
	}
	r.saver.add(skipped...)
	queue := make(chan []source.Subject, len(batches))
	for _, batch := range batches {
		r.total += len(batch)
		queue <- batch
	}
	close(queue)
	r.advance(0)
	return queue, nil
}

func (r *run) advance(subjects int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.done += subjects
	if r.Progress != nil {
		r.Progress(r.done, r.total)
	}
}
