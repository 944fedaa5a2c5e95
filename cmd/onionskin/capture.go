package main

import (
	"cmp"
	"context"
	"os"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/onionskin/onionskin/backend/capture"
	"github.com/onionskin/onionskin/backend/catalog"
	"github.com/onionskin/onionskin/backend/config"
	"github.com/onionskin/onionskin/backend/git"
	"github.com/onionskin/onionskin/backend/manifest"
	"github.com/onionskin/onionskin/backend/progress"
	"github.com/onionskin/onionskin/backend/report"
	"github.com/onionskin/onionskin/backend/source"
)

func init() { commands = append(commands, newCapture) }

func newCapture(a *app) *cobra.Command {
	var flags captureFlags
	cmd := &cobra.Command{
		Use:   "capture SOURCE",
		Short: "Screenshot a Storybook or a site, and store the build",
		Example: `  onionskin capture storybook-static --label before
  onionskin capture dist --viewport 375x667 --viewport 1280x720 --store s3://shots/web`,
		Args: takes(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			start := time.Now()
			repo, build, err := a.capture(cmd.Context(), args[0], &flags)
			if err != nil {
				return err
			}
			if a.json {
				err = printJSON(report.CaptureJSON(build, repo.BlobKey))
			} else {
				report.Capture(os.Stdout, build, time.Since(start))
			}
			if err == nil && build.Counts.Failed > 0 {
				return errIncomplete
			}
			return err
		},
	}
	flags.add(cmd.Flags(), &a.config.Capture)
	return cmd
}

// captureFlags are those of every command that captures.
type captureFlags struct {
	label, branch string
	viewports     []string
}

func (f *captureFlags) add(flags *pflag.FlagSet, c *config.Capture) {
	flags.StringVar(&f.label, "label", "", "a name by which to refer to the build")
	flags.StringVar(&f.branch, "branch", "", "the branch to record (default: the one checked out)")
	flags.StringSliceVar(&f.viewports, "viewport", nil, "`WxH` to shoot at; repeatable (default 1280x720)")
	flags.StringArrayVar(&c.Only, "only", nil, "shoot only the subjects that match this `glob`; repeatable")
	flags.IntVar(&c.Workers, "workers", 0, "tabs to shoot in at once (default: 1.5 a core)")
	flags.BoolVar(&c.Offline, "offline", false, "let no request leave the source")
	flags.StringVar(&c.Browser, "browser", "", "the browser's path (default: find one)")
	flags.Float64Var(&c.Timeout, "timeout", c.Timeout, "`seconds` that one shot may take")
}

func (f *captureFlags) settings(c config.Capture) (config.Capture, error) {
	if len(f.viewports) > 0 {
		c.Viewports = nil
	}
	for _, text := range f.viewports {
		viewport, err := config.ParseViewport(text)
		if err != nil {
			return c, err
		}
		c.Viewports = append(c.Viewports, viewport)
	}
	return c, nil
}

func (a *app) capture(ctx context.Context, location string, flags *captureFlags) (*catalog.Repo, *manifest.Build, error) {
	settings, err := flags.settings(a.config.Capture)
	if err != nil {
		return nil, nil, err
	}
	src, err := source.Open(location)
	if err != nil {
		return nil, nil, err
	}
	defer src.Close()
	checkout, err := git.Describe(ctx, ".")
	if err != nil {
		return nil, nil, err
	}
	store, err := a.openCatalog(ctx)
	if err != nil {
		return nil, nil, err
	}
	repo := store.Repo(cmp.Or(a.config.Repo, checkout.Repo))

	meter := progress.New(os.Stderr, "capturing")
	build, err := capture.Run(ctx, capture.Request{
		Source: src, Settings: settings, Rules: a.config.Rules, Repo: repo, Progress: meter.Set,
		Info: manifest.BuildInfo{
			Project: a.config.Project, Label: flags.label, Tool: tool(),
			Commit: checkout.Commit, Parents: checkout.Parents, Subject: checkout.Subject, Author: checkout.Author,
			CommitURL: checkout.CommitURL, Dirty: checkout.Dirty,
			Branch: cmp.Or(flags.branch, checkout.Branch), DefaultBranch: cmp.Or(a.config.DefaultBranch, checkout.DefaultBranch),
		},
	})
	meter.Close()
	if err != nil {
		return nil, nil, err
	}
	if err := repo.Refresh(ctx); err != nil {
		warn("the build is stored, but the index was not refreshed: %v", err)
	}
	return repo, build, nil
}
