// Command capture times onionskin capture beside its peers. Run it from the root of the checkout.
package main

import (
	"flag"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/tidwall/gjson"

	"github.com/onionskin/onionskin/backend/browser"
	"github.com/onionskin/onionskin/bench/measure"
)

// incomplete is the exit code of a capture with failed shots, which real builds can have.
const incomplete = 2

// peer is another tool, and how many times as fast as it we mean to be.
type peer struct {
	name    string
	target  float64
	command func(out string) *exec.Cmd
}

type bench struct {
	runs    int
	scratch string
	table   *tabwriter.Writer
}

func main() {
	storybook := flag.String("storybook", "", "a built Storybook")
	edited := flag.String("edited", "", "the same Storybook, built with one component edited")
	large := flag.String("large", "", "a Storybook ten times its size, to weigh")
	site := flag.String("site", "", "a site's folder")
	storycap := flag.Bool("storycap", true, "include storycap")
	b := bench{table: tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)}
	flag.IntVar(&b.runs, "runs", 3, "runs of each tool; the median counts")
	flag.Parse()
	log.SetFlags(0)

	chromium := must(browser.Find(os.Getenv("ONIONSKIN_BROWSER")))
	check(os.Setenv("ONIONSKIN_BROWSER", chromium))
	b.scratch = must(os.MkdirTemp("", "onionskin-bench-"))
	defer os.RemoveAll(b.scratch)
	fmt.Fprintln(b.table, "capture\ttool\tseconds\tpeak MB\tour speed\ttarget")

	if *storybook != "" {
		peers := []peer{{"playwright-baseline.mjs", 2.5, script("playwright-baseline.mjs", *storybook)}}
		if *storycap {
			server := httptest.NewServer(http.FileServer(http.Dir(*storybook)))
			defer server.Close()
			peers = append(peers, peer{"storycap", 3, storycapAt(server.URL, chromium)})
		}
		full := b.race([]string{*storybook}, peers)[0]
		b.costOfCauses(*storybook)
		if *edited != "" {
			b.affected(*storybook, *edited, full)
		}
	}
	if *site != "" {
		b.race([]string{*site, "--viewport", "1280x720", "--viewport", "375x667"},
			[]peer{{"playwright-site.mjs", 2, script("playwright-site.mjs", *site)}})
	}
	if *large != "" {
		b.runs = 1
		b.race([]string{*large}, nil)
	}
	check(b.table.Flush())
}

func script(name, source string) func(string) *exec.Cmd {
	return func(out string) *exec.Cmd {
		return exec.Command("node", filepath.Join("bench", "capture", name), source, out)
	}
}

func storycapAt(url, chromium string) func(string) *exec.Cmd {
	// Over a pipe its browsers end with it. Left running, they would share pages with the next tool and flatter its memory.
	launch := fmt.Sprintf(`{"pipe":true,"args":["--disable-background-networking","--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"%s]}`,
		map[bool]string{true: `,"--no-sandbox"`}[os.Geteuid() == 0])
	return func(out string) *exec.Cmd {
		return exec.Command("bench/node_modules/.bin/storycap", url, "--outDir", out, "--viewport", "1280x720", "--silent",
			"--chromiumPath", chromium, "--puppeteerLaunchConfig", launch)
	}
}

// race runs the tools in turns, each into an empty folder, so that all meet the same machine.
// It returns the peers' times.
func (b *bench) race(arguments []string, peers []peer) (medians []time.Duration) {
	var ourTimes []time.Duration
	peerTimes := make([][]time.Duration, len(peers))
	hashes := map[string]map[string]bool{}
	for range b.runs {
		took, build := timeCapture(b.empty(), arguments...)
		ourTimes = append(ourTimes, took)
		for _, shot := range build.Get(`shots.#(status=="captured")#`).Array() {
			key := shot.Get("key").Str
			if hashes[key] == nil {
				hashes[key] = map[string]bool{}
			}
			hashes[key][shot.Get("pixelHash").Str] = true
		}
		for i, p := range peers {
			peerTimes[i] = append(peerTimes[i], must(measure.Time(p.command(b.empty()), 0)))
		}
	}
	if len(hashes) == 0 {
		log.Fatalf("nothing was captured from %s", arguments[0])
	}
	unstable := 0
	for _, seen := range hashes {
		if len(seen) > 1 {
			unstable++
		}
	}
	workload := fmt.Sprintf("%s, %d shots", filepath.Base(arguments[0]), len(hashes))
	took := measure.Median(ourTimes)
	fmt.Fprintf(b.table, "%s\tonionskin\t%.1f\t%d\t\t%d shots differ over %d runs\n",
		workload, took.Seconds(), must(measure.PeakMB(capture(b.empty(), arguments...), incomplete)), unstable, b.runs)
	for i, p := range peers {
		theirs := measure.Median(peerTimes[i])
		medians = append(medians, theirs)
		fmt.Fprintf(b.table, "\t%s\t%.1f\t%d\t%.2fx\t%gx\n",
			p.name, theirs.Seconds(), must(measure.PeakMB(p.command(b.empty()), 0)), theirs.Seconds()/took.Seconds(), p.target)
	}
	return medians
}

func (b *bench) empty() string { return must(os.MkdirTemp(b.scratch, "")) }

func capture(store string, arguments ...string) *exec.Cmd {
	return exec.Command("build/bin/onionskin", append([]string{"capture", "--offline", "--json", "--store", store}, arguments...)...)
}

func timeCapture(store string, arguments ...string) (took time.Duration, build gjson.Result) {
	var output strings.Builder
	cmd := capture(store, arguments...)
	cmd.Stdout = &output
	took = must(measure.Time(cmd, incomplete))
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
