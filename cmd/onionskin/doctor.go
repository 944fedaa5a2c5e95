package main

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/onionskin/onionskin/backend/api"
	"github.com/onionskin/onionskin/backend/doctor"
	"github.com/onionskin/onionskin/backend/plural"
	"github.com/onionskin/onionskin/backend/progress"
	"github.com/onionskin/onionskin/backend/remote"
	"github.com/onionskin/onionskin/backend/report"
	"github.com/onionskin/onionskin/backend/verify"
)

func init() { commands = append(commands, newDoctor) }

func newDoctor(a *app) *cobra.Command {
	var origin string
	var verifies bool
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Check the browser, the store and the checkout, and say what to mend",
		Long: `Checks the browser, its sandbox and its fonts, access to the store, conditional writes, CORS and git's
depth. Exits with 2 if a check fails; a warning does not count.

With --verify, it reads the whole store instead, and checks every hash.`,
		Example: `  onionskin doctor --store s3://shots/ui
  onionskin doctor --verify`,
		Args: takes(0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			if verifies {
				return a.verify(cmd)
			}
			patient := doctor.Patient{Config: a.config, Open: a.openCatalog, Server: a.server, Origin: origin}
			// The checks run at once, so this one has a connection of its own.
			patient.Instances = func(ctx context.Context) (all []api.Instance, err error) {
				client, err := remote.Open(ctx, a.server, os.Getenv(api.TokenVariable), say)
				if err == nil {
					err = client.Call(ctx, http.MethodGet, "instances", nil, &all)
				}
				return all, err
			}
			checks := doctor.Examine(cmd.Context(), patient)
			var text strings.Builder
			for _, check := range checks {
				lines := strings.Split(printable(strings.TrimSpace(check.Detail+"\n"+check.Remedy)), "\n")
				fmt.Fprintf(&text, "%-7s  %-18s  %s\n", check.Status, check.Name, strings.Join(lines, "\n"+strings.Repeat(" ", 29)))
			}
			return a.conclude(map[string]any{"checks": checks}, text.String(), doctor.Passed(checks), false)
		},
	}
	cmd.Flags().StringVar(&a.config.Browser, "browser", "", "the browser's path or CDP URL (default: find one)")
	cmd.Flags().StringVar(&origin, "origin", "", "check CORS for a viewer at this `URL` (default: viewerUrl, if it names a store)")
	cmd.Flags().BoolVar(&verifies, "verify", false, "check every hash in the store, or in the repo that --repo names")
	return cmd
}

func (a *app) verify(cmd *cobra.Command) error {
	const maxListed = 50
	found, err := a.verifyStore(cmd.Context(), cmd.Flags().Changed("repo"))
	if err != nil {
		return err
	}
	text := ""
	for _, problem := range found.Problems[:min(len(found.Problems), maxListed)] {
		text += report.Text(problem.Key+": "+problem.Error) + "\n"
	}
	if more := len(found.Problems) - maxListed; more > 0 {
		text += fmt.Sprintf("and %d more: --json lists them all\n", more)
	}
	text += fmt.Sprintf("Read %s and %s, %.1f MB. ", plural.Of(found.Builds, "build"), plural.Of(found.Blobs, "blob"), float64(found.Bytes)/1e6)
	if n := len(found.Problems); n == 0 {
		text += "Every hash is right, and nothing is missing.\n"
	} else {
		text += "Found " + plural.Of(n, "problem") + ".\nRestore those objects from a backup, or delete them and capture their builds again with --full.\n"
	}
	return a.conclude(found, text, len(found.Problems) == 0, false)
}

func (a *app) verifyStore(ctx context.Context, oneRepo bool) (verify.Report, error) {
	cat, err := a.openExisting(ctx)
	if err != nil {
		return verify.Report{}, err
	}
	meter := progress.New(os.Stderr, "verifying")
	defer meter.Close()
	options := verify.Options{Progress: meter.Set}
	if oneRepo {
		options.Repo = a.config.Repo
	}
	return verify.Store(ctx, cat, options)
}
