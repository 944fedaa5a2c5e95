// Command server times upload --wait beside check, and simulates the shard plan on many instances.
// Run it from the root of the checkout.
package main

import (
	"bufio"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"text/tabwriter"
	"time"

	"github.com/tidwall/gjson"

	"github.com/onionskin/onionskin/backend/api"
	"github.com/onionskin/onionskin/bench/measure"
)

const (
	program = "build/bin/onionskin"
	repo    = "bench"
	// incomplete is the exit code of a check without a baseline.
	incomplete = 2
)

type bench struct {
	scratch string
	table   *tabwriter.Writer
}

func main() {
	storybook := flag.String("storybook", "", "a built Storybook")
	edited := flag.String("edited", "", "the same Storybook, built with one component edited")
	large := flag.String("large", "", "a Storybook to record the durations of, for the simulation")
	runs := flag.Int("runs", 5, "runs of each way; the median counts")
	flag.Parse()
	log.SetFlags(0)

	b := bench{scratch: must(os.MkdirTemp("", "onionskin-bench-")), table: tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)}
	defer os.RemoveAll(b.scratch)
	check(os.Setenv(api.TokenVariable, "a-token-for-the-benchmark"))
	if *storybook != "" {
		b.race(*storybook, *edited, *runs)
		check(b.table.Flush())
	}
	if *large != "" {
		b.simulate(*large)
		check(b.table.Flush())
	}
}

func (b *bench) empty() string { return must(os.MkdirTemp(b.scratch, "")) }

// race runs the two ways in turns, each into an empty store, so that both meet the same machine.
func (b *bench) race(storybook, edited string, runs int) {
	sources := []string{storybook}
	if edited != "" {
		sources = append(sources, edited)
	}
	var times [2][2][]time.Duration
	for range runs {
		url, stop := b.serve()
		ways := [2][]string{{"check", "--store", b.empty()}, {"upload", "--server", url, "--wait"}}
		for i, source := range sources {
			var verdicts [2]string
			for j, way := range ways {
				took, result := timed(append(way, source, "--offline")...)
				times[i][j] = append(times[i][j], took)
				if verdicts[j] = result.Get("[changed,added,removed,unchanged,failed]").Raw; i == 0 {
					timed("approve", way[1], way[2])
				}
			}
			if verdicts[0] != verdicts[1] {
				log.Printf("the two ways count the shots of %s differently: %v", source, verdicts)
			}
		}
		stop()
	}
	fmt.Fprintln(b.table, "server\tcheck\tupload --wait\tadded\ttarget")
	for i, source := range sources {
		local, served := measure.Median(times[i][0]).Seconds(), measure.Median(times[i][1]).Seconds()
		fmt.Fprintf(b.table, "%s\t%.2f s\t%.2f s\t%+.0f%%\t%s\n", filepath.Base(source), local, served, 100*(served/local-1), []string{"15%", ""}[i])
	}
}

func (b *bench) serve() (url string, stop func()) {
	cmd := exec.Command(program, "serve", "--addr", "127.0.0.1:0", "--store", b.empty())
	printed := must(cmd.StdoutPipe())
	check(cmd.Start())
	url, err := bufio.NewReader(printed).ReadString('\n')
	if err != nil {
		log.Fatalf("%s did not start", cmd)
	}
	return strings.TrimSpace(url), func() {
		check(cmd.Process.Signal(syscall.SIGTERM))
		check(cmd.Wait())
	}
}

func timed(arguments ...string) (time.Duration, gjson.Result) {
	var output strings.Builder
	cmd := exec.Command(program, append(arguments, "--repo", repo, "--json")...)
	cmd.Stdout = &output
	took := must(measure.Time(cmd, incomplete))
	if output.Len() == 0 {
		log.Fatalf("%s gave no result", cmd)
	}
	return took, gjson.Parse(output.String())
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
