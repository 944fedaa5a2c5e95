package ci

import (
	"context"
	"errors"
	"slices"

	"github.com/onionskin/onionskin/backend/forge"
	"github.com/onionskin/onionskin/backend/gate"
	"github.com/onionskin/onionskin/backend/manifest"
)

// Step is a part of the workflow.
type Step string

// All is the build step and then whichever of the others applies.
const (
	All          Step = "run"
	BuildStep    Step = "build"
	BaselineStep Step = "baseline"
	ReviewStep   Step = "review"
)

// Outcome is what the last step that applied came to. With neither Skipped, Waiting, Build nor
// Review, that was the build step.
type Outcome struct {
	// Skipped is why nothing was shot.
	Skipped string
	// Waiting lists the shards that are not in yet.
	Waiting []int
	// Build is a baseline. It has a Review too if the environment changed.
	Build  *manifest.Build
	Review *Review
	// Known means that an earlier run stored Build, and this one found nothing to add.
	Known bool
	// Storybook is where the source is hosted.
	Storybook string
}

// waiting is how a shard that is not the last ends a step.
type waiting struct{ shards []int }

func (waiting) Error() string { return "other shards are not in yet" }

// Run does a step, and reports to the pull request whatever it comes to.
func (j *Job) Run(ctx context.Context, step Step) (Outcome, error) {
	defer j.tidy()
	out, err := j.run(ctx, step)
	out.Storybook = j.Capture.Info.LiveURL
	if w, ok := errors.AsType[waiting](err); ok {
		out.Waiting = w.shards
		return out, nil
	}
	if err == nil {
		return out, nil
	}
	if text := j.access.Redact(err.Error()); text != err.Error() {
		err = errors.New(text)
	}
	if j.IsReview() && j.skipLabel() == "" && step != BaselineStep && ctx.Err() == nil {
		j.reportFailure(ctx, err)
	}
	return out, err
}

func (j *Job) run(ctx context.Context, step Step) (out Outcome, err error) {
	does := func(s Step) bool { return slices.Contains([]Step{s, All}, step) }
	if does(BuildStep) {
		if err := j.build(ctx); err != nil {
			return out, err
		}
		switch err := j.publish(ctx); {
		case step == BuildStep:
			return out, errors.Join(err, j.handOver(ctx))
		case err != nil:
			j.Say("Warning: %v", err)
		}
	}
	switch {
	case j.Shard.Index > 1 && j.Store.Unshared:
		out.Skipped = "the shards share no store, so the first shoots everything"
	case does(BaselineStep) && j.IsBaseline():
		if out, err = j.baseline(ctx, step); out.Review != nil {
			j.report(ctx, out.Review)
		}
	case does(ReviewStep) && j.IsReview() && j.skipLabel() != "":
		out.Skipped = "the pull request has the label " + j.skipLabel()
		j.withdraw(ctx)
		j.post(ctx, gate.New(j.project(), forge.Success, "Skipped by a label", j.Context.JobURL))
	case does(ReviewStep) && j.IsReview():
		if out.Review, err = j.review(ctx, step); err == nil {
			j.report(ctx, out.Review)
		}
	case does(ReviewStep) && j.Context.Queued:
		// A merge queue waits for the same statuses as its pull requests did.
		out.Skipped = "this is a merge queue's commit"
		j.post(ctx, gate.New(j.project(), forge.Success, "Reviewed on the pull request", j.Context.JobURL))
	default:
		out.Skipped = map[Step]string{
			BaselineStep: "this is not a commit of the default branch", ReviewStep: "this is not a pull request",
			All: "this is neither a commit of the default branch nor a pull request",
		}[step]
	}
	return out, err
}
