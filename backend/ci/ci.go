// Package ci is the workflow of a CI run: build the source, record the default branch's baseline,
// and review any other branch against the right one.
package ci

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"runtime"
	"time"

	"github.com/onionskin/onionskin/backend/capture"
	"github.com/onionskin/onionskin/backend/catalog"
	"github.com/onionskin/onionskin/backend/config"
	"github.com/onionskin/onionskin/backend/git"
	"github.com/onionskin/onionskin/backend/manifest"
	"github.com/onionskin/onionskin/backend/source"
)

// Job is one run, in the project's folder.
type Job struct {
	Context  Context
	Checkout git.Context
	Config   config.CI
	Catalog  *catalog.Catalog
	// Capture lacks only its source.
	Capture capture.Request
	// Folder is the project's. Source, if set, is built already, and Kind overrides its detection.
	Folder, Source string
	Kind           source.Kind
	// Log gets the build command's output, and Say each step and its reason.
	Log io.Writer
	Say func(format string, args ...any)

	// builtAt is when this job started the build command.
	builtAt time.Time
}

// Start fills in what the checkout and the service know between them.
func (j *Job) Start(ctx context.Context) error {
	if j.Checkout.Commit == "" {
		return errors.New("ci needs a git checkout with a commit: elsewhere, use onionskin check")
	}
	info, c := &j.Capture.Info, &j.Context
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
	return nil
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

// Output is where the source is, once it is built.
func (j *Job) Output() string {
	return cmp.Or(j.Source, filepath.Join(j.Folder, j.Config.OutputDir))
}

// Build runs the build command, unless the source was given.
func (j *Job) Build(ctx context.Context) error {
	if j.Source != "" {
		return nil
	}
	withdraw := j.announce(ctx)
	j.builtAt = time.Now()
	err := j.runBuildCommand(ctx, j.Folder, nil)
	if err != nil {
		withdraw()
	}
	return err
}

func (j *Job) runBuildCommand(ctx context.Context, folder string, env []string) error {
	j.Say("Building: %s", j.Config.BuildCommand)
	cmd := exec.CommandContext(ctx, "sh", "-c", j.Config.BuildCommand)
	if runtime.GOOS == "windows" {
		cmd = exec.CommandContext(ctx, "cmd", "/C", j.Config.BuildCommand)
	}
	cmd.Env = env
	cmd.Dir, cmd.Stdout, cmd.Stderr, cmd.WaitDelay = folder, j.Log, j.Log, time.Second
	if err := cmd.Run(); err != nil {
		return fmt.Errorf("the build command %q failed: %w: set buildCommand, or give a built folder with --source", j.Config.BuildCommand, err)
	}
	return nil
}

// announce lets runs that need this commit as their base wait for it. Failing to is harmless.
func (j *Job) announce(ctx context.Context) (withdraw func()) {
	repo, info := j.Capture.Repo, j.Capture.Info
	if !j.Capture.Keep || !j.IsBaseline() && !j.IsReview() || repo.Announce(ctx, info.Project, info.Commit) != nil {
		return func() {}
	}
	return func() { _ = repo.Withdraw(context.WithoutCancel(ctx), info.Project, info.Commit) }
}

// open returns the run's request for the source at a location. The caller closes the source.
func (j *Job) open(ctx context.Context, location string) (request capture.Request, err error) {
	request = j.Capture
	request.Source, err = source.Open(ctx, location, capture.SourceOptions(request.Settings, j.Kind))
	if err == nil && location == j.Output() {
		j.doubtOutput(ctx, request.Source)
	}
	return request, err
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
