package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/onionskin/onionskin/backend/manifest"
	"github.com/onionskin/onionskin/backend/version"
)

// tool is how builds and results name the program that wrote them.
func tool() string { return "onionskin@" + version.String() }

func init() { commands = append(commands, newVersion) }

func newVersion(a *app) *cobra.Command {
	return &cobra.Command{
		Use:     "version",
		Short:   "Print the version of the program and of the stored format",
		Example: "  onionskin version --json",
		Args:    takes(0),
		RunE: func(*cobra.Command, []string) error {
			if a.json {
				return printJSON(map[string]any{"version": version.String(), "format": manifest.Format})
			}
			fmt.Printf("onionskin %s (store format %d)\n", version.String(), manifest.Format)
			return nil
		},
	}
}
