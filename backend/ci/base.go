package ci

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/onionskin/onionskin/backend/manifest"
)

const (
	pollInterval = 2 * time.Second
	// An announcement older than this is that of a run which died.
	longestBuild = time.Hour
)

// base is the build to compare with, and why that one.
type base struct {
	*manifest.Build
	reason string
	// fallback is set if it is not the wanted commit's own CI build.
	fallback bool
}

// wanted returns the commit that shows the source as it is without this change.
func (j *Job) wanted(ctx context.Context) (commit, reason string, err error) {
	info, c := j.Capture.Info, j.Context
	if c.Pull > 0 && len(info.Parents) == 2 && c.Head == info.Parents[1] {
		return info.Parents[0], "the first parent of the test merge", nil
	}
	commit, err = j.history().MergeBase(ctx, c.BaseBranch)
	return commit, "the merge-base with " + c.BaseBranch, err
}

// ciBuilds lists the builds that may be a base, newest first.
func (j *Job) ciBuilds(ctx context.Context) ([]manifest.BuildInfo, error) {
	index, err := j.Capture.Repo.Index(ctx)
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(index.Builds, func(b manifest.BuildInfo) bool {
		return b.Run == nil || !b.Stands() || b.Project != j.Capture.Info.Project
	}), nil
}

// buildOf returns a commit's CI build or, failing that, that of a commit with the same content.
// It is nil if there is neither.
func (j *Job) buildOf(ctx context.Context, commit, tree string) (*manifest.Build, error) {
	builds, err := j.ciBuilds(ctx)
	i := slices.IndexFunc(builds, func(b manifest.BuildInfo) bool { return b.Commit == commit })
	if i < 0 && tree != "" {
		i = slices.IndexFunc(builds, func(b manifest.BuildInfo) bool { return b.Tree == tree })
	}
	if i < 0 {
		return nil, err
	}
	return j.Capture.Repo.Build(ctx, builds[i].ID)
}

// await is buildOf, and waits a while for a build that is on its way.
func (j *Job) await(ctx context.Context, commit, tree string) (*manifest.Build, error) {
	deadline := time.Now().Add(time.Duration(j.Config.BaseWait * float64(time.Minute)))
	for waiting := false; ; waiting = true {
		// A run withdraws its announcement only after storing its build, so this is read first.
		announced, err := j.Capture.Repo.AnnouncedAt(ctx, j.Capture.Info.Project, commit)
		if err != nil {
			return nil, err
		}
		build, err := j.buildOf(ctx, commit, tree)
		if build != nil || err != nil || time.Since(announced) > longestBuild || time.Now().After(deadline) || commit == j.Capture.Info.Commit {
			return build, err
		}
		if !waiting {
			j.Say("Waiting up to %v minutes for the build of %.7s", j.Config.BaseWait, commit)
		}
		select {
		case <-time.After(min(pollInterval, time.Until(deadline))):
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

func (j *Job) findBase(ctx context.Context) (*base, error) {
	commit, why, err := j.wanted(ctx)
	if err != nil {
		return nil, err
	}
	why = fmt.Sprintf("%.7s, %s", commit, why)
	build, err := j.await(ctx, commit, j.history().Tree(ctx, commit))
	if build != nil || err != nil {
		return &base{Build: build, reason: why}, err
	}
	// A shallow test merge has not fetched its parent yet.
	j.history().Ancestors(ctx, j.Context.BaseBranch, commit, func(commits []string) bool { return len(commits) > 0 })
	if build, err = j.buildOf(ctx, commit, j.history().Tree(ctx, commit)); build != nil || err != nil {
		return &base{Build: build, reason: why}, err
	}
	build, unbuildable := j.rebuild(ctx, commit)
	if unbuildable == nil {
		return &base{build, why + ", built here because it has no CI build", true}, nil
	}
	if build, err = j.nearestAncestor(ctx, j.Context.BaseBranch, commit); err != nil || ctx.Err() != nil {
		return nil, errors.Join(err, ctx.Err())
	}
	problem := fmt.Sprintf("%s, has no CI build and cannot be built here (%v)", why, unbuildable)
	if build == nil {
		return nil, fmt.Errorf("nothing was compared: %s, and no commit before it has one: run onionskin ci run on %s first", problem, j.Context.BaseBranch)
	}
	return &base{build, fmt.Sprintf("%.7s, the nearest commit with a build, so changes made since then show too: %s", build.Commit, problem), true}, nil
}

// nearestAncestor returns the CI build of a commit or of the nearest one before it, or nil.
func (j *Job) nearestAncestor(ctx context.Context, branch, commit string) (*manifest.Build, error) {
	builds, err := j.ciBuilds(ctx)
	if err != nil || len(builds) == 0 {
		return nil, err
	}
	ids := map[string]string{}
	for _, b := range slices.Backward(builds) {
		ids[b.Commit] = b.ID
	}
	isBuilt := func(commit string) bool { return ids[commit] != "" }
	commits := j.history().Ancestors(ctx, branch, commit, func(commits []string) bool { return slices.ContainsFunc(commits, isBuilt) })
	if i := slices.IndexFunc(commits, isBuilt); i >= 0 {
		return j.Capture.Repo.Build(ctx, ids[commits[i]])
	}
	return nil, nil
}
