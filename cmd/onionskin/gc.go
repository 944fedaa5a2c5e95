package main

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/onionskin/onionskin/backend/catalog"
	"github.com/onionskin/onionskin/backend/hosting"
	"github.com/onionskin/onionskin/backend/manifest"
	"github.com/onionskin/onionskin/backend/retention"
)

func init() { commands = append(commands, newGC) }

func newGC(a *app) *cobra.Command {
	options := retention.Defaults()
	cmd := &cobra.Command{
		Use:   "gc",
		Short: "Remove old builds, results and images from the store",
		Long: `Remove old builds, results and images from every repo of the store, unless --repo or --project names one.

It keeps recent builds and results, the newest default-branch builds, labelled builds, baselines, approvals,
frozen resources, and all that these need. The rest goes to the trash, which a run at least a day later
purges. Until then, a run with higher limits restores it. Captures can go on meanwhile.

If hosting is configured, the old Storybooks that no remaining build names are removed too, at once.`,
		Example: `  onionskin gc --dry-run
  onionskin gc --store s3://shots/ui --repo acme/web --keep-builds 20 --keep-days 14`,
		Args: takes(0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			c, err := a.openCatalog(cmd.Context())
			if err != nil {
				return err
			}
			options.Repo, options.Project = a.config.Repo, a.config.Project
			host, err := hosting.Open(cmd.Context(), a.config.Hosting, a.location())
			if err != nil {
				return err
			}
			report, err := retention.Collect(cmd.Context(), c, options)
			for i := 0; host != nil && err == nil && i < len(report.Repos); i++ {
				err = unhost(cmd.Context(), host, c, &report.Repos[i], options)
			}
			if err != nil {
				return err
			}
			return a.conclude(report, report.String(), true, false)
		},
	}
	options.AddFlags(cmd.Flags())
	return cmd
}

// unhost removes the hosted Storybooks of a repo that was swept.
func unhost(ctx context.Context, host *hosting.Host, c *catalog.Catalog, repo *retention.RepoReport, options retention.Options) error {
	index, err := c.Repo(repo.Repo).Index(ctx)
	if err != nil {
		return err
	}
	// A dry run has left in place the builds that it would trash.
	trashed := map[string]bool{}
	for _, change := range repo.Changes {
		trashed[change.Key] = options.DryRun && change.Action == retention.Trash
	}
	repo.Unhosted, err = host.Prune(ctx, hosting.Pruning{
		Repo: repo.Repo, Project: options.Project, Before: time.Now().AddDate(0, 0, -options.Days), DryRun: options.DryRun,
		Builds: slices.DeleteFunc(index.Builds, func(b manifest.BuildInfo) bool { return trashed[manifest.BuildKey(repo.Dir, b.ID)] }),
	})
	if err != nil {
		return fmt.Errorf("the store was swept, but not the hosted Storybooks: %w", err)
	}
	return nil
}
