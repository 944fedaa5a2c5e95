package render

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"github.com/onionskin/onionskin/backend/affected"
	"github.com/onionskin/onionskin/backend/api"
	"github.com/onionskin/onionskin/backend/capture"
	"github.com/onionskin/onionskin/backend/catalog"
	"github.com/onionskin/onionskin/backend/manifest"
	"github.com/onionskin/onionskin/backend/queue"
	"github.com/onionskin/onionskin/backend/scratch"
	"github.com/onionskin/onionskin/backend/shard"
	"github.com/onionskin/onionskin/backend/source"
)

// task is one attempt under way.
type task struct {
	*Worker
	*queue.Attempt
	request *api.Request
	repo    *catalog.Repo
	source  *source.Source
	bases   []*manifest.Build
}

// share is a shard's input.
type share struct {
	Subjects []string `json:"subjects"`
	// Keep is set on the one shard that stores the source's files with the build.
	Keep bool `json:"keep"`
}

func (t *task) capture(ctx context.Context) (queue.Product, error) {
	held, err := scratch.New("upload")
	if err != nil {
		return queue.Product{}, err
	}
	defer func() { _ = held.Remove() }()
	folder := held.Path
	if err := t.repo.RestoreFiles(ctx, t.request.Listing, folder); errors.Is(err, fs.ErrNotExist) {
		return queue.Product{}, fmt.Errorf("%w: its files are no longer in the store, as after gc: upload them again", queue.ErrFinal)
	} else if err != nil {
		return queue.Product{}, err
	}
	if t.source, err = source.Open(ctx, folder, capture.SourceOptions(t.request.Settings, source.Kind(t.request.Kind))); err != nil {
		// The folder is this instance's own, and means nothing to the job's readers.
		return queue.Product{}, fmt.Errorf("%w: %s", queue.ErrFinal, strings.ReplaceAll(err.Error(), folder, "the upload"))
	}
	defer t.source.Close()
	// Fetching a large upload must not use up the lease of the first shot.
	t.Logf(ctx, "fetched the upload")
	if err := t.readBases(ctx); err != nil {
		return queue.Product{}, err
	}
	own := share{Keep: true}
	if t.Number != api.PlanTask {
		if err := json.Unmarshal([]byte(t.Input), &own); err != nil {
			return queue.Product{}, err
		}
	} else if t.request.Again == nil && t.source.Kind != source.Images && shard.Count(t.captures(len(t.source.Subjects)), t.ShardSize, 1) > 1 {
		if plan, err := t.plan(ctx); err != nil || plan.Shards != nil {
			return plan, err
		}
	}
	return t.shoot(ctx, own)
}

// captures counts the shots of some subjects, but for the variants that a story asks for itself.
func (t *task) captures(subjects int) int {
	s := t.request.Settings
	return subjects * len(t.request.Targets) * len(s.Viewports) * max(1, len(s.Modes))
}

// readBases reads the builds to inherit from.
func (t *task) readBases(ctx context.Context) error {
	ids := slices.Clone(t.request.Bases)
	// Capture finds recent builds by itself, but would not see one target's part of them.
	if len(t.request.Targets) > 1 && (len(ids) == 0 || t.request.AlsoRecent) {
		recent, err := t.recent(ctx)
		if err != nil {
			return err
		}
		ids = append(ids, recent...)
	}
	t.bases = t.read(ctx, ids)
	return nil
}

func (t *task) recent(ctx context.Context) (ids []string, err error) {
	index, err := t.repo.Index(ctx)
	if err != nil {
		return nil, err
	}
	info := t.request.Info
	info.Source = string(t.source.Kind)
	for _, build := range affected.Bases(index.Builds, info) {
		ids = append(ids, build.ID)
	}
	return ids, nil
}

// read leaves out a build that cannot be read, which only costs time.
func (t *task) read(ctx context.Context, ids []string) (builds []*manifest.Build) {
	for _, id := range ids {
		if build, err := t.repo.Build(ctx, id); err == nil {
			builds = append(builds, build)
		}
	}
	return builds
}

// eachTarget gives do each target's browser and request.
func (t *task) eachTarget(do func(i int, b Browser, request capture.Request) error) error {
	r := t.request
	for i, name := range r.Targets {
		at := slices.IndexFunc(t.Targets, func(target *Target) bool { return target.Name == name })
		if at < 0 {
			return fmt.Errorf("this instance has no target %q: start all with the same --target flags", name)
		}
		request := capture.Request{
			Source: t.source, Settings: r.Settings, Rules: r.Rules, Repo: t.repo, Info: r.Info, Guard: t.Guard,
			Again: r.Again, AlsoRecent: r.AlsoRecent && len(r.Targets) == 1,
		}
		request.Info.Tool, request.Settings.Target, request.Settings.Workers = t.Tool, inKeys(name), t.Tabs
		for _, base := range t.bases {
			request.Bases = append(request.Bases, forTarget(base, name))
		}
		if err := do(i, t.Targets[at].Browser, request); err != nil {
			return err
		}
	}
	return nil
}

// plan has no shards if so much is inherited that the rest is small.
func (t *task) plan(ctx context.Context) (product queue.Product, err error) {
	var out output
	all := &capture.Survey{Due: map[string]bool{}}
	err = t.eachTarget(func(_ int, b Browser, request capture.Request) error {
		survey, err := b.Look(ctx, request)
		if err != nil {
			return err
		}
		all.Subjects = survey.Subjects
		maps.Copy(all.Due, survey.Due)
		blob, err := t.repo.PutBlob(ctx, []byte(encode(survey)), "")
		out.Surveys = append(out.Surveys, blob)
		return err
	})
	if err != nil {
		return product, err
	}
	count := min(shard.Count(t.captures(len(all.Due)), t.ShardSize, t.Slots(ctx)), len(all.Due))
	if count <= 1 {
		return product, nil
	}
	recent, err := t.recent(ctx)
	if err != nil {
		return product, err
	}
	for i, ids := range shard.Plan(all, shard.Durations(slices.Concat(t.bases, t.read(ctx, recent))...), count) {
		due := len(slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return !all.Due[id] }))
		product.Shards = append(product.Shards, queue.Shard{Input: encode(share{ids, i == count-1}), Total: due * len(t.request.Targets)})
	}
	t.Logf(ctx, "%d of %d subjects are to be shot, in %d shards", len(all.Due), len(all.Subjects), count)
	product.Output = encode(out)
	return product, nil
}

func (t *task) shoot(ctx context.Context, own share) (queue.Product, error) {
	var out output
	earlier := 0
	err := t.eachTarget(func(i int, b Browser, request capture.Request) error {
		due := 0
		request.Subset, request.Keep = own.Subjects, t.request.Keep && own.Keep && i == 0
		request.Progress = func(done, total int) {
			due = total
			t.Progress(earlier+done, earlier+total*(len(t.request.Targets)-i))
		}
		part, err := b.Shoot(ctx, request)
		if err != nil {
			return err
		}
		earlier += due
		blob, err := t.repo.PutPart(ctx, part)
		out.Parts = append(out.Parts, blob)
		t.logShots(ctx, t.request.Targets[i], part)
		return err
	})
	return queue.Product{Output: encode(out)}, err
}

func (t *task) logShots(ctx context.Context, target string, part *manifest.Build) {
	const maxNamed = 10
	t.Logf(ctx, "%s: %d captured, %d inherited, %d failed", target, part.Counts.Captured, part.Counts.Inherited, part.Counts.Failed)
	named := 0
	for i := range part.Shots {
		if shot := &part.Shots[i]; shot.Status == manifest.Failed && named < maxNamed {
			named++
			t.Logf(ctx, "%s failed: %s", shot.Key, shot.Error)
		}
	}
}
