// Package gate keeps the commit status that holds a pull request until its changes are reviewed.
// The status follows from a stored result and its verdicts, so CI and a reviewer reach the same one.
package gate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/onionskin/onionskin/backend/catalog"
	"github.com/onionskin/onionskin/backend/compare"
	"github.com/onionskin/onionskin/backend/forge"
	"github.com/onionskin/onionskin/backend/manifest"
	"github.com/onionskin/onionskin/backend/report"
)

// Named gives each project a status of its own.
func Named(name, project string) string {
	if project == "" {
		return name
	}
	return name + " (" + project + ")"
}

// New is a project's review status.
func New(project string, state forge.State, description, url string) forge.Status {
	return forge.Status{Context: Named("UI Review", project), State: state, Description: description, URL: url}
}

// Failed is the status of a run that could not see everything.
func Failed(project, url string) forge.Status {
	return New(project, forge.Error, "Visual regression failed", url)
}

// Of is the status of a pull request's result, which must have a Gate.
func Of(result *manifest.Result, approvals []manifest.Approval) forge.Status {
	counts := result.Counts
	if counts.Failed > 0 || counts == (manifest.ResultCounts{Skipped: counts.Skipped}) {
		return Failed(result.Project, result.Gate.RunURL)
	}
	newest := manifest.Verdicts(approvals, manifest.PullScope(result.Pull.Number), result.Project)
	open, rejected := false, false
	for _, shot := range result.Shots {
		var verdict manifest.Verdict
		if approval := newest[shot.Change]; approval != nil {
			verdict = approval.Verdict
		}
		open = open || (&compare.Pair{Status: compare.Status(shot.Status), Verdict: verdict}).Differs()
		rejected = rejected || verdict == manifest.Rejected
	}
	state, description := forge.Success, describe(counts)
	switch {
	case rejected:
		state, description = forge.Failure, description+"; changes rejected"
	case open && result.Gate.Required:
		state = forge.Pending
	case !open && counts.Differences() > 0:
		description += "; approved"
	}
	return New(result.Project, state, description, cmp.Or(ViewerLink(&result.ResultInfo, result.Gate.ViewerURL, Fingerprint(&result.ResultInfo)), result.Gate.RunURL))
}

// Fingerprint is the result's, if there is something that must be reviewed.
func Fingerprint(result *manifest.ResultInfo) string {
	if result.Gate == nil || !result.Gate.Required || result.Counts.Differences()+result.Counts.Failed == 0 {
		return ""
	}
	return result.Fingerprint
}

// ViewerLink opens a result in the viewer at root. It is empty if root is.
func ViewerLink(result *manifest.ResultInfo, root, fingerprint string) string {
	if root == "" {
		return ""
	}
	return report.Link{Repo: result.Repo, Project: result.Project, Base: result.Base, Head: result.Head, Fingerprint: fingerprint}.At(root)
}

func describe(counts manifest.ResultCounts) string {
	var parts []string
	for i, n := range []int{counts.Added, counts.Changed, counts.Removed, counts.Renamed} {
		if n > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", n, []string{"added", "modified", "deleted", "renamed"}[i]))
		}
	}
	if parts == nil {
		return "No changes detected"
	}
	return strings.Join(parts, ", ")
}

// Follow brings the status of a build's pull request up to date with the verdicts. It returns nil
// if there is no status to keep, and forge.ErrNoToken if there is one but no token.
func Follow(ctx context.Context, repo *catalog.Repo, build *manifest.Build, access forge.Access) (*forge.Status, error) {
	if build.Run == nil || build.Run.Pull == 0 {
		return nil, nil
	}
	index, err := repo.Index(ctx)
	if err != nil {
		return nil, err
	}
	results := slices.DeleteFunc(index.Results, func(r manifest.ResultInfo) bool {
		return r.Gate == nil || r.Pull == nil || r.Pull.Number != build.Run.Pull || r.Project != build.Project
	})
	if len(results) == 0 {
		return nil, nil
	}
	github, err := access.Open(results[0].Gate.Repository)
	if err != nil {
		return nil, err
	}
	pull, err := github.Pull(ctx, build.Run.Pull)
	if err != nil {
		return nil, err
	}
	// The newest result may be that of an older commit, whose run was slow.
	i := slices.IndexFunc(results, func(r manifest.ResultInfo) bool { return r.Commit == pull.Head })
	if i < 0 {
		return nil, errors.New("the pull request's newest commit has no result yet")
	}
	result, err := repo.Result(ctx, results[i].ID)
	if err != nil {
		return nil, err
	}
	return Post(ctx, repo, github, result)
}

// Post gives a result's commit its status. Whoever posts last must have seen every verdict, so the
// verdicts are read again after each post.
func Post(ctx context.Context, repo *catalog.Repo, github *forge.Repo, result *manifest.Result) (*forge.Status, error) {
	// A commit takes only 1,000 statuses of one name, so an equal one is not repeated. Not knowing costs one more.
	posted, _ := github.Status(ctx, result.Commit, Failed(result.Project, "").Context)
	for {
		approvals, err := repo.Approvals(ctx)
		if err != nil {
			return nil, err
		}
		status := Of(result, approvals)
		if status == posted {
			return &status, nil
		}
		if err := github.Post(ctx, result.Commit, status); err != nil {
			return nil, err
		}
		posted = status
	}
}
