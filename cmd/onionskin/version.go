package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/onionskin/onionskin/backend/manifest"
)

// version is set by the linker in a release.
var version = "0.1.0-dev"

// tool is how builds and results name the program that wrote them.
func tool() string { return "onionskin@" + version }

func init() { commands = append(commands, newVersion) }

func newVersion(a *app) *cobra.Command {
	return &cobra.Command{
		Use:     "version",
		Short:   "Print the version of the program and of the stored format",
		Example: "  onionskin version --json",
		Args:    takes(0),
		RunE: func(*cobra.Command, []string) error {
			if a.json {
				return printJSON(map[string]any{"version": version, "format": manifest.Format})
			}
			fmt.Printf("onionskin %s (store format %d)\n", version, manifest.Format)
			return nil
		},
	}
}
