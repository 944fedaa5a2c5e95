package render

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"time"

	"github.com/onionskin/onionskin/backend/api"
	"github.com/onionskin/onionskin/backend/baseline"
	"github.com/onionskin/onionskin/backend/capture"
	"github.com/onionskin/onionskin/backend/forge"
	"github.com/onionskin/onionskin/backend/manifest"
	"github.com/onionskin/onionskin/backend/queue"
	"github.com/onionskin/onionskin/backend/review"
	"github.com/onionskin/onionskin/backend/shard"
	"github.com/onionskin/onionskin/backend/source"
	"github.com/onionskin/onionskin/backend/store"
)

// finish makes the build from nothing but its round's parts, id and time. So an attempt that loses
// its lease between the last check and the write stores just what its successor does.
func (t *task) finish(ctx context.Context) (queue.Product, error) {
	r := t.request
	build, err := t.merge(ctx)
	if err != nil {
		return queue.Product{}, err
	}
	build.ID, build.CreatedAt, build.Tool = t.Job.ID, r.ReceivedAt.Add(time.Duration(t.Job.Round-1)*time.Millisecond), t.Tool
	if t.Job.Round > 1 {
		build.ID += "-" + strconv.Itoa(t.Job.Round)
	}
	if build.LiveURL == "" && build.Files != "" && build.Derived == nil {
		build.LiveURL = r.ServerURL + api.LivePrefix + t.repo.Dir() + "/" + build.ID + "/"
	}
	outcome := &api.Outcome{Build: build.ID, LiveURL: build.LiveURL, HostedOnly: len(r.Targets) == 0}
	if err := t.Check(ctx); err != nil {
		return queue.Product{}, err
	}
	if r.Draft {
		outcome.Draft, err = t.repo.PutPart(ctx, build)
	} else {
		err = t.publish(ctx, build, outcome)
	}
	if outcome.Counts = build.Counts; err == nil && t.AfterFailure {
		t.post(ctx, &t.Job, forge.Success, "Captured when run again")
	}
	return queue.Product{Outcome: outcome}, err
}

func (t *task) merge(ctx context.Context) (*manifest.Build, error) {
	r := t.request
	if len(r.Targets) == 0 {
		// With no shots, it must not stand for its branch.
		build := &manifest.Build{BuildInfo: r.Info, Rules: r.Rules, Files: r.Listing}
		build.Source, build.Filtered = r.Kind, true
		return build, nil
	}
	outputs := make([]output, len(t.Outputs))
	for i, text := range t.Outputs {
		if err := json.Unmarshal([]byte(text), &outputs[i]); err != nil {
			return nil, err
		}
	}
	builds := make([]*manifest.Build, len(r.Targets))
	for i := range builds {
		var err error
		if builds[i], err = t.mergeTarget(ctx, outputs, i); err != nil {
			return nil, err
		}
	}
	if builds[0].Source == string(source.Images) {
		return builds[0], nil
	}
	return joinTargets(r.Targets, builds), nil
}

// mergeTarget is given the plan's output, and then each shard's.
func (t *task) mergeTarget(ctx context.Context, outputs []output, target int) (*manifest.Build, error) {
	if len(outputs) == 1 {
		return t.repo.Part(ctx, outputs[0].Parts[target])
	}
	var survey capture.Survey
	text, err := t.repo.ReadBlob(ctx, outputs[0].Surveys[target])
	if err == nil {
		err = json.Unmarshal(text, &survey)
	}
	parts := make([]*manifest.Build, len(outputs)-1)
	for i := 0; i < len(parts) && err == nil; i++ {
		parts[i], err = t.repo.Part(ctx, outputs[i+1].Parts[target])
		t.Progress(0, 0)
	}
	if err != nil {
		return nil, err
	}
	build, err := shard.Merge(t.request.Info, &survey, parts)
	if err != nil {
		return nil, fmt.Errorf("%w: %w: run every instance from one image", queue.ErrFinal, err)
	}
	return build, nil
}

// publish stores a build, and records how it differs from the baseline that check would use.
func (t *task) publish(ctx context.Context, build *manifest.Build, outcome *api.Outcome) error {
	if err := t.repo.PutBuild(ctx, build); err != nil && !errors.Is(err, store.ErrConflict) {
		return err
	}
	t.Logf(ctx, "stored the build %s", build.ID)
	if !outcome.HostedOnly {
		loop := baseline.Loop{Catalog: t.Catalog, Repo: t.repo, Project: build.Project, Branch: build.Branch}
		check, err := loop.Compare(ctx, build)
		if err != nil {
			return err
		}
		if !check.Missing {
			outcome.Base, outcome.Changes = check.Base, &check.ResultCounts
			warn := func(format string, args ...any) { t.Logf(ctx, format, args...) }
			_, err = review.Record(ctx, t.Catalog, check.Comparison, t.Tool, warn, func(result *manifest.Result) {
				result.ID, result.CreatedAt, result.BaseReason = build.ID, build.CreatedAt, "the approved baseline"
			})
			if !errors.Is(err, store.ErrConflict) {
				return err
			}
		}
	}
	if err := t.repo.Refresh(ctx); err != nil {
		t.Logf(ctx, "the index was not refreshed: %v", err)
	}
	return nil
}
