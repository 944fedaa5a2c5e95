// Command indexer rebuilds the indexes of an Onionskin store. It is meant to run from cron.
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
		err = reindex(ctx, settings, stdout, stderr)
	}
	if err != nil && !errors.Is(err, flag.ErrHelp) {
		fmt.Fprintln(stderr, "indexer:", err)
		return exitIncomplete
	}
	return 0
}

func reindex(ctx context.Context, settings settings, stdout, stderr io.Writer) error {
	opened, err := catalog.Open(ctx, settings.location)
	if err != nil {
		return err
	}
	report, err := opened.Reindex(ctx, settings.options)
	if err != nil {
		return err
	}
	for _, object := range report.Unreadable {
		fmt.Fprintf(stderr, "indexer: skipped %q: %s\n", object.Key, object.Error)
	}
	if settings.json {
		return json.NewEncoder(stdout).Encode(report)
	}
	_, err = fmt.Fprintln(stdout, summary(report))
	return err
}

func summary(r index.Report) string {
	return fmt.Sprintf("Indexed %s: %s, %s and %s. Fetched %s, skipped %d.",
		count(r.Repos, "repo"), count(r.Builds, "build"), count(r.Results, "result"), count(r.Approvals, "approval"),
		count(r.Fetched, "object"), len(r.Unreadable))
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}
