package shard

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/onionskin/onionskin/backend/browser"
	"github.com/onionskin/onionskin/backend/capture"
	"github.com/onionskin/onionskin/backend/catalog"
	"github.com/onionskin/onionskin/backend/config"
	"github.com/onionskin/onionskin/backend/manifest"
	"github.com/onionskin/onionskin/backend/pixel"
	"github.com/onionskin/onionskin/backend/source"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

type rig struct {
	*testing.T
	capture.Request
	location string
}

func newRig(t *testing.T) *rig {
	r := &rig{T: t, location: t.TempDir()}
	r.Settings, r.Rules = config.DefaultCapture(), pixel.DefaultRules()
	r.Settings.Offline, r.Settings.Timeout = true, 60
	r.Repo = must(catalog.Open(t.Context(), catalog.Location{URL: t.TempDir()})).Repo("web")
	return r
}

func (r *rig) withBrowser() *rig {
	program, err := browser.Find(os.Getenv("ONIONSKIN_BROWSER"))
	if err != nil && os.Getenv("CI") == "" {
		r.Skipf("make test provides a browser: %v", err)
	}
	r.Settings.Browser = program
	return r
}

func (r *rig) write(name, content string) {
	if err := os.WriteFile(filepath.Join(r.location, name), []byte(content), 0o644); err != nil {
		r.Fatal(err)
	}
}

func (r *rig) pictures(count, width int) *rig {
	for i := range count {
		var data bytes.Buffer
		_ = png.Encode(&data, image.NewGray(image.Rect(0, 0, width, i+1)))
		r.write(fmt.Sprintf("%d.png", i), data.String())
	}
	return r
}

func (r *rig) request() capture.Request {
	request := r.Request
	request.Source = must(source.Open(r.Context(), r.location, source.Options{}))
	r.Cleanup(request.Source.Close)
	return request
}

// shoot runs one shard of two, checks which are then missing, and stores the build if none is.
func (r *rig) shoot(index int, waiting ...int) *manifest.Build {
	r.Helper()
	outcome, err := Shoot(r.Context(), r.request(), Spec{Index: index, Count: 2})
	if err != nil || !slices.Equal(outcome.Waiting, waiting) || (outcome.Build == nil) == (waiting == nil) {
		r.Fatalf("shard %d gave %+v, %v; want it to wait for %v", index, outcome, err, waiting)
	}
	if outcome.Build != nil {
		if err := r.Repo.PutBuild(r.Context(), outcome.Build); err != nil {
			r.Fatal(err)
		}
	}
	return outcome.Build
}

func hashes(build *manifest.Build) map[string]string {
	all := map[string]string{}
	for _, shot := range build.Shots {
		all[shot.Key] = shot.PixelHash
	}
	return all
}

func TestShardsEqualOneCaptureAndAreInheritedFrom(t *testing.T) {
	r := newRig(t).withBrowser()
	r.Keep, r.Settings.Exclude = true, []string{"/4.html"}
	r.Settings.Viewports = []config.Viewport{{Width: 300, Height: 200}, {Width: 700, Height: 200}}
	for i := range 5 {
		r.write(fmt.Sprintf("%d.html", i), fmt.Sprintf("<h1>Page %d</h1><link rel=stylesheet href=%[1]d.css>", i))
		r.write(fmt.Sprintf("%d.css", i), "h1 { color: red }")
	}
	whole := must(capture.Shoot(t.Context(), r.request()))
	r.shoot(2, 1)
	if builds := must(r.Repo.Index(t.Context())).Builds; len(builds) != 0 {
		t.Errorf("a part is listed: %v", builds)
	}
	merged := r.shoot(1)
	if !maps.Equal(hashes(merged), hashes(whole)) || merged.Counts != (manifest.BuildCounts{Captured: 8, Skipped: 1}) || merged.Files != whole.Files || merged.Filtered {
		t.Errorf("merged: %+v\nwhole: %+v", merged, whole)
	}
	r.write("2.css", "h1 { color: blue }")
	if next := must(capture.Run(t.Context(), r.request())); next.Counts != (manifest.BuildCounts{Captured: 2, Inherited: 6, Skipped: 1}) {
		t.Errorf("the next capture has %+v", next.Counts)
	}
}

func TestAServersSecondRoundStartsAnew(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<html><h1>Page</h1>") }))
	defer server.Close()
	r := newRig(t).withBrowser()
	r.location, r.Settings.Date = server.URL, "now"
	r.shoot(1, 2)
	r.shoot(2)
	r.shoot(2, 1)
}

func TestOneOfSimultaneousShardsFinishes(t *testing.T) {
	r := newRig(t).pictures(5, 4)
	var group sync.WaitGroup
	builds := make([]*manifest.Build, 8)
	for i := range builds {
		request := r.request()
		group.Go(func() { builds[i] = must(Shoot(t.Context(), request, Spec{Index: i + 1, Count: len(builds)})).Build })
	}
	group.Wait()
	if builds = slices.DeleteFunc(builds, func(b *manifest.Build) bool { return b == nil }); len(builds) != 1 || len(builds[0].Shots) != 5 {
		t.Errorf("got %+v", builds)
	}
}

func TestARetriedShardCompletesTheBuild(t *testing.T) {
	r := newRig(t).pictures(2, 4)
	r.Info.Run = &manifest.Run{Provider: "github", ID: "1"}
	r.write("0.png", "cut off")
	r.shoot(1, 2)
	first := r.shoot(2)
	r.pictures(2, 4)
	second, third := r.shoot(1), r.shoot(1)
	if first.Counts.Failed != 1 || second.Counts.Captured != 2 || third.Counts.Captured != 2 {
		t.Errorf("got %+v, %+v and %+v", first.Counts, second.Counts, third.Counts)
	}
	r.Info.Run = &manifest.Run{Provider: "github", ID: "2"}
	r.shoot(1, 2)
}

func TestThePlanOutlastsAnotherBuild(t *testing.T) {
	r := newRig(t).pictures(6, 4)
	r.shoot(1, 2)
	timed := must(capture.Shoot(t.Context(), r.request()))
	for i := range timed.Shots {
		timed.Shots[i].DurationMs = 1 << (2 * i)
	}
	if err := r.Repo.PutBuild(t.Context(), timed); err != nil {
		t.Fatal(err)
	}
	if build := r.shoot(2); build.Counts != (manifest.BuildCounts{Captured: 6}) {
		t.Errorf("got %+v", build.Counts)
	}
}

func TestOtherContentIsAnotherRound(t *testing.T) {
	r := newRig(t).pictures(4, 4)
	r.Info.Run = &manifest.Run{Provider: "git", ID: "random"}
	r.shoot(1, 2)
	r.pictures(4, 9).shoot(2, 1)
	r.Info.Run = &manifest.Run{Provider: "git", ID: "other"}
	for _, shot := range r.shoot(1).Shots {
		if shot.Width != 9 {
			t.Errorf("%s is stale", shot.Key)
		}
	}
}

func TestUnlikeShardsAreRefused(t *testing.T) {
	for cause, change := range map[string]func(*rig, *Spec){
		"number of shards": func(_ *rig, spec *Spec) { spec.Count = 3 },
		"list of subjects": func(r *rig, _ *Spec) { r.pictures(3, 4) },
		"settings":         func(r *rig, _ *Spec) { r.Rules.Threshold = 0.5 },
		"only and exclude": func(r *rig, _ *Spec) { r.Settings.Only = []string{"0.png"} },
	} {
		r, spec := newRig(t).pictures(2, 4), Spec{Index: 2, Count: 2}
		r.Info.Run = &manifest.Run{Provider: "github", ID: "1"}
		r.shoot(1, 2)
		change(r, &spec)
		if _, err := Shoot(t.Context(), r.request(), spec); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%s: got %v", cause, err)
		}
	}
}
