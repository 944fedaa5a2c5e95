// Command scale times every command and screen at usual size and at ten times it, on a folder and
// on S3 with added latency. It runs from the repository's root, and needs a browser, git and Node. Linux only.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"
)

// size is a repo's. Its newest fullBuilds have all the shots, and the others smallShots.
type size struct {
	name          string
	shots, builds int
}

const (
	fullBuilds = 20
	smallShots = 200
	// One shot in changeEvery differs between the builds that are compared.
	changeEvery = 20
)

var (
	sizes  = []size{{"usual", 2_000, 100}, {"large", 20_000, 1_000}}
	stores = []string{"folder", "s3"}
)

type options struct {
	rows          *regexp.Regexp
	sizes, stores []string
	bin           string
	latency       time.Duration
}

func main() {
	var o options
	rows := flag.String("rows", "", "run only the rows whose names match this `regexp`")
	sizeNames := flag.String("sizes", "usual,large", "the sizes to run")
	storeNames := flag.String("stores", "folder,s3", "the stores to run on")
	flag.StringVar(&o.bin, "bin", "build/bin", "the `folder` of the programs to time")
	flag.DurationVar(&o.latency, "latency", 50*time.Millisecond, "what is added to each S3 request")
	flag.Parse()
	log.SetFlags(0)
	o.sizes, o.stores = strings.Split(*sizeNames, ","), strings.Split(*storeNames, ",")
	var err error
	if o.rows, err = regexp.Compile(*rows); err == nil {
		o.bin, err = filepath.Abs(o.bin)
	}
	if err == nil {
		err = run(o)
	}
	if err != nil {
		log.Fatal(err)
	}
}

func run(o options) error {
	ctx, cancel := signal.NotifyContext(context.Background(), os.Interrupt)
	defer cancel()
	start, results := time.Now(), table{}
	var err error
	for _, s := range sizes {
		if err == nil && slices.Contains(o.sizes, s.name) {
			err = runSize(ctx, o, s, &results)
		}
	}
	if err == nil && len(results.rows) == 0 {
		return fmt.Errorf("nothing matches -rows, -sizes (usual, large) and -stores (%s)", strings.Join(stores, ", "))
	}
	results.print(os.Stdout, o.latency)
	log.Printf("Done in %.0f s", time.Since(start).Seconds())
	return err
}

func runSize(ctx context.Context, o options, s size, results *table) error {
	folder, err := os.MkdirTemp("", "onionskin-scale-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	log.Printf("Storing %d builds of up to %d shots", s.builds, s.shots)
	w := &workload{size: s, folder: folder, bin: o.bin}
	if err := w.fill(ctx); err != nil {
		return fmt.Errorf("cannot fill the store: %w", err)
	}
	// The bucket is a copy of the folder, so it goes before anything writes there.
	for _, name := range slices.Backward(stores) {
		if !slices.Contains(o.stores, name) {
			continue
		}
		if err := runStore(ctx, o, w, name, results); err != nil {
			return err
		}
	}
	return nil
}

func runStore(ctx context.Context, o options, w *workload, name string, results *table) (err error) {
	t := &trial{workload: w, store: w.path("store"), wanted: o.rows.MatchString}
	if name == "s3" {
		if t.bucket, err = newBucket(t.store, o.latency); err != nil {
			return err
		}
		defer t.bucket.Close()
		t.store = t.bucket.location()
	}
	t.record = func(row string, c cost) {
		log.Printf("%s, %s: %s: %.2f s", w.name, name, row, c.seconds)
		results.add(row, name, c)
	}
	if err := t.index(ctx); err != nil {
		return err
	}
	if err := t.screens(ctx); err != nil {
		return err
	}
	return t.commands(ctx)
}
