package ci

import (
	"context"
	"errors"
	"io/fs"
	"slices"

	"github.com/onionskin/onionskin/backend/manifest"
	"github.com/onionskin/onionskin/backend/store"
)

// baseline stores the build of a commit of the default branch. If the environment has changed since
// the commit before, it also reviews the commit against that one, so that neither hides the other.
func (j *Job) baseline(ctx context.Context, step Step) (out Outcome, err error) {
	defer j.whileAnnounced(ctx)(&err)
	info := j.Capture.Info
	request, err := j.openOutput(ctx, step)
	if err != nil {
		return out, err
	}
	defer request.Source.Close()
	previous, err := j.nearestAncestor(ctx, info.Branch, info.Commit)
	if err != nil {
		return out, err
	}
	if previous != nil {
		request.Bases = []*manifest.Build{previous}
	}
	head, err := j.shoot(ctx, request)
	if err != nil {
		return out, err
	}

	switch {
	case previous == nil || previous.Files == "" && !sameEnvironment(previous, head):
		err = j.store(ctx, head)
	case !sameEnvironment(previous, head):
		out.Review, err = j.judge(ctx, request, &base{Build: previous, reason: previous.Commit[:min(7, len(previous.Commit))] + ", the last build of " + info.Branch}, head)
	case previous.Commit == info.Commit && previous.Branch == info.Branch && previous.Counts.Failed == 0 && head.Stands() && isAllInherited(head, previous):
		head, out.Known = previous, true
	default:
		err = j.store(ctx, head)
	}
	if err != nil {
		return out, err
	}
	if out.Build = head; !head.Stands() {
		j.Say("This build is no baseline, because %s", map[bool]string{true: "tracked files are modified: see git status", false: "it is filtered"}[head.Dirty])
		return out, nil
	}
	return out, j.advance(ctx, head)
}

// isAllInherited reports whether a build has nothing that an earlier one lacks.
func isAllInherited(build, earlier *manifest.Build) bool {
	return len(build.Shots) == len(earlier.Shots) &&
		!slices.ContainsFunc(build.Shots, func(s manifest.Shot) bool { return s.Status == manifest.Captured || s.Status == manifest.Failed })
}

// advance moves the branch's latest pointer, but never back to an earlier commit.
func (j *Job) advance(ctx context.Context, head *manifest.Build) error {
	repo := j.Capture.Repo
	name := manifest.PointerName{Kind: manifest.Latest, Project: head.Project, Branch: head.Branch}
	return store.RetryConflicts(ctx, func() error {
		pointer, err := repo.Pointer(ctx, name)
		if errors.Is(err, fs.ErrNotExist) {
			return repo.MovePointer(ctx, name, "", head.ID)
		}
		if err != nil || pointer.Build == head.ID {
			return err
		}
		latest, err := repo.Build(ctx, pointer.Build)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		if err == nil && !j.follows(ctx, head, latest.Commit) {
			j.Say("A later commit of %s has been built, and stays the latest", head.Branch)
			return nil
		}
		return repo.MovePointer(ctx, name, pointer.Build, head.ID)
	})
}

// follows reports whether a build's commit comes after another, or has replaced it by a forced push.
func (j *Job) follows(ctx context.Context, head *manifest.Build, commit string) bool {
	if commit == head.Commit || slices.Contains(head.Parents, commit) {
		return true
	}
	history := j.history()
	history.Stale = true
	if slices.Contains(history.Ancestors(ctx, head.Branch, head.Commit, func(commits []string) bool { return slices.Contains(commits, commit) }), commit) {
		return true
	}
	// A commit that the checkout knows, and that has this one behind it, is plainly later.
	later := slices.Contains(history.Ancestors(ctx, head.Branch, commit, func([]string) bool { return true }), head.Commit)
	return !later && history.IsTip(ctx, head.Branch, head.Commit)
}
