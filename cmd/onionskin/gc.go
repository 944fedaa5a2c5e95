package main

import (
	"github.com/spf13/cobra"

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
purges. Until then, a run with higher limits restores it. Captures can go on meanwhile.`,
		Example: `  onionskin gc --dry-run
  onionskin gc --store s3://shots/ui --repo acme/web --keep-builds 20 --keep-days 14`,
		Args: takes(0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			c, err := a.openCatalog(cmd.Context())
			if err != nil {
				return err
			}
			options.Repo, options.Project = a.config.Repo, a.config.Project
			report, err := retention.Collect(cmd.Context(), c, options)
			if err != nil {
				return err
			}
			return a.conclude(report, report.String(), true, false)
		},
	}
	options.AddFlags(cmd.Flags())
	return cmd
}
