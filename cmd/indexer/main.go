// Command indexer rebuilds the indexes of an Onionskin store, and can apply its retention. It is
// meant to run from cron.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/onionskin/onionskin/backend/catalog"
	"github.com/onionskin/onionskin/backend/index"
	"github.com/onionskin/onionskin/backend/plural"
	"github.com/onionskin/onionskin/backend/retention"
)

// exitIncomplete is the CLI's code too for a job that was not done whole.
const exitIncomplete = 2

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	code := run(ctx, os.Args[1:], os.Stdout, os.Stderr)
	stop()
	os.Exit(code)
}

func run(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	settings, err := parse(args, stdout)
	if err == nil {
		err = maintain(ctx, settings, stdout, stderr)
	}
	if err != nil && !errors.Is(err, flag.ErrHelp) {
		fmt.Fprintln(stderr, "indexer:", err)
		return exitIncomplete
	}
	return 0
}

// outcome is what --json prints. A dry run has no report of indexing.
type outcome struct {
	*index.Report
	GC *retention.Report `json:"gc,omitempty"`
}

func maintain(ctx context.Context, settings settings, stdout, stderr io.Writer) error {
	opened, err := catalog.Open(ctx, settings.location)
	if err == nil {
		err = opened.Require(ctx)
	}
	if err != nil {
		return err
	}
	var done outcome
	var text string
	// A sweep that fails must not keep new builds out of the indexes.
	var sweepErr error
	if settings.gc {
		var report retention.Report
		if report, sweepErr = retention.Sweep(ctx, opened, settings.retention); sweepErr == nil {
			done.GC, text = &report, report.String()
		}
	}
	if !settings.gc || !settings.retention.DryRun {
		report, err := opened.Reindex(ctx, settings.options)
		if err != nil {
			return errors.Join(sweepErr, err)
		}
		for _, object := range report.Unreadable {
			fmt.Fprintf(stderr, "indexer: skipped %q: %s\n", object.Key, object.Error)
		}
		done.Report, text = &report, text+summary(report)+"\n"
	}
	if settings.json && done != (outcome{}) {
		err = json.NewEncoder(stdout).Encode(done)
	} else {
		_, err = io.WriteString(stdout, text)
	}
	return errors.Join(sweepErr, err)
}

func summary(r index.Report) string {
	return fmt.Sprintf("Indexed %s: %s, %s and %s. Fetched %s, skipped %d.",
		plural.Of(r.Repos, "repo"), plural.Of(r.Builds, "build"), plural.Of(r.Results, "result"), plural.Of(r.Approvals, "approval"),
		plural.Of(r.Fetched, "object"), len(r.Unreadable))
}
