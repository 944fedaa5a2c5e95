package ci

import (
	"cmp"
	"context"
	"fmt"
	"os"

	"github.com/onionskin/onionskin/backend/forge"
	"github.com/onionskin/onionskin/backend/gate"
	"github.com/onionskin/onionskin/backend/hosting"
)

// publish hosts the built Storybook, and links to it. A fork's scripts are not hosted, and nor are
// files that their commit does not hold.
func (j *Job) publish(ctx context.Context) error {
	if j.host == nil || !j.Capture.Keep {
		return nil
	}
	request, err := j.open(ctx, j.built())
	if err != nil {
		return err
	}
	defer request.Source.Close()
	if !hosting.Accepts(request.Source) {
		return nil
	}
	info := &j.Capture.Info
	place := hosting.Place{Repo: request.Repo.Name(), Project: info.Project, Branch: info.Branch, Slug: os.Getenv("BRANCH_SLUG"), Commit: info.Commit}
	if j.Shard.Index > 1 {
		info.LiveURL = j.host.URL(place)
		return nil
	}
	place.MoveBranch = info.Branch != "" && j.isNewest(ctx)
	published, err := j.host.Publish(ctx, request.Source, place)
	if err != nil {
		j.postHosting(ctx, forge.Error, "Publishing failed", j.Context.JobURL)
		return fmt.Errorf("the Storybook was not published: %w", err)
	}
	info.LiveURL = published.CommitURL
	description := fmt.Sprintf("%d stories published", len(request.Source.Subjects))
	j.Say("%s at %s (%d files sent)", description, cmp.Or(published.BranchURL, published.CommitURL), published.Sent)
	j.postHosting(ctx, forge.Success, description, published.CommitURL)
	j.show(ctx, "storybook", "info", fmt.Sprintf("[%s](<%s>)\n", description, published.CommitURL))
	return nil
}

func (j *Job) postHosting(ctx context.Context, state forge.State, description, url string) {
	if name := j.Config.Hosting.Status; name != nil && *name != "" {
		j.post(ctx, forge.Status{Context: gate.Named(*name, j.project()), State: state, Description: description, URL: url})
	}
}

// isNewest reports whether the run's commit is still its branch's, unless that cannot be told.
func (j *Job) isNewest(ctx context.Context) bool {
	tip := j.history().RemoteTip(ctx, j.Capture.Info.Branch)
	return tip == "" || tip == j.Context.Head || j.Context.Provider == PlainGit
}
