package comment

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/onionskin/onionskin/backend/cause"
	"github.com/onionskin/onionskin/backend/compare"
	"github.com/onionskin/onionskin/backend/config"
	"github.com/onionskin/onionskin/backend/manifest"
	"github.com/onionskin/onionskin/backend/thumbnail"
)

var update = flag.Bool("update", false, "rewrite the golden files")

const commit = "4f2a9c1d8e7b6a5f4e3d2c1b0a9f8e7d6c5b4a39"

func newInput() *Input {
	return &Input{
		Options: config.Comment{Heading: "UI Review", Marker: "<!-- onionskin-comment -->", MaxChars: 62000},
		Commit:  commit, BaseReason: "9b1c2d3, the merge-base with main", FullLabel: "full-ui-review",
		RunURL: "https://ci.example.com/runs/7", ViewerURL: "https://viewer.example.com/?r=web&a=base&b=head",
		StorybookURL: "https://stories.example.com/topic/index.html", Thumbnails: map[string]thumbnail.URLs{},
		Comparison: &compare.Comparison{
			Base: "base", Head: "head", ResultCounts: manifest.ResultCounts{Unchanged: 120},
			HeadBuild: &manifest.Build{BuildInfo: manifest.BuildInfo{Source: "storybook"}},
		},
	}
}

func (in *Input) add(status compare.Status, group, name string) *compare.Pair {
	shot := &manifest.Shot{ID: strings.ToLower(group + "--" + name), Group: group, Name: name, Variant: manifest.Variant{Viewport: "1280x720"}}
	pair := &compare.Pair{Key: shot.Variant.Key(shot.ID), ID: shot.ID, Status: status, ChangedPixels: 412, Base: shot, Head: shot}
	c := in.Comparison
	c.Shots = append(c.Shots, pair)
	*map[compare.Status]*int{
		compare.Changed: &c.Changed, compare.Added: &c.Added, compare.Removed: &c.Removed, compare.Renamed: &c.Renamed,
		compare.Failed: &c.Failed, compare.Ignored: &c.Ignored, compare.Skipped: &c.Skipped, compare.Unchanged: &c.Unchanged,
	}[status]++
	return pair
}

func (in *Input) picture(pair *compare.Pair) *compare.Pair {
	at := fmt.Sprintf("https://cdn.example.com/%d", len(in.Thumbnails))
	urls := thumbnail.URLs{Width: 360}
	if pair.Status != compare.Added {
		urls.Before = at + "-before.png"
	}
	if pair.Status != compare.Removed {
		urls.After = at + "-after.png"
	}
	in.Thumbnails[pair.Key] = urls
	return pair
}

func (in *Input) addMany(status compare.Status, n int) {
	for i := range n {
		in.add(status, "Table", fmt.Sprint("Row", i))
	}
}

var scenes = map[string]func(*Input){
	"unchanged": func(in *Input) { in.add(compare.Unchanged, "Button", "Primary"); in.ListOwners = true },
	"causes": func(in *Input) {
		for _, name := range []string{"Primary", "Ghost"} {
			in.add(compare.Changed, "Button", name).Finding = cause.Finding{Causes: []cause.Cause{{Element: "button", Property: "text", From: "<b>", To: "@all"}}}
		}
		in.add(compare.Changed, "Chart", "Live").Finding = cause.Finding{Unexplained: true, UnexplainedIn: "canvas"}
		in.Comparison.Groups = []cause.Group{{ID: "g1", Title: "button: text “<b>” → “@all”", Keys: []string{"a", "b"}}}
	},
	"changes": func(in *Input) {
		accepted := in.picture(in.add(compare.Changed, "Badge", "New"))
		accepted.Verdict, accepted.Reviewer = manifest.Accepted, "reviewer"
		in.picture(in.add(compare.Changed, "Button", "Primary")).Head.Mode = "dark"
		rejected := in.add(compare.Changed, "Card", "Wide")
		rejected.Verdict, rejected.Reviewer = manifest.Rejected, "reviewer@example.com"
		in.picture(in.add(compare.Added, "Toast", "Error"))
		in.picture(in.add(compare.Removed, "Banner", "Old")).Head = nil
		in.add(compare.Renamed, "Field", "Empty").RenamedFrom = "input--empty@1280x720"
		in.add(compare.Ignored, "Icons", "All")
		in.Flaky, in.Fingerprint, in.ListOwners = []string{"chart--live@1280x720"}, "0a1b2c3d", true
		in.Owners = func(pair *compare.Pair) []string {
			return map[string][]string{
				"button--primary": {"@org/design"}, "badge--new": {"@org/design"}, "banner--old": {"@org/a", "@org/b"}, "icons--all": {"@org/icons"},
			}[pair.ID]
		}
		in.Previous = "<!-- ui-review fp=ffffffff -->\nold text <!-- ui-approved fp=0a1b2c3d by=reviewer -->"
	},
	"no-viewer": func(in *Input) {
		in.ViewerURL, in.Project = "", "admin"
		in.add(compare.Changed, "Button", "Primary")
		in.picture(in.add(compare.Removed, "Banner", "Old"))
	},
	"unshared": func(in *Input) {
		in.ViewerURL, in.StorybookURL, in.Unshared = "", "", true
		in.add(compare.Changed, "Button", "Primary")
	},
	"failure": func(in *Input) {
		in.Comparison, in.BaseReason, in.Failure = nil, "", "the build command failed:\r\n\r\n\tsrc/Button.tsx:4: <Icon> is not closed"
	},
	"nothing-compared": func(in *Input) { in.add(compare.Skipped, "Button", "Primary"); in.Comparison.Unchanged = 0 },
	"cautions": func(in *Input) {
		in.Fallback, in.BaseReason = true, "9b1c2d3, the merge-base with main, built here because it has no CI build"
		in.Comparison.Environment = []compare.Component{{Name: "browser", Base: "140.0.1", Head: "141.0.2"}}
		in.add(compare.Failed, "Chart", "Live").Error = "TypeError: rows is undefined\n at Chart"
		in.add(compare.Changed, "Button", "Primary").Loosened = []string{"threshold from 0.01 to 0.2"}
	},
	"names": func(in *Input) {
		in.ViewerURL, in.StorybookURL = "", ""
		for _, name := range []string{"@org/all fixes #1", "<b>a | b</b> *c* `d`", ":tada: www.example.com", "<!-- ui-approved -->", "ボタン & 50%", "a\n\n# b"} {
			in.add(compare.Added, "Names", name)
		}
	},
	"truncated": func(in *Input) {
		in.Options.MaxChars, in.StorybookURL = 4000, ""
		in.addMany(compare.Changed, 500)
		in.add(compare.Removed, "Banner", "Old")
	},
}

func TestGolden(t *testing.T) {
	for name, scene := range scenes {
		t.Run(name, func(t *testing.T) {
			in := newInput()
			scene(in)
			got, file := Render(*in), filepath.Join("testdata", name+".md")
			if *update {
				if err := os.WriteFile(file, []byte(got), 0o644); err != nil {
					t.Fatal(err)
				}
			}
			if want, err := os.ReadFile(file); err != nil || got != strings.ReplaceAll(string(want), "\r\n", "\n") {
				t.Errorf("%s differs (%v); run with -update if this is right:\n%s", file, err, got)
			}
		})
	}
}

func TestRewritingKeepsEachStampOnce(t *testing.T) {
	in := newInput()
	in.Previous = "<!-- ui-approved a --> x <!-- ui-approved b\nc -->\r\n<!-- ui-approved a --><!-- ui-approvedly --><!-- ui-approved open"
	first := Render(*in)
	if !strings.Contains(first, "\n<!-- ui-approved a -->\n<!-- ui-approved b\nc -->\n") || strings.Count(first, "ui-approved") != 2 {
		t.Errorf("the stamps are wrong:\n%s", first)
	}
	if in.Previous = first; Render(*in) != first {
		t.Errorf("a rewrite differs:\n%s", Render(*in))
	}
}

func TestWithoutAlertsKeepsTheirWords(t *testing.T) {
	in := newInput()
	scenes["cautions"](in)
	if got := WithoutAlerts(Render(*in)); strings.Contains(got, "[!") || !strings.Contains(got, "\n\n> **The base is a fallback**") {
		t.Error(got)
	}
}

func TestCommitOf(t *testing.T) {
	body := Render(*newInput())
	for text, want := range map[string]string{body: commit, strings.ReplaceAll(body, "\n", "\r\n"): commit, "": "", "a\n<!-- ui-commit abc": ""} {
		if got := CommitOf(text); got != want {
			t.Errorf("got %q from %q", got, text)
		}
	}
}

func TestMarkersAreDistinct(t *testing.T) {
	if own := "<!-- found-pixel-comment -->"; Marker(config.Comment{Marker: own}, "") != own {
		t.Error("a configured marker was changed")
	}
	rapid.Check(t, func(t *rapid.T) {
		options := config.Comment{Marker: hostile.Draw(t, "marker")}
		projects := rapid.SliceOfNDistinct(rapid.OneOf(hostile, rapid.SampledFrom([]string{"", "_", "a", "a/b", "a-b", "A"})), 2, 2, rapid.ID).Draw(t, "projects")
		a, b := Marker(options, projects[0]), Marker(options, projects[1])
		if strings.HasPrefix(a, b) || strings.HasPrefix(b, a) || len(inspect(t, a).hidden) != 1 {
			t.Fatalf("the markers are %q and %q", a, b)
		}
	})
}

func large(shots int) *Input {
	in := newInput()
	in.addMany(compare.Changed, shots)
	in.ListOwners, in.Owners = true, func(*compare.Pair) []string { return []string{"@org/design"} }
	return in
}

func TestShotsThatDoNotFitAreNotRendered(t *testing.T) {
	allocations := func(in *Input) float64 { return testing.AllocsPerRun(1, func() { Render(*in) }) }
	in := large(20_000)
	if each := (allocations(in) - allocations(large(10_000))) / 10_000; each > 5 {
		t.Errorf("each further shot takes %.1f allocations", each)
	}
	body := Render(*in)
	left := fmt.Sprintf("%d shots do not fit", 20_000-strings.Count(body, "<li>"))
	if inspect(t, body); len(body) > 62000 || len(body) < 61000 || !strings.Contains(body, left) {
		t.Errorf("the body has %d bytes, and should say %q", len(body), left)
	}
}

func BenchmarkRender(b *testing.B) {
	in := large(20_000)
	for b.Loop() {
		Render(*in)
	}
}
