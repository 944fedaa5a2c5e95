package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/onionskin/onionskin/backend/compare"
	"github.com/onionskin/onionskin/backend/report"
	"github.com/onionskin/onionskin/backend/review"
)

func init() { commands = append(commands, newCompare) }

func newCompare(a *app) *cobra.Command {
	var record bool
	cmd := &cobra.Command{
		Use:   "compare BASE HEAD",
		Short: "Compare two stored builds",
		Long: `Compare two stored builds, under the rules that HEAD was captured with.

Each is a build id, a label, a branch or a commit, optionally after "REPO@".
Exits with 0 if nothing differs, 1 if something does, and 2 if a shot could not be compared.`,
		Example: `  onionskin compare main my-branch
  onionskin compare acme/web@v1.2 3f9c2ab --record --json`,
		Args: takes(2),
		RunE: func(cmd *cobra.Command, args []string) error {
			ctx := cmd.Context()
			repo, err := a.repoName(ctx)
			if err != nil {
				return err
			}
			cat, err := a.openCatalog(ctx)
			if err != nil {
				return err
			}
			c, err := review.Refs(ctx, cat, repo, a.config.Project, args[0], args[1])
			if err != nil {
				return err
			}
			output := struct {
				*compare.Comparison
				Result string `json:"result,omitempty"`
			}{Comparison: c}
			text := report.Comparison(c)
			if record {
				result, err := review.Record(ctx, cat, c, tool(), warn)
				if err != nil {
					return err
				}
				output.Result = result.ID
				text += fmt.Sprintf("Recorded as %s\n", result.ID)
			}
			return a.conclude(output, text, c.Complete(), c.Differs())
		},
	}
	cmd.Flags().BoolVar(&record, "record", false, "store the result, so that the viewer lists it")
	return cmd
}
