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
		perCore(in("base"), odiffServer(in("base"), in("head"), b.scratch)),
		perCore(in("base"), odiffEach(in("base"), in("head"), false)),
		command(differs, "bench/node_modules/.bin/reg-cli", in("head"), in("base"), in("diff"), "--json", in("reg.json"),
			"--matchingThreshold", threshold, "--enableAntialias", "--concurrency", strconv.Itoa(runtime.NumCPU())),
		perCore(in("base"), odiffEach(in("base"), in("head"), true)))
	fmt.Fprintf(b.details, "%d shots, %d changed\tms\tour speed\n", shots, changed)
	for i, tool := range []string{"onionskin compare", "odiff, a server for each core", "odiff, a process for each pair", "reg-cli", "odiff, given only the files whose bytes differ"} {
		fmt.Fprintf(b.details, "%s\t%.0f\t%.1fx\n", tool, ms[i], ms[i]/ms[0])
	}
	fmt.Fprintln(b.details)
	fmt.Fprintf(b.targets, "compare, against the faster of odiff and reg-cli\t%.1fx\t10x\t\n", min(ms[1], ms[2], ms[3])/ms[0])
}

// perCore hands the files of a folder to a worker on each core, since odiff takes no folders.
func perCore(dir string, work func(names <-chan string)) func() time.Duration {
	return func() time.Duration {
		start := time.Now()
		files := must(os.ReadDir(dir))
		names := make(chan string, len(files))
		for _, file := range files {
			names <- file.Name()
		}
		close(names)
		var workers sync.WaitGroup
		for range runtime.NumCPU() {
			workers.Go(func() { work(names) })
		}
		workers.Wait()
		return time.Since(start)
	}
}

// odiffServer saves a process for each pair, but must write an image of each that differs.
func odiffServer(base, head, out string) func(<-chan string) {
	return func(names <-chan string) {
		cmd := exec.Command(odiff(), "--server")
		requests, replies := must(cmd.StdinPipe()), bufio.NewReader(must(cmd.StdoutPipe()))
		check(cmd.Start())
		must(replies.ReadString('\n'))
		for name := range names {
			check(json.NewEncoder(requests).Encode(map[string]any{
				"requestId": 1, "base": filepath.Join(base, name), "compare": filepath.Join(head, name), "output": filepath.Join(out, name),
				"options": map[string]any{"threshold": json.Number(threshold), "antialiasing": true},
			}))
			if reply := must(replies.ReadString('\n')); !gjson.Get(reply, "match").Exists() {
				log.Fatalf("odiff on %s: %s", name, reply)
			}
		}
		check(requests.Close())
		check(cmd.Wait())
	}
}

// odiffEach writes no images. With skipEqual it has help that odiff does not come with.
func odiffEach(base, head string, skipEqual bool) func(<-chan string) {
	return func(names <-chan string) {
		for name := range names {
			a, b := filepath.Join(base, name), filepath.Join(head, name)
			if !skipEqual || !bytes.Equal(must(os.ReadFile(a)), must(os.ReadFile(b))) {
				command(odiffDiffers, odiff(), a, b, "--threshold", threshold, "--antialiasing")()
			}
		}
	}
}
