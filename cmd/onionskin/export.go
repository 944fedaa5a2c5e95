package main

import (
	"github.com/spf13/cobra"

	"github.com/onionskin/onionskin/backend/export"
	"github.com/onionskin/onionskin/backend/report"
)

func init() { commands = append(commands, newExport) }

func newExport(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "export REF DIR",
		Short: "Write a build's PNGs to a folder",
		Long: `Write a build's PNGs to a folder, each named after its shot. No file is ever replaced.

Exits with 2 if a shot has no readable image, or another file has its name.`,
		Example: "  onionskin export main screenshots",
		Args:    takes(2),
		RunE: func(cmd *cobra.Command, args []string) error {
			ctx := cmd.Context()
			scope, err := a.openScope(ctx)
			if err != nil {
				return err
			}
			found, err := scope.Find(ctx, args[0])
			if err != nil {
				return err
			}
			summary, err := export.Build(ctx, scope.Catalog, found.Build, args[1])
			if err != nil {
				return err
			}
			return a.conclude(summary, report.Export(summary), summary.Failed == 0, false)
		},
	}
}
