package history

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/onionskin/onionskin/backend/manifest"
)

const key = "card@320x200"

// capture is a clean, fresh build of a commit, named by one hex digit. Its pixels are a hash,
// or "failed", "skipped" or "absent".
func capture(commit, pixels string, edits ...func(*Reading)) *Reading {
	r := &Reading{}
	r.Commit, r.Source, r.Environment = strings.Repeat(commit, 40), "site", map[string]string{"browser": "1"}
	switch shot := (manifest.Shot{Key: key, ID: "card", Status: manifest.ShotStatus(pixels)}); pixels {
	case "absent":
	case "failed", "skipped":
		shot.Key = "card@1280x720"
		r.Shots = []manifest.Shot{shot}
	default:
		shot.Status, shot.PixelHash, shot.Image = manifest.Captured, pixels, manifest.Blob(pixels)
		r.Shots = []manifest.Shot{shot}
	}
	for _, edit := range edits {
		edit(r)
	}
	return r
}

// trace takes the oldest first.
func trace(pinned bool, readings ...*Reading) *Trail {
	readings = slices.Clone(readings)
	for i, r := range readings {
		r.ID = fmt.Sprint("b", i)
	}
	slices.Reverse(readings)
	return Trace(readings, key, pinned)
}

func outcomes(st *Stability) (text string) {
	for _, o := range st.Observations {
		text += o.PixelHash
	}
	return text
}

var pixelsGen = rapid.SampledFrom([]string{"x", "y", "z"})

func captures(pixels []string) (readings []*Reading) {
	for _, p := range pixels {
		readings = append(readings, capture("a", p))
	}
	return readings
}

func TestVerdictsFollowTheirDefinitions(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		all := rapid.SliceOfN(pixelsGen, 1, MaxObservations+5).Draw(t, "pixels")
		sample := all[max(0, len(all)-MaxObservations):]
		stretches := len(slices.Compact(slices.Clone(sample)))
		distinct := len(slices.Compact(slices.Sorted(slices.Values(sample))))
		want := Variation
		switch {
		case len(sample) < 2:
			want = Insufficient
		case distinct == 1:
			want = NoVariation
		case stretches > distinct:
			want = Recurring
		}
		if st := trace(true, captures(all)...).Stability; st.Verdict != want || st.Outcomes != distinct || outcomes(st) != strings.Join(sample, "") {
			t.Fatalf("%s of %d outcomes in %s, want %s of %d", st.Verdict, st.Outcomes, outcomes(st), want, distinct)
		}
	})
}

var flaws = []func(*Reading){
	func(r *Reading) { r.Dirty = true },
	func(r *Reading) { r.Fork = true },
	func(r *Reading) { r.Derived = &manifest.Derivation{} },
	func(r *Reading) { r.Error = "damaged" },
	func(r *Reading) { r.Shots[0].Status = manifest.Inherited },
	func(r *Reading) { r.Shots[0].Status = manifest.Failed },
	func(r *Reading) { r.Shots[0].Status = manifest.Skipped },
	func(r *Reading) { r.Shots[0].Key = "card@1x1" },
	func(r *Reading) { r.Commit = r.Commit[:7] },
	func(r *Reading) { r.Environment = nil },
}

var mismatches = []func(*Reading){
	func(r *Reading) { r.Commit = strings.Repeat("b", 40) },
	func(r *Reading) { r.Environment["browser"] = "2" },
	func(r *Reading) { r.Environment["fonts"] = "more" },
	func(r *Reading) { r.Settings = "other" },
}

func TestWhatIsExcludedIsCountedAndChangesNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		readings := captures(rapid.SliceOfN(pixelsGen, 1, 6).Draw(t, "pixels"))
		want := trace(true, readings...).Stability
		noise := rapid.SliceOfN(rapid.SampledFrom(slices.Concat(flaws, mismatches)), 1, 8).Draw(t, "noise")
		for _, edit := range noise {
			readings = slices.Insert(readings, rapid.IntRange(0, len(readings)-1).Draw(t, "at"), capture("a", pixelsGen.Draw(t, "its pixels"), edit))
		}
		got, excluded := trace(true, readings...).Stability, 0
		for _, e := range got.Excluded {
			excluded += e.Builds
		}
		if got.Verdict != want.Verdict || outcomes(got) != outcomes(want) || excluded != len(noise) {
			t.Fatalf("%s of %s with %d excluded, want %s of %s with %d", got.Verdict, outcomes(got), excluded, want.Verdict, outcomes(want), len(noise))
		}
	})
}

func TestAFlawedBuildHasNoEvidenceAndHidesNone(t *testing.T) {
	for i, flaw := range flaws[:8] {
		readings := append(captures([]string{"x", "y"}), capture("a", "x", flaw))
		if st := trace(true, readings...).Stability; st.Verdict != Insufficient {
			t.Errorf("flaw %d, selected: %s", i, st.Verdict)
		}
		if st := trace(false, readings...).Stability; st.Verdict != Variation {
			t.Errorf("flaw %d, not selected: %s", i, st.Verdict)
		}
	}
	for i, flaw := range flaws {
		if st := trace(true, capture("a", "x", flaw), capture("a", "y", flaw)).Stability; st.Verdict != Insufficient {
			t.Errorf("flaw %d on all: %s", i, st.Verdict)
		}
	}
}

func TestARunCountsOnceByItsNewestCapture(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		runs := rapid.SliceOfN(rapid.StringMatching("[1-4]"), 1, 10).Draw(t, "runs")
		var readings []*Reading
		var want string
		for i, run := range runs {
			pixels := pixelsGen.Draw(t, "pixels")
			readings = append(readings, capture("a", pixels, func(r *Reading) { r.Run = &manifest.Run{Provider: "ci", ID: run} }))
			if !slices.Contains(runs[i+1:], run) {
				want += pixels
			}
		}
		if got := outcomes(trace(true, readings...).Stability); got != want {
			t.Fatalf("counted %s, want %s", got, want)
		}
	})
}

func TestImportsAreFreshOnlyByTheirFilesOrTheirRun(t *testing.T) {
	for imports, want := range map[string]string{"x x": "x", "x y x": "xy", "x1 x2": "xx", "x1 y1": "y", "x1 x": "x", "x x1": "x", "x1 y2 x3": "xyx"} {
		var readings []*Reading
		for word := range strings.FieldsSeq(imports) {
			readings = append(readings, capture("a", word[:1], func(r *Reading) { r.Source, r.ImportedRun = "images", word[1:] }))
		}
		if got := outcomes(trace(true, readings...).Stability); got != want {
			t.Errorf("%s: counted %s, want %s", imports, got, want)
		}
	}
}

func TestOnlyTheLatestBuildsAreSearched(t *testing.T) {
	readings := []*Reading{capture("a", "y")}
	for range MaxBuilds - 1 {
		readings = append(readings, capture("b", "x"))
	}
	if st := trace(true, append(readings, capture("a", "x"))...).Stability; st.Verdict != Insufficient || st.Searched != MaxBuilds {
		t.Errorf("%s in %d builds", st.Verdict, st.Searched)
	}
}

func TestChanges(t *testing.T) {
	edits := map[string]func(*Reading){"": func(*Reading) {}, "dirty": flaws[0], "inherited": flaws[4], "browser": mismatches[1]}
	for builds, want := range map[string]string{
		"a:x b:x:inherited c:y d:x":             "first b0, changed b2 from b1, changed b3 from b2",
		"a:absent b:x c:absent d:absent e:x":    "added b1, removed b2 from b1, added b4 from b1",
		"a:x b:failed c:failed d:x":             "first b0, failed b1 from b0, recovered b3 from b0",
		"a:x b:failed c:y":                      "first b0, failed b1 from b0, changed b2 from b0",
		"a:x b:skipped b:y:dirty c:x":           "first b0",
		"a:x b:x:browser c:y":                   "first b0, environment b2 from b1",
		"a:x a:y a:x a:y b:x c:y":               "first b0, varied b1 from b0, changed b5 from b4",
		"a:x b:y a:x":                           "first b0, changed b1 from b2",
		"a:x a:failed b:failed c:x c:y:browser": "first b0, failed b1 from b0, recovered b3 from b0, environment b4 from b3",
	} {
		var readings []*Reading
		for word := range strings.FieldsSeq(builds) {
			parts := strings.Split(word+":", ":")
			readings = append(readings, capture(parts[0], parts[1], edits[parts[2]]))
		}
		var got []string
		for _, c := range slices.Backward(trace(false, readings...).Changes) {
			got = append(got, strings.TrimSuffix(fmt.Sprint(c.Kind, " ", c.Build, " from ", c.Base), " from "))
		}
		if strings.Join(got, ", ") != want {
			t.Errorf("%s: %q, want %s", builds, got, want)
		}
	}
}

func TestReadFindsWhatDecodingEverythingWould(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		ids := rapid.SliceOfNDistinct(rapid.StringMatching(`[ab<"é@\\]{1,3}`), 1, 6, rapid.ID).Draw(t, "ids")
		build := manifest.Build{Format: manifest.Format, BuildInfo: manifest.BuildInfo{ID: "b", Repo: "web"}}
		for _, id := range ids {
			for _, viewport := range []string{"1x1", "2x2"} {
				build.Shots = append(build.Shots, manifest.Shot{
					Key: id + "@" + viewport, ID: id, Status: manifest.Captured, PixelHash: "x", Image: manifest.Blob(strings.Repeat("0", 64)),
				})
			}
		}
		slices.SortFunc(build.Shots, func(a, b manifest.Shot) int { return cmp.Compare(a.Key, b.Key) })
		data, _ := json.Marshal(build)
		id := rapid.SampledFrom(ids).Draw(t, "id")
		for name, want := range map[string][]string{id: {id + "@1x1", id + "@2x2"}, id + "@2x2": {id + "@2x2"}, "c": nil} {
			r := Read(&build.BuildInfo, data, name)
			if got := Keys([]*Reading{r}, name); r.Error != "" || !slices.Equal(got, want) {
				t.Fatalf("%q: %q (%s), want %q", name, got, r.Error, want)
			}
		}
		if cut := data[:rapid.IntRange(0, len(data)-1).Draw(t, "cut")]; Read(&build.BuildInfo, cut, id).Error == "" {
			t.Fatalf("read %s", cut)
		}
	})
}

func TestChoose(t *testing.T) {
	builds := []manifest.BuildInfo{
		{ID: "5", Branch: "fix", DefaultBranch: "main"}, {ID: "4", Branch: "main", Project: "docs"},
		{ID: "3", Branch: "main"}, {ID: "2", Branch: "main"}, {ID: "1", Branch: "main"},
	}
	for q, want := range map[Query]string{
		{}:                             "321+0",
		{Preferred: "fix"}:             "5+0",
		{Preferred: "new", Limit: 2}:   "32+1",
		{Through: "2"}:                 "21+0",
		{Through: "4"}:                 "4+0",
		{Branch: "mian"}:               `no build is on the branch "mian": the branches are "fix", "main"`,
		{Project: "doc"}:               `no build is in the project "doc": the projects are "", "docs"`,
		{Through: "5", Branch: "main"}: `build 5 is not on the branch "main"`,
	} {
		w, err := Choose(builds, q)
		got := fmt.Sprint(err)
		if err == nil {
			got = ""
			for _, b := range w.Builds {
				got += b.ID
			}
			got += fmt.Sprint("+", w.Older)
		}
		if got != want {
			t.Errorf("%+v: %s, want %s", q, got, want)
		}
	}
}
