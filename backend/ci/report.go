package ci

import (
	"context"
	"fmt"

	"github.com/onionskin/onionskin/backend/comment"
	"github.com/onionskin/onionskin/backend/forge"
	"github.com/onionskin/onionskin/backend/gate"
	"github.com/onionskin/onionskin/backend/thumbnail"
)

// report tells GitHub and the service of a result. That is stored already, so a failure here is
// only a warning, and no report waits on another's success.
func (j *Job) report(ctx context.Context, r *Review) {
	in := j.commentInput()
	in.Comparison, in.BaseReason, in.Fallback, in.Flaky, in.Owners = r.Comparison, r.BaseReason, r.Fallback, r.Flaky, r.owners
	in.ViewerURL, in.Fingerprint = gate.ViewerLink(&r.stored.ResultInfo, j.Config.ViewerURL, ""), gate.Fingerprint(&r.stored.ResultInfo)
	r.ViewerURL = in.ViewerURL
	var err error
	if j.Config.PublicURL != "" && j.Context.Provider != PlainGit {
		if in.Thumbnails, err = thumbnail.Publish(ctx, j.Store.Catalog, r.Comparison, r.Result, j.Config.PublicURL); err != nil {
			j.Say("Warning: some thumbnails are missing: %v", err)
		}
	}
	if j.github != nil && r.stored.Gate != nil {
		if r.Status, err = gate.Post(ctx, j.Capture.Repo, j.github, r.stored); err != nil {
			j.Say("Warning: %v", err)
		}
	}
	style := "success"
	if !r.Complete() {
		style = "error"
	} else if r.Differs() {
		style = "warning"
	}
	r.CommentURL = j.tell(ctx, in, style)
	j.leaveArtifacts(ctx, r)
}

// reportFailure says that nothing was compared, so that an earlier commit's comment does not stand for this one.
func (j *Job) reportFailure(ctx context.Context, cause error) {
	j.post(ctx, gate.Failed(j.project(), j.Context.JobURL))
	in := j.commentInput()
	in.Failure = cause.Error()
	j.tell(ctx, in, "error")
}

func (j *Job) commentInput() comment.Input {
	in := comment.Input{
		Options: j.Config.Comment, Project: j.project(), Commit: j.Context.Head, RunURL: j.Context.JobURL,
		StorybookURL: j.Capture.Info.LiveURL, ListOwners: j.Config.Codeowners, Unshared: j.Store.Unshared,
	}
	if len(j.Config.FullReviewLabels) > 0 {
		in.FullLabel = j.Config.FullReviewLabels[0]
	}
	return in
}

// tell puts one text on the pull request and on the run's own page. It returns the comment's address.
func (j *Job) tell(ctx context.Context, in comment.Input, style string) (address string) {
	text := comment.Render(in)
	if j.github != nil && j.Context.Pull > 0 {
		var err error
		address, err = j.github.Upsert(ctx, forge.Comment{
			Pull: j.Context.Pull, Marker: comment.Marker(in.Options, in.Project), Commit: in.Commit, CommitOf: comment.CommitOf,
			Write: func(previous string) string {
				in.Previous = previous
				return comment.Render(in)
			},
		})
		switch {
		case err != nil:
			j.Say("Warning: %v", err)
		case address == "":
			j.Say("The pull request has a newer commit, so its comment is left as it is")
		default:
			text += fmt.Sprintf("\n\n[The comment on the pull request](<%s>)\n", address)
		}
	}
	j.show(ctx, "review", style, text)
	return address
}

// post gives the pull request's own newest commit a status.
func (j *Job) post(ctx context.Context, status forge.Status) {
	if j.github == nil {
		return
	}
	if err := j.github.Post(ctx, j.Context.Head, status); err != nil {
		j.Say("Warning: %v", err)
	}
}
