package main

import (
	"github.com/spf13/cobra"

	"github.com/onionskin/onionskin/backend/report"
	"github.com/onionskin/onionskin/backend/review"
)

func init() { commands = append(commands, newDiff) }

func newDiff(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "diff A B",
		Short: "Compare two PNG files, or two folders of them",
		Long: `Compare two PNG files, or the PNGs below two folders, paired by path. Either file may be
/dev/null, which is how git difftool gives one that was added or deleted.

Rules come from the flags, then the configuration. By default the threshold is 0.01, anti-aliasing
does not count, and 2 pixels may change.

Exits with 0 if nothing differs, 1 if something does, and 2 if an image could not be read.`,
		Example: `  onionskin diff before.png after.png --align --output diff.png
  onionskin diff expected/ actual/ --threshold 0.1 --ignore 0,0,200,40 --json`,
		Args: takes(2),
	}
	var differ review.Differ
	rules := addRuleFlags(cmd)
	cmd.Flags().BoolVar(&differ.Align, "align", false, "find inserted and removed rows, and compare the rest with where it moved to")
	cmd.Flags().StringVarP(&differ.Output, "output", "o", "", "write a diff image to this `path`; for folders, one for each changed image below it")
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		if differ.Rules, err = rules.apply(a.config.Rules); err != nil {
			return err
		}
		folders, err := review.AreFolders(args[0], args[1])
		if err != nil {
			return err
		}
		if folders {
			c, err := differ.Folders(cmd.Context(), args[0], args[1])
			if err != nil {
				return err
			}
			return a.conclude(c, report.Comparison(c), c.Complete(), c.Differs())
		}
		diff, err := differ.Files(args[0], args[1])
		if err != nil {
			return err
		}
		return a.conclude(diff, report.Diff(diff), true, diff.Changed)
	}
	return cmd
}
