package main

import (
	"time"

	"github.com/spf13/cobra"

	"github.com/onionskin/onionskin/backend/report"
)

func init() { commands = append(commands, newBuilds) }

func newBuilds(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "builds",
		Short: "List a repo's builds, newest first",
		Long: `List a repo's builds, newest first: those of every project, unless one is named.

A dirty or filtered build does not stand for its branch or commit, so name it by its id or label.`,
		Example: `  onionskin builds
  onionskin builds --store s3://shots/ui --repo acme/web --json`,
		Args: takes(0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			scope, err := a.openScope(cmd.Context())
			if err != nil {
				return err
			}
			listing, err := scope.Catalog.Repo(scope.Repo).List(cmd.Context(), scope.Project)
			if err != nil {
				return err
			}
			for _, object := range listing.Unreadable {
				warn("%s could not be read: %s", object.Key, object.Error)
			}
			return a.conclude(listing, report.Builds(listing.Builds, time.Now()), len(listing.Unreadable) == 0, false)
		},
	}
}
