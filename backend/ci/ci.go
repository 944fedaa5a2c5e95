// Package ci is the workflow of a CI run: build the source, record the default branch's baseline,
// review any other branch against the right one, and report to its pull request.
package ci

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/onionskin/onionskin/backend/capture"
	"github.com/onionskin/onionskin/backend/catalog"
	"github.com/onionskin/onionskin/backend/config"
	"github.com/onionskin/onionskin/backend/forge"
	"github.com/onionskin/onionskin/backend/git"
	"github.com/onionskin/onionskin/backend/hosting"
	"github.com/onionskin/onionskin/backend/manifest"
	"github.com/onionskin/onionskin/backend/remote"
	"github.com/onionskin/onionskin/backend/scratch"
	"github.com/onionskin/onionskin/backend/shard"
	"github.com/onionskin/onionskin/backend/source"
)

// Job is one run, in the project's folder.
type Job struct {
	Context  Context
	Checkout git.Context
	Config   config.CI
	Store    Store
	// Server, if set, takes the shots in place of a browser here.
	Server *remote.Client
	// Shard is zero for a run that shoots everything.
	Shard shard.Spec
	// Capture lacks only its source.
	Capture capture.Request
	// Folder is the project's. Source, if set, is built already, and Kind overrides its detection.
	Folder, Source string
	Kind           source.Kind
	// Log gets the build command's output, and Say each step and its reason.
	Log io.Writer
	Say func(format string, args ...any)

	access forge.Access
	// github and host are nil where there is nothing to report or publish to.
	github *forge.Repo
	host   *hosting.Host
	// builtAt is when this job started the build command, and fetched the folder of what another job built.
	builtAt time.Time
	fetched *scratch.Folder
}

// Start fills in what the checkout and the service know between them.
func (j *Job) Start(ctx context.Context) (err error) {
	if err := j.Config.Validate(); err != nil {
		return err
	}
	if j.Checkout.Commit == "" {
		return errors.New("ci needs a git checkout with a commit: elsewhere, use onionskin check")
	}
	info, c := &j.Capture.Info, &j.Context
	if c.Target == info.Commit {
		return errors.New("this is a checkout of the base branch, as pull_request_target makes: use the pull_request event")
	}
	info.DefaultBranch = cmp.Or(info.DefaultBranch, c.DefaultBranch, j.Checkout.DefaultBranch)
	if info.DefaultBranch == "" {
		info.DefaultBranch = j.history().RemoteDefault(ctx)
	}
	if info.DefaultBranch == "" {
		return errors.New("cannot tell the default branch: set defaultBranch in " + config.FileName)
	}
	info.Branch = cmp.Or(info.Branch, c.Branch, j.Checkout.Branch)
	if info.Branch == "" && j.history().IsTip(ctx, info.DefaultBranch, info.Commit) {
		info.Branch = info.DefaultBranch
	}
	c.ID, c.BaseBranch = cmp.Or(c.ID, catalog.NewID(time.Now())), cmp.Or(c.BaseBranch, info.DefaultBranch)
	if len(info.Parents) != 2 || c.Head != "" && c.Head != info.Parents[1] {
		c.Head = info.Commit
	}
	info.Run, info.Fork, info.Tree = &c.Run, c.Fork, j.history().Tree(ctx, info.Commit)
	j.Capture.Keep, j.Capture.AlsoRecent = !info.Fork && !info.Dirty, true
	j.Capture.Deadline = j.Capture.Settings.Deadline()

	j.access = forge.AccessFrom(os.Getenv)
	say := j.Say
	j.Say = func(format string, args ...any) { say("%s", j.access.Redact(fmt.Sprintf(format, args...))) }
	j.connect(ctx)
	j.Capture.Settings.Full = j.Capture.Settings.Full || j.label(j.Config.FullReviewLabels) != ""
	if j.Server != nil {
		if j.Config.ViewerURL = cmp.Or(j.Config.ViewerURL, j.Server.URL+"/"); j.Shard.Count > 1 {
			return errors.New("--shard needs a browser here, and not --server: a server divides a build by itself")
		}
	}
	if j.Store.Unshared {
		j.Config.ViewerURL, j.Config.PublicURL = "", ""
	} else if j.Capture.Keep {
		j.host, err = hosting.Open(ctx, j.Config.Hosting, j.Store.Location, j.Config.ViewerURL)
	}
	return err
}

func (j *Job) history() git.History {
	return git.History{Dir: j.Checkout.Root, Stale: j.Context.Provider != PlainGit}
}

// IsBaseline reports whether the run is for a commit of the default branch.
func (j *Job) IsBaseline() bool {
	return j.Context.Pull == 0 && !j.Context.Tag && j.Capture.Info.Branch == j.Capture.Info.DefaultBranch
}

// IsReview reports whether the run is for a pull request or, with plain git, for any other branch.
func (j *Job) IsReview() bool {
	return j.Context.Pull > 0 || j.Context.Provider == PlainGit && !j.IsBaseline()
}

func (j *Job) project() string { return j.Capture.Info.Project }

// announce lets runs that need this commit as their base wait for it. Failing to is harmless.
func (j *Job) announce(ctx context.Context) {
	if j.Capture.Keep && (j.IsBaseline() || j.IsReview()) {
		_ = j.Capture.Repo.Announce(ctx, j.project(), j.Capture.Info.Commit)
	}
}

func (j *Job) withdraw(ctx context.Context) {
	if j.Capture.Keep {
		_ = j.Capture.Repo.Withdraw(context.WithoutCancel(ctx), j.project(), j.Capture.Info.Commit)
	}
}

// whileAnnounced announces the commit's build, and returns what ends that. A shard that leaves the
// build to another leaves the announcement too.
func (j *Job) whileAnnounced(ctx context.Context) func(*error) {
	j.announce(ctx)
	return func(err *error) {
		if _, waits := errors.AsType[waiting](*err); !waits {
			j.withdraw(ctx)
		}
	}
}

// take is capture.Shoot, here or on the server.
func (j *Job) take(ctx context.Context, request capture.Request) (*manifest.Build, error) {
	if j.Server != nil {
		return j.Server.Shoot(ctx, request, j.Context.Head)
	}
	return capture.Shoot(ctx, request)
}

// shoot returns the commit's whole build. To all shards but the last it returns the error waiting.
func (j *Job) shoot(ctx context.Context, request capture.Request) (*manifest.Build, error) {
	if j.Shard.Count <= 1 || j.Store.Unshared {
		return j.take(ctx, request)
	}
	outcome, err := shard.Shoot(ctx, request, j.Shard)
	if err != nil {
		return nil, err
	}
	if outcome.Build == nil {
		return nil, waiting{outcome.Waiting}
	}
	return outcome.Build, nil
}

// store writes a manifest. Only a published viewer needs the index, so that is best effort.
func (j *Job) store(ctx context.Context, build *manifest.Build) error {
	if err := j.Capture.Repo.PutBuild(ctx, build); err != nil {
		return err
	}
	if err := j.Capture.Repo.Refresh(ctx); err != nil {
		j.Say("The build is stored, but the index was not refreshed: %v", err)
	}
	return nil
}

// derive marks a build as made from others, and not yet stored.
func derive(info *manifest.BuildInfo, reason string, from ...string) {
	info.ID, info.CreatedAt, info.Label = "", time.Time{}, ""
	info.Derived = &manifest.Derivation{Reason: reason, From: append([]string{}, from...)}
}
