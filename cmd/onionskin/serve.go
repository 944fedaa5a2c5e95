package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/onionskin/onionskin/backend/api"
	"github.com/onionskin/onionskin/backend/browser"
	"github.com/onionskin/onionskin/backend/catalog"
	"github.com/onionskin/onionskin/backend/database"
	"github.com/onionskin/onionskin/backend/forge"
	"github.com/onionskin/onionskin/backend/manifest"
	"github.com/onionskin/onionskin/backend/render"
	"github.com/onionskin/onionskin/backend/server"
	"github.com/onionskin/onionskin/backend/shard"
	"github.com/onionskin/onionskin/backend/store/s3"
	"github.com/onionskin/onionskin/viewer"
)

func init() { commands = append(commands, newServe) }

func newServe(a *app) *cobra.Command {
	options := server.Options{Viewer: serverViewer}
	var targets []string
	var captures, verbose bool
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Run a capture server, with the viewer",
		Long: `Runs a server that captures what onionskin upload sends it, hosts it, and serves the viewer. Alone it
needs only a folder. Instances that share a Postgres and a bucket share the work.

The first start prints an admin token, unless ONIONSKIN_TOKEN sets one.`,
		Example: `  onionskin serve
  onionskin serve --addr :8080 --url https://shots.example.com --store s3://shots/ui --database postgres://db/onionskin`,
		Args: takes(0),
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			if captures {
				if options.Targets, err = parseTargets(targets, a.config.Browser); err != nil {
					return err
				}
			}
			if options.Database, err = a.databaseBeside(options.Database); err != nil {
				return err
			}
			cat, err := catalog.Open(cmd.Context(), a.location())
			if err != nil {
				return err
			}
			level := map[bool]slog.Level{true: slog.LevelDebug}[verbose]
			options.Log = slog.New(slog.NewJSONHandler(os.Stderr, &slog.HandlerOptions{Level: level}))
			slog.SetDefault(options.Log)
			options.AdminToken, options.GitHub, options.Tool = strings.TrimSpace(os.Getenv(api.TokenVariable)), forge.AccessFrom(os.Getenv), tool()
			return server.Run(cmd.Context(), cat, options, func(at server.Started) {
				text := at.URL + "\n"
				if at.AdminToken != "" {
					text += fmt.Sprintf("\nThe admin token is shown only this once:\n\n  export %s=%s\n\nSign in: %s\n", api.TokenVariable, at.AdminToken, at.SignInURL)
				}
				_ = a.conclude(at, text, true, false)
			})
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&options.Addr, "addr", "127.0.0.1:7480", "the address to listen on; port 0 is any free one")
	flags.StringVar(&options.URL, "url", "", "the address at which people reach the server (default: the one in each request)")
	flags.StringVar(&options.StoriesURL, "stories-url", "", "where builds are hosted, like https://*.stories.example.com (default: *.localhost, on loopback)")
	flags.StringVar(&options.Database, "database", "", "a SQLite file, or postgres://… (default: in the store's folder, or in .onionskin)")
	flags.BoolVar(&captures, "capture", true, "with false, only host what is uploaded")
	flags.StringVar(&a.config.Browser, "browser", "", "the program of the target chromium (default: find one)")
	flags.StringSliceVar(&targets, "target", nil, "offer another browser of that family, as `name=program`; repeatable")
	flags.StringSliceVar(&options.Allow, "allow", nil, "a private `host`, address or range that pages may reach; repeatable")
	flags.IntVar(&options.Slots, "concurrency", 1, "captures to run at once; each uses every core")
	flags.IntVar(&options.Tabs, "workers", 0, "tabs that each capture shoots in (default: 1.5 a core)")
	flags.IntVar(&options.ShardSize, "shard-size", shard.DefaultSize, "shots in a shard; a build of more than twice as many is split")
	flags.DurationVar(&options.Lease, "lease", 5*time.Minute, "how long an attempt may go without progress")
	flags.BoolVar(&verbose, "verbose", false, "log every request")
	return cmd
}

func serverViewer(c *catalog.Catalog, reviewer string, github func(context.Context, string) forge.Access) http.Handler {
	return viewer.HandlerFor(c, viewer.Server, viewer.Reviewer{Name: func(context.Context) string { return reviewer }, GitHub: github})
}

func parseTargets(specs []string, chromium string) ([]*render.Target, error) {
	var targets []*render.Target
	for _, spec := range append([]string{render.DefaultTarget + "=" + chromium}, specs...) {
		name, program, found := strings.Cut(spec, "=")
		switch {
		case !found || name == "" || strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789-") != "":
			return nil, fmt.Errorf("--target needs name=program, with a name of a-z, 0-9 and -, not %q", spec)
		case slices.ContainsFunc(targets, func(t *render.Target) bool { return t.Name == name }):
			return nil, fmt.Errorf("there are two targets called %s: --browser names the program of %s", name, render.DefaultTarget)
		case browser.IsRemote(program):
			return nil, fmt.Errorf("the target %s must be a program: a remote browser cannot be kept from private addresses", name)
		}
		targets = append(targets, &render.Target{Name: name, Browser: render.Chromium(program)})
	}
	return targets, nil
}

// databaseBeside chooses a SQLite file if no database was named. It lies where nothing lists or serves it.
func (a *app) databaseBeside(named string) (string, error) {
	folder, inBucket := a.config.Store, strings.HasPrefix(a.config.Store, s3.Scheme)
	switch {
	case database.IsShared(named) && !inBucket:
		warn("instances that share a Postgres must share their store too, and %s is a folder", folder)
	case named == "" && inBucket:
		folder = filepath.Join(a.home, ".onionskin")
	case named == "" && folder == "":
		return "", errors.New("--store is empty")
	}
	if named != "" {
		return named, nil
	}
	return filepath.Join(folder, manifest.ServerFolder, "server.db"), nil
}
