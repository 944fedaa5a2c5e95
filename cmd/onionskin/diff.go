package main

import (
	"github.com/spf13/cobra"

	"github.com/onionskin/onionskin/backend/report"
	"github.com/onionskin/onionskin/backend/review"
)

func init() { commands = append(commands, newDiff) }

func newDiff(a *app) *cobra.Command {
	rules := &a.config.Rules
	cmd := &cobra.Command{
		Use:   "diff A B",
		Short: "Compare two PNG files, or two folders of them",
		Long: `Compare two PNG files, or the PNGs below two folders, paired by path.

Exits with 0 if nothing differs, 1 if something does, and 2 if an image could not be read.`,
		Example: `  onionskin diff before.png after.png
  onionskin diff expected/ actual/ --threshold 0.1 --json`,
		Args: takes(2),
		RunE: func(cmd *cobra.Command, args []string) error {
			folders, err := review.AreFolders(args[0], args[1])
			if err != nil {
				return err
			}
			if folders {
				c, err := review.Folders(cmd.Context(), args[0], args[1], *rules)
				if err != nil {
					return err
				}
				return a.conclude(c, report.Comparison(c), c.Complete(), c.Differs())
			}
			diff, err := review.Files(args[0], args[1], *rules)
			if err != nil {
				return err
			}
			return a.conclude(diff, report.Diff(diff), true, diff.Changed)
		},
	}
	flags := cmd.Flags()
	flags.Float64Var(&rules.Threshold, "threshold", rules.Threshold, "how far a pixel's colour may move, from 0 to 1")
	flags.Float64Var(&rules.MaxChanged, "max-changed", rules.MaxChanged, "how many pixels may change: a count or, below 1, a fraction")
	flags.BoolVar(&rules.IncludeAntiAliasing, "include-anti-aliasing", false, "count the pixels that look like anti-aliasing too")
	return cmd
}
