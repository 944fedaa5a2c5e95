package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/onionskin/onionskin/backend/baseline"
	"github.com/onionskin/onionskin/backend/catalog"
	"github.com/onionskin/onionskin/backend/report"
)

func init() { commands = append(commands, newCheck) }

func newCheck(a *app) *cobra.Command {
	var c checkCommand
	cmd := &cobra.Command{
		Use:   "check SOURCE",
		Short: "Capture, and compare with the approved baseline",
		Long: `Capture a source, and compare it with the shots that were last approved.

Exits with 0 if nothing differs, 1 if something does, and 2 if there is no baseline, a shot failed,
or the differences may be the environment's.`,
		Example: `  onionskin check storybook-static
  onionskin check dist --baseline-dir screenshots --junit out/junit.xml --report out/report.html`,
		Args: takes(1),
		RunE: func(cmd *cobra.Command, args []string) error { return c.run(a, cmd, args[0]) },
	}
	c.add(a, cmd.Flags())
	return cmd
}

// checkCommand is check, and upload --wait.
type checkCommand struct {
	flags captureFlags
	files report.Files
}

func (c *checkCommand) add(a *app, flags *pflag.FlagSet) {
	c.flags.add(flags, &a.config.Capture)
	c.flags.addBase(flags)
	addReportFlags(flags, &c.files)
	a.addBaselineFlag(flags)
	flags.StringArrayVar(&a.config.Components, "components", nil, "fail if a folder that matches this `glob` has no story; repeatable")
}

func (c *checkCommand) run(a *app, cmd *cobra.Command, location string) error {
	ctx := cmd.Context()
	cat, head, err := a.capture(ctx, location, &c.flags)
	if err != nil {
		return err
	}
	if c.flags.explain {
		fmt.Fprint(os.Stderr, report.Reasons(head, true))
	}
	loop, err := a.loop(cmd, cat, head.Repo, head.Branch)
	if err != nil {
		return err
	}
	uncovered, err := loop.Uncovered(a.config.Components, head)
	if err != nil {
		return err
	}
	check, err := loop.Check(ctx, head)
	if err != nil {
		return err
	}
	return a.concludeCheck(ctx, cmd, loop, check, uncovered, &c.files)
}

func (a *app) addBaselineFlag(flags *pflag.FlagSet) {
	flags.StringVar(&a.config.BaselineDir, "baseline-dir", "", "keep the baseline as PNGs in this `folder`, to commit")
}

func (a *app) loop(cmd *cobra.Command, cat *catalog.Catalog, repo, branch string) (*baseline.Loop, error) {
	home, err := filepath.Abs(a.home)
	loop := &baseline.Loop{Catalog: cat, Repo: cat.Repo(repo), Project: a.config.Project, Branch: branch, Checkout: home, Folder: a.config.BaselineDir}
	// The flag's path is from the working folder, and the loop's from the project's.
	if err == nil && loop.Folder != "" && cmd.Flags().Changed("baseline-dir") {
		var folder string
		if folder, err = filepath.Abs(loop.Folder); err == nil {
			relative, _ := filepath.Rel(home, folder)
			loop.Folder = cmp.Or(relative, folder)
		}
	}
	return loop, err
}

func (a *app) concludeCheck(ctx context.Context, cmd *cobra.Command, loop *baseline.Loop, check *baseline.Check, uncovered []string, files *report.Files) error {
	var problems []string
	text := ""
	for _, folder := range uncovered {
		problems = append(problems, fmt.Sprintf("The component folder %s has no story.", folder))
		text += report.Text(problems[len(problems)-1]) + "\n"
	}
	if check.Missing {
		problems = append(problems, "There is no baseline, so nothing was compared.")
	}
	if err := files.Write(ctx, loop.Catalog, check.Comparison, problems...); err != nil {
		return err
	}
	text += report.Check(check, loop.Folder != "", func(words ...string) string { return nextCommand(cmd, words) })
	output := struct {
		*baseline.Check
		Uncovered []string `json:"uncovered,omitempty"`
	}{check, uncovered}
	return a.conclude(output, text, check.Trustworthy() && len(uncovered) == 0, check.Differs())
}

// nextCommand repeats the flags that say where the builds are.
func nextCommand(cmd *cobra.Command, words []string) string {
	cmd.Flags().Visit(func(flag *pflag.Flag) {
		common := cmd.InheritedFlags().Lookup(flag.Name) != nil && flag.Name != "json"
		if common || flag.Name == "branch" && words[0] == "approve" {
			words = append(words, "--"+flag.Name+"="+flag.Value.String())
		}
	})
	// What npm runs is not on the user's own PATH.
	if os.Getenv("npm_execpath") != "" {
		return "npx onionskin " + report.Command(words...)
	}
	return "onionskin " + report.Command(words...)
}
