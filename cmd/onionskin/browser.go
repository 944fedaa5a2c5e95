package main

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/onionskin/onionskin/backend/browser"
	"github.com/onionskin/onionskin/backend/progress"
)

func init() { commands = append(commands, newBrowser) }

func newBrowser(a *app) *cobra.Command {
	var mirror string
	install := &cobra.Command{
		Use:     "install",
		Short:   "Download the pinned headless shell, which capture then prefers",
		Example: "  onionskin browser install",
		Args:    takes(0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			release, err := browser.Pinned()
			if err != nil {
				return err
			}
			meter := progress.New(os.Stderr, "megabytes")
			program, err := release.Install(cmd.Context(), mirror, meter.Set)
			meter.Close()
			if err != nil {
				return err
			}
			if a.json {
				return printJSON(map[string]string{"version": release.Version, "path": program})
			}
			fmt.Printf("The headless shell %s is at %s\n", release.Version, program)
			return nil
		},
	}
	install.Flags().StringVar(&mirror, "mirror", browser.DefaultMirror, "`URL` of a copy of Chrome for Testing's downloads")
	cmd := &cobra.Command{
		Use: "browser", Short: "Set up the browser", Example: install.Example,
		// Without these, a misspelt subcommand would print the help and succeed.
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(install)
	return cmd
}
