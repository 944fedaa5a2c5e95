// Command diff times onionskin's comparisons beside their peers. Run it from the root of the checkout.
package main

import (
	"flag"
	"fmt"
	"log"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/onionskin/onionskin/backend/browser"
	"github.com/onionskin/onionskin/bench/measure"
)

const (
	onionskin = "build/bin/onionskin"
	// differs is the exit code of onionskin and reg-cli for images that differ.
	differs = 1
	// threshold is the default of odiff and blazediff. Every tool also looks for anti-aliasing.
	threshold = "0.1"
)

type bench struct {
	screenshots, scratch string
	only                 string
	details, targets     *tabwriter.Writer
}

func main() {
	table := func() *tabwriter.Writer { return tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0) }
	b := bench{details: table(), targets: table()}
	flag.StringVar(&b.screenshots, "screenshots", "build/work/bench-screenshots", "what shoot.mjs wrote")
	flag.StringVar(&b.only, "only", "", "time only the pairs whose names contain this")
	parts := flag.String("parts", "memory,files,builds,browser", "which parts to run")
	flag.Parse()
	log.SetFlags(0)

	check(os.Setenv("ONIONSKIN_BROWSER", must(browser.Find(os.Getenv("ONIONSKIN_BROWSER")))))
	b.shoot()
	b.scratch = must(os.MkdirTemp("", "onionskin-bench-"))

	fmt.Fprintln(b.targets, "work\tmeasured\ttarget\tworst case")
	for name := range strings.SplitSeq(*parts, ",") {
		part := map[string]func(){"memory": b.memory, "files": b.files, "builds": b.builds, "browser": b.browser}[name]
		if part == nil {
			log.Fatalf("there is no part %q", name)
		}
		part()
		check(b.details.Flush())
	}
	check(b.targets.Flush())
	check(os.RemoveAll(b.scratch))
}

// shoot takes the screenshots, unless they are newer than the scripts that make them.
func (b *bench) shoot() {
	done := filepath.Join(b.screenshots, "done")
	taken, err := os.Stat(done)
	newer := func(script string) bool { return must(os.Stat(script)).ModTime().After(taken.ModTime()) }
	if err != nil || newer("bench/diff/shoot.mjs") || newer("bench/diff/pages.mjs") {
		must(measure.Time(exec.Command("node", "bench/diff/shoot.mjs", b.screenshots), 0))
		check(os.WriteFile(done, []byte(time.Now().String()), 0o644))
	}
}

// pair is a screenshot before and after an edit.
type pair struct {
	Name string `json:"name"`
	Base string `json:"base"`
	Head string `json:"head"`
}

func (b *bench) pairs() (pairs []pair) {
	for _, base := range must(filepath.Glob(filepath.Join(b.screenshots, "pairs", "*", "base.png"))) {
		for _, edit := range []string{"tiny", "recolour", "shift"} {
			dir := filepath.Dir(base)
			if name := filepath.Base(dir) + " " + edit; strings.Contains(name, b.only) {
				pairs = append(pairs, pair{name, base, filepath.Join(dir, edit+".png")})
			}
		}
	}
	if len(pairs) == 0 {
		log.Fatalf("no pair's name contains %q", b.only)
	}
	return pairs
}

// race runs the tools in turns, so that all meet the same machine, and returns their median
// milliseconds. Quick ones get more turns.
func race(tools ...func() time.Duration) []float64 {
	const fewest, most, patience = 3, 41, 400 * time.Millisecond
	times := make([][]time.Duration, len(tools))
	for turn, start := 0, time.Now(); turn < fewest || turn < most && time.Since(start) < patience; turn++ {
		for i, tool := range tools {
			times[i] = append(times[i], tool())
		}
	}
	medians := make([]float64, len(tools))
	for i := range tools {
		medians[i] = measure.Median(times[i]).Seconds() * 1000
	}
	return medians
}

func command(allowed int, name string, arguments ...string) func() time.Duration {
	return func() time.Duration { return must(measure.Time(exec.Command(name, arguments...), allowed)) }
}

// speeds collects how many times as fast as a peer we are on each pair.
type speeds struct {
	names  []string
	ratios []float64
}

func (s *speeds) add(name string, ours, theirs float64) string {
	s.names, s.ratios = append(s.names, name), append(s.ratios, theirs/ours)
	return fmt.Sprintf("%.1f\t%.2fx", theirs, theirs/ours)
}

// summarise prints the geometric mean and the worst case.
func (b *bench) summarise(work string, s speeds, target string) {
	if len(s.ratios) == 0 {
		return
	}
	var sum float64
	for _, ratio := range s.ratios {
		sum += math.Log(ratio)
	}
	worst := slices.Min(s.ratios)
	fmt.Fprintf(b.targets, "%s\t%.2fx\t%s\t%.2fx, %s\n", work, math.Exp(sum/float64(len(s.ratios))), target, worst, s.names[slices.Index(s.ratios, worst)])
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}
