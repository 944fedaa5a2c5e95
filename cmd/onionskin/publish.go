package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/onionskin/onionskin/backend/manifest"
	"github.com/onionskin/onionskin/viewer"
)

func init() { commands = append(commands, newPublish) }

func newPublish(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "publish",
		Short: "Write the static viewer into the store",
		Long: `Writes index.html and _viewer/ into the store, and brings its indexes up to date. Any static host,
or the bucket itself, can then serve it under any path. Who may read the store does not change.`,
		Example: "  onionskin publish --store s3://shots/ui",
		Args:    takes(0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			c, err := a.openCatalog(cmd.Context())
			if err != nil {
				return err
			}
			report, err := viewer.Publish(cmd.Context(), c)
			if err != nil {
				return err
			}
			for _, object := range report.Unreadable {
				warn("%s was left out of the index: %s", object.Key, object.Error)
			}
			if a.json {
				return printJSON(map[string]any{"store": c.Store().String(), "page": manifest.ViewerPageKey, "repos": report.Repos, "builds": report.Builds})
			}
			fmt.Printf("Published the viewer to %s. Serve the store over HTTP, and open its %s.\n", c.Store(), manifest.ViewerPageKey)
			return nil
		},
	}
}
