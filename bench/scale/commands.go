package main

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/onionskin/onionskin/backend/store/storetest"
	"github.com/onionskin/onionskin/bench/measure"
)

// trial runs rows on one store.
type trial struct {
	*workload
	store string
	// bucket is nil for a folder.
	bucket *bucket
	wanted func(row string) bool
	record func(row string, c cost)
}

// command is a row of the table.
type command struct {
	name, line string
	// branch is the checkout to run in, if not main. version, unless 0, is given to the PNGs that change.
	branch  string
	version int
	// neededBy names a row that cannot run without this one.
	neededBy string
	// field, if set, is a path into the JSON output, and must have the value want.
	field string
	want  int
}

// rows are in the order in which they run: those that read, those that add, and then gc.
func (t *trial) rows() []command {
	changed := t.shots / changeEvery
	// These versions are no stored build's, so their PNGs are new to the store.
	fresh := t.builds + 1
	return []command{
		{name: "indexer, nothing new", line: "indexer", field: "builds", want: t.builds + 1},
		{name: "builds", line: "onionskin builds", field: "builds.#", want: t.builds + 1},
		{name: "compare", line: "onionskin compare before after", field: "changed", want: changed},
		{name: "history", line: "onionskin history /" + pageName(0), field: "shots.#", want: len(viewports)},
		{name: "export", line: "onionskin export before ../exported", field: "exported", want: t.shots},
		{name: "publish", line: "onionskin publish"},
		{name: "doctor", line: "onionskin doctor"},
		{name: "doctor --verify", line: "onionskin doctor --verify"},
		{name: "capture, a site, all inherited", line: "onionskin capture ../site", field: "inherited", want: t.shots},
		{name: "ci run, main, all inherited", line: "onionskin ci run --source ../site", field: "inherited", want: t.shots},
		{name: "capture, PNGs, 5% new", line: "onionskin capture ../images --project images", version: fresh, field: "captured", want: t.shots},
		{name: "ci run, a branch, PNGs", line: "onionskin ci run --source ../images --project images", branch: "feature", version: fresh + 1, field: "changed", want: changed},
		{name: "check, PNGs", line: "onionskin check ../images --project images", version: fresh + 2, neededBy: "approve", field: "changed", want: changed},
		{name: "approve", line: "onionskin approve --project images", field: "accepted.#", want: changed},
		{name: "gc", line: "onionskin gc", field: "repos.#", want: 1},
		{name: "capture, PNGs, all new", line: "onionskin capture ../images --repo acme/new", field: "captured", want: t.shots},
	}
}

// index writes the store's first indexes, which every other row relies on.
func (t *trial) index(ctx context.Context) error {
	return t.time(ctx, command{name: "indexer, cold", line: "indexer", field: "builds", want: t.builds + 1})
}

func (t *trial) commands(ctx context.Context) error {
	for _, row := range t.rows() {
		if t.wanted(row.name) || row.neededBy != "" && t.wanted(row.neededBy) {
			if err := t.time(ctx, row); err != nil {
				return err
			}
		}
	}
	return nil
}

// program returns a command of the product's, on the trial's store and with JSON output.
func (t *trial) program(ctx context.Context, branch, line string) *exec.Cmd {
	words := strings.Fields(line)
	cmd := exec.CommandContext(ctx, filepath.Join(t.bin, words[0]), append(words[1:], "--store", t.store, "--json")...)
	cmd.Dir, cmd.Env = t.path(cmp.Or(branch, "main")), t.environment()
	if t.bucket != nil {
		cmd.Env = append(cmd.Env, storetest.Server{Endpoint: t.bucket.URL}.Env()...)
	}
	return cmd
}

func (t *trial) time(ctx context.Context, row command) error {
	if row.version != 0 {
		if err := t.editImages(row.version); err != nil {
			return err
		}
	}
	var stdout, stderr bytes.Buffer
	cmd := t.program(ctx, row.branch, row.line)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	t.bucket.take()
	start := time.Now()
	if err := cmd.Start(); err != nil {
		return err
	}
	peak := measure.WatchResident(cmd.Process.Pid)
	err := cmd.Wait()
	c := cost{time.Since(start).Seconds(), (cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Seconds(), peak(), t.bucket.take()}
	// Exit code 1 means differences.
	if code := cmd.ProcessState.ExitCode(); code != 0 && code != 1 {
		return fmt.Errorf("%s: %w\n%s%.2000s", row.name, err, stderr.Bytes()[max(0, stderr.Len()-2000):], stdout.Bytes())
	}
	if got := gjson.GetBytes(stdout.Bytes(), row.field); row.field != "" && got.Int() != int64(row.want) {
		return fmt.Errorf("%s: %s is %q, not %d\n%.2000s", row.name, row.field, got, row.want, stdout.Bytes())
	}
	if t.wanted(row.name) {
		t.record(row.name, c)
	}
	return errors.Join(ctx.Err(), os.RemoveAll(t.path("exported")))
}
