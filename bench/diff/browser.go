package main

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"strconv"
	"strings"

	"github.com/onionskin/onionskin/backend/manifest"
	"github.com/onionskin/onionskin/backend/pixel"
	"github.com/onionskin/onionskin/bench/measure"
)

const (
	engine = "viewer/dist/engine.wasm.gz"
	// largeImage is the number of pixels from which the kernels are timed.
	largeImage = 2_000_000
	// listedShots is the size of the builds whose listing is timed.
	listedShots = 10_000
)

// job is a pair for race.mjs, with what a store would hold of it.
type job struct {
	pair
	Rows   [2][]byte `json:"rows"`
	Kernel bool      `json:"kernel"`
	count  int
}

// laps are the median milliseconds that race.mjs took over a pair.
type laps struct {
	Settle, Hashed, Canvas, ImageDecoder, Kernel, Blazediff float64
	// Counts are all of ours.
	Counts []int
}

// browser times the viewer's own worker and WASM module in Chromium.
func (b *bench) browser() {
	rules := pixel.Rules{Threshold: must(strconv.ParseFloat(threshold, 64))}
	var jobs []job
	for _, p := range b.pairs() {
		// The longest pages would double the time of a run, and a canvas cannot hold much more.
		if b.only == "" && strings.HasPrefix(p.Name, "longest") {
			continue
		}
		base, head := must(os.ReadFile(p.Base)), must(os.ReadFile(p.Head))
		diff := must(pixel.Compare(pixel.Input{PNG: base}, pixel.Input{PNG: head}, rules, nil))
		rows := [2][]byte{must(pixel.Fingerprint(base)).Rows, must(pixel.Fingerprint(head)).Rows}
		// Both encodings hold the same pixels, so the kernels need only one.
		jobs = append(jobs, job{p, rows, diff.Width*diff.Height >= largeImage && strings.Contains(p.Name, "-fast"), diff.ChangedPixels})
	}

	files := http.NewServeMux()
	for _, dir := range []string{"viewer/dist", "bench/diff", "bench/node_modules"} {
		files.Handle("/"+dir+"/", http.FileServer(http.Dir(".")))
	}
	files.HandleFunc("/jobs/{job}/{side}", func(w http.ResponseWriter, r *http.Request) {
		j := jobs[must(strconv.Atoi(r.PathValue("job")))]
		http.ServeFile(w, r, map[string]string{"base": j.Base, "head": j.Head}[r.PathValue("side")])
	})
	files.HandleFunc("/plan", func(w http.ResponseWriter, _ *http.Request) {
		check(json.NewEncoder(w).Encode(map[string]any{"jobs": jobs, "threshold": rules.Threshold, "builds": []any{build("base", rules), build("head", rules)}}))
	})
	server := httptest.NewServer(files)
	defer server.Close()

	var output bytes.Buffer
	cmd := exec.Command("node", "bench/diff/chromium.mjs", server.URL)
	cmd.Stdout = &output
	must(measure.Time(cmd, 0))
	var result struct {
		Listing float64
		Pairs   []laps
	}
	check(json.Unmarshal(output.Bytes(), &result))
	b.reportLaps(jobs, result.Pairs)
	fmt.Fprintf(b.targets, "WASM, first listing of two %d-shot builds\t%.0f ms\t\t\n", listedShots, result.Listing)
	fmt.Fprintf(b.targets, "WASM download\t%.3f MB\tunder 1.2 MB\t\n", float64(must(os.Stat(engine)).Size())/1e6)
}

func (b *bench) reportLaps(jobs []job, all []laps) {
	var canvas, decoder, hashed, kernel speeds
	fmt.Fprintln(b.details, "in Chromium, ms\tPNG to count\twith row hashes\tcanvas + blazediff\t\tImageDecoder + blazediff\t\tkernel\tblazediff")
	for i, l := range all {
		name := jobs[i].Name
		for _, count := range l.Counts {
			if count != jobs[i].count {
				log.Fatalf("%s: %d pixels differ in Chromium, and %d natively", name, count, jobs[i].count)
			}
		}
		hashed.add(name, l.Hashed, l.Canvas)
		kernels := "\t\t"
		if jobs[i].Kernel {
			kernels = fmt.Sprintf("%.1f\t%s", l.Kernel, kernel.add(name, l.Kernel, l.Blazediff))
		}
		fmt.Fprintf(b.details, "%s\t%.1f\t%.1f\t%s\t%s\t%s\n", name, l.Settle, l.Hashed, canvas.add(name, l.Settle, l.Canvas), decoder.add(name, l.Settle, l.ImageDecoder), kernels)
	}
	fmt.Fprintln(b.details)
	b.summarise("WASM kernel, large images, against blazediff", kernel, "2x")
	b.summarise("PNG to count, against canvas + blazediff", canvas, "2x")
	b.summarise("  with stored row hashes", hashed, "")
	b.summarise("PNG to count, against ImageDecoder + blazediff", decoder, "")
}

// build is a manifest as capture writes it. One shot in 20, from the first, differs between ids.
func build(id string, rules pixel.Rules) *manifest.Build {
	b := &manifest.Build{Format: manifest.Format, BuildInfo: manifest.BuildInfo{ID: id, Repo: "bench"}, Rules: rules}
	for i := range listedShots {
		digest := func(of string) string {
			if i%20 == 0 {
				of += id
			}
			return fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, of, i)))
		}
		shot := manifest.Shot{
			ID: fmt.Sprintf("components-widget-%04d--state-%d", i/10, i%10), Variant: manifest.Variant{Viewport: "1280x720"},
			Group: fmt.Sprintf("Components/Widget %04d", i/10), Name: fmt.Sprint("State ", i%10), File: fmt.Sprintf("./src/Widget%04d.stories.tsx", i/10),
			Status: manifest.Captured, Width: 1280, Height: 720, DurationMs: 40, PixelHash: digest("pixels")[:32],
			Image: manifest.Blob(digest("image") + ".png"), Rows: manifest.Blob(digest("rows")), Inputs: manifest.Blob(digest("inputs")),
		}
		shot.Key = shot.Variant.Key(shot.ID)
		b.Shots = append(b.Shots, shot)
	}
	return b
}
