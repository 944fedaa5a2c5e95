// Command indexer times the indexer on a local MinIO that it fills with builds. It needs minio on PATH.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"text/tabwriter"
	"time"

	"github.com/onionskin/onionskin/backend/catalog"
	"github.com/onionskin/onionskin/backend/index"
	"github.com/onionskin/onionskin/backend/store/storetest"
)

const (
	coldTarget = 15 * time.Second
	warmTarget = 3 * time.Second
)

func main() {
	var load workload
	flag.IntVar(&load.repos, "repos", 100, "repos in the store")
	flag.IntVar(&load.builds, "builds", 100, "builds in each repo")
	flag.IntVar(&load.shots, "shots", 200, "shots in each build")
	flag.Parse()
	log.SetFlags(0)
	if err := run(load); err != nil {
		log.Fatal(err)
	}
}

func run(load workload) error {
	ctx, cancel := signal.NotifyContext(context.Background(), os.Interrupt)
	defer cancel()
	folder, err := os.MkdirTemp("", "onionskin-bench-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	server, stop, err := storetest.StartMinIO(ctx, folder)
	if err != nil {
		return err
	}
	defer stop()

	location, total := server.Config("bench"), load.repos*load.builds
	log.Printf("Storing %d builds of %d shots in %d repos", total, load.shots, load.repos)
	if err := load.store(ctx, location, 0, load.builds); err != nil {
		return err
	}

	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "indexer\tfetched\ttarget\tmeasured\t")
	var missed error
	for _, step := range []struct {
		name           string
		added, fetched int
		target         time.Duration
	}{
		{"cold", 0, total, coldTarget},
		{"warm, nothing new", 0, 0, warmTarget},
		{"warm, a new build in each repo", 1, load.repos, warmTarget},
	} {
		if err := load.store(ctx, location, load.builds, load.builds+step.added); err != nil {
			return err
		}
		report, took, err := reindex(ctx, location)
		if err != nil {
			return err
		}
		if report.Fetched != step.fetched || report.Builds != total+step.added*load.repos {
			return fmt.Errorf("%s: wrong report %+v", step.name, report)
		}
		verdict := "ok"
		if took > step.target {
			verdict, missed = "MISSED", errors.New("a target was missed")
		}
		fmt.Fprintf(table, "%s\t%d\t< %s\t%.1fs\t%s\n", step.name, report.Fetched, step.target, took.Seconds(), verdict)
	}
	return errors.Join(table.Flush(), missed)
}

// reindex does all that the command does, on new connections.
func reindex(ctx context.Context, location catalog.Location) (index.Report, time.Duration, error) {
	start := time.Now()
	opened, err := catalog.Open(ctx, location)
	if err != nil {
		return index.Report{}, 0, err
	}
	report, err := opened.Reindex(ctx, index.Options{})
	return report, time.Since(start), err
}
