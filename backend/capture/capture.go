// Package capture turns a source into a stored build.
package capture

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/onionskin/onionskin/backend/affected"
	"github.com/onionskin/onionskin/backend/catalog"
	"github.com/onionskin/onionskin/backend/config"
	"github.com/onionskin/onionskin/backend/guard"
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
	// Bases are builds of Repo to inherit from. Without any, or with AlsoRecent, recent builds are tried.
	Bases      []*manifest.Build
	AlsoRecent bool
	// Again, if set, holds the only shots to take, each in a new page.
	Again []*manifest.Shot
	// repeated is set on each capture of a Repeat.
	repeated bool
	// Subset, unless nil, holds the ids of the only subjects that the build lists. It is then a part of one.
	Subset []string
	// Keep stores the source's files too, so that the build can be shot again.
	Keep bool
	// Guard, if set, limits the addresses that pages can reach. It needs a folder and a local browser.
	Guard *guard.Guard
	// Deadline is when the time budget runs out. If it is zero, the budget starts now.
	Deadline time.Time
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
	images imageHashes
	// tracer is nil for a source that is not a folder. reasons say why each subject is shot.
	tracer  *affected.Tracer
	reasons map[string]string
	// survey, if set, is filled in, and nothing is shot.
	survey *Survey

	mu          sync.Mutex
	done, total int
}

// Run shoots every subject and stores the build. Failed shots are part of a build, not an error;
// after an error, no build was stored.
func Run(ctx context.Context, request Request) (*manifest.Build, error) {
	build, err := Shoot(ctx, request)
	if err != nil {
		return nil, err
	}
	if err := request.Repo.PutBuild(ctx, build); err != nil {
		return nil, fmt.Errorf("cannot store the build: %w", err)
	}
	return build, nil
}

// Shoot stores all of a build but its manifest, which the caller may still amend.
func Shoot(ctx context.Context, request Request) (*manifest.Build, error) {
	return shoot(ctx, request, nil)
}

func shoot(ctx context.Context, request Request, survey *Survey) (*manifest.Build, error) {
	p, err := newPlan(request.Source.Kind, request.Settings, request.Rules)
	if err != nil {
		return nil, err
	}
	if request.Deadline.IsZero() {
		request.Deadline = request.Settings.Deadline()
	}
	ctx, abort := context.WithCancelCause(ctx)
	defer abort(nil)
	var done func()
	request.Repo, done = request.Repo.Batch(ctx, 0)
	defer done()
	group, working := errgroup.WithContext(ctx)
	r := &run{Request: request, plan: p, saver: newSaver(working, group, request.Repo), script: newScripts(p, request.Source), reasons: map[string]string{}, survey: survey}
	build := &manifest.Build{BuildInfo: request.Info, Rules: request.Rules}
	build.Source, build.LiveURL = string(request.Source.Kind), cmp.Or(build.LiveURL, request.Source.LiveURL)

	group.Go(func() error {
		if p.kind == source.Images {
			return r.importAll(working, build)
		}
		return r.shootAll(working, build, abort)
	})
	if request.Keep && request.Source.Files != nil && p.kind != source.Images {
		group.Go(func() (err error) {
			build.Files, err = r.keep(working)
			return err
		})
	}
	if err := cmp.Or(group.Wait(), context.Cause(ctx)); err != nil {
		return nil, err
	}
	build.Shots, build.Filtered = r.saver.shots, p.filtered
	return build, r.storeInputs(ctx, build.Shots)
}

// shootAll measures the environment, inherits what it can, and hands the rest to parallel tabs.
func (r *run) shootAll(ctx context.Context, build *manifest.Build, abort func(error)) error {
	build.Settings = r.pixelSettings()
	replayer, err := outside.New(ctx, r.Repo, r.Settings, r.Info)
	if err != nil {
		return err
	}
	defer replayer.Close()
	routes := &router{source: r.Source, plan: r.plan, outside: replayer, abort: abort, images: &r.images}
	options := routes.browserOptions()
	release, err := r.confine(ctx, &options, replayer)
	if err != nil {
		return err
	}
	defer release()
	r.fleet = newFleet(options)
	defer r.fleet.close()
	first := &worker{run: r}
	defer first.closeTab()

	var starting errgroup.Group
	starting.Go(func() (err error) {
		build.Environment, err = first.measureEnvironment(ctx)
		return err
	})
	if r.Source.Files != nil {
		r.tracer, err = affected.NewTracer(r.Source, r.optionsDigest(), replayer.OriginOf)
	}
	if err := cmp.Or(starting.Wait(), err); err != nil {
		return err
	}
	if r.tracer != nil {
		routes.background.Store(r.tracer)
	}
	if r.Source.Subjects == nil {
		if err := first.listStories(ctx); err != nil {
			return err
		}
	}
	subjects, err := r.choose()
	if err == nil && r.blanketReason() == "" {
		subjects, err = r.inherit(ctx, build, subjects)
	}
	if err != nil {
		return err
	}
	return r.work(ctx, first, r.enqueue(subjects))
}

func (r *run) work(ctx context.Context, first *worker, queue <-chan []source.Subject) error {
	workers := cmp.Or(r.Settings.Workers, min(maxDefaultWorkers, (3*runtime.GOMAXPROCS(0)+1)/2))
	others := min(workers, len(queue)) - 1
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error { return first.work(ctx, queue) })
	for range others {
		group.Go(func() error {
			w := &worker{run: r}
			defer w.closeTab()
			return w.work(ctx, queue)
		})
	}
	return group.Wait()
}

// choose records the subjects that are left out, and returns the others.
func (r *run) choose() ([]source.Subject, error) {
	if r.Again != nil {
		return slices.DeleteFunc(slices.Clone(r.Source.Subjects), func(subject source.Subject) bool {
			return !slices.ContainsFunc(r.Again, func(shot *manifest.Shot) bool { return shot.ID == subject.ID })
		}), nil
	}
	chosen, skipped, err := r.plan.choose(r.Source.Subjects)
	if r.Subset != nil {
		wanted := map[string]bool{}
		for _, id := range r.Subset {
			wanted[id] = true
		}
		chosen = slices.DeleteFunc(chosen, func(subject source.Subject) bool { return !wanted[subject.ID] })
		skipped = slices.DeleteFunc(skipped, func(shot manifest.Shot) bool { return !wanted[shot.ID] })
	}
	r.saver.add(skipped...)
	return chosen, err
}

func (r *run) enqueue(subjects []source.Subject) <-chan []source.Subject {
	if r.survey != nil {
		r.fillSurvey(subjects)
		subjects = nil
	}
	size := maxBatch
	if r.Again != nil || r.plan.kind != source.Storybook {
		size = 1
	}
	batches := divide(subjects, size)
	queue := make(chan []source.Subject, len(batches))
	for _, batch := range batches {
		queue <- batch
	}
	close(queue)
	if r.total = len(subjects); r.total > 0 {
		r.advance(0)
	}
	return queue
}

func (r *run) advance(subjects int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.done += subjects
	if r.Progress != nil {
		r.Progress(r.done, r.total)
	}
}
