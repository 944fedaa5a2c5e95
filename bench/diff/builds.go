package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"sync"
	"time"

	"github.com/tidwall/gjson"

	"github.com/onionskin/onionskin/bench/measure"
)

// builds times compare on two stored builds, and its peers on what export writes of them.
func (b *bench) builds() {
	in := func(name string) string { return filepath.Join(b.scratch, name) }
	config := in("onionskin.config.json")
	check(os.WriteFile(config, []byte(`{"rules": {"threshold": `+threshold+`, "maxChanged": 0}}`), 0o644))
	stored := func(arguments ...string) *exec.Cmd {
		return exec.Command(onionskin, append(arguments, "--store", in("store"), "--repo", "bench", "--config", config)...)
	}
	for _, side := range []string{"base", "head"} {
		must(measure.Time(stored("capture", filepath.Join(b.screenshots, "builds", side), "--label", side), 0))
		must(measure.Time(stored("export", side, in(side)), 0))
	}
	var report bytes.Buffer
	cmd := stored("compare", "base", "head", "--json")
	cmd.Stdout = &report
	must(measure.Time(cmd, differs))
	shots, changed := gjson.Get(report.String(), "shots.#").Int(), gjson.Get(report.String(), "changed").Int()

	ms := race(
		func() time.Duration { return must(measure.Time(stored("compare", "base", "head"), differs)) },
		func() time.Duration { return odiffFolders(in("base"), in("head"), false) },
		command(differs, "bench/node_modules/.bin/reg-cli", in("head"), in("base"), in("diff"), "--json", in("reg.json"),
			"--matchingThreshold", threshold, "--enableAntialias", "--concurrency", strconv.Itoa(runtime.NumCPU())),
		func() time.Duration { return odiffFolders(in("base"), in("head"), true) })
	fmt.Fprintf(b.details, "%d shots, %d changed\tms\tour speed\n", shots, changed)
	for i, tool := range []string{"onionskin compare", "odiff, a server for each core", "reg-cli", "odiff, given only the files whose bytes differ"} {
		fmt.Fprintf(b.details, "%s\t%.0f\t%.1fx\n", tool, ms[i], ms[i]/ms[0])
	}
	fmt.Fprintln(b.details)
	fmt.Fprintf(b.targets, "compare, against the faster of odiff and reg-cli\t%.1fx\t10x\t\n", min(ms[1], ms[2])/ms[0])
}

// odiffFolders is the quickest way to give odiff two folders, which it does not take itself.
func odiffFolders(base, head string, skipEqual bool) time.Duration {
	start := time.Now()
	files := must(os.ReadDir(base))
	names := make(chan string, len(files))
	for _, file := range files {
		names <- file.Name()
	}
	close(names)
	var servers sync.WaitGroup
	for range runtime.NumCPU() {
		servers.Go(func() {
			cmd := exec.Command(odiff(), "--server")
			requests, replies := must(cmd.StdinPipe()), bufio.NewReader(must(cmd.StdoutPipe()))
			check(cmd.Start())
			must(replies.ReadString('\n'))
			for name := range names {
				a, b := filepath.Join(base, name), filepath.Join(head, name)
				if skipEqual && bytes.Equal(must(os.ReadFile(a)), must(os.ReadFile(b))) {
					continue
				}
				options := map[string]any{"threshold": json.Number(threshold), "antialiasing": true}
				check(json.NewEncoder(requests).Encode(map[string]any{"requestId": 1, "base": a, "compare": b, "options": options}))
				if reply := must(replies.ReadString('\n')); !gjson.Get(reply, "match").Exists() {
					log.Fatalf("odiff on %s: %s", name, reply)
				}
			}
			check(requests.Close())
			check(cmd.Wait())
		})
	}
	servers.Wait()
	return time.Since(start)
}
