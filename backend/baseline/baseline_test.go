package baseline

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/onionskin/onionskin/backend/catalog"
	"github.com/onionskin/onionskin/backend/compare"
	"github.com/onionskin/onionskin/backend/manifest"
	"github.com/onionskin/onionskin/backend/pixel"
	"github.com/onionskin/onionskin/backend/review"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func newLoop(t *testing.T, folder string) *Loop {
	cat := must(catalog.Open(t.Context(), catalog.Location{URL: t.TempDir()}))
	return &Loop{Catalog: cat, Repo: cat.Repo("web"), Branch: "main", Checkout: t.TempDir(), Folder: folder}
}

// check stores a build with a plain image for each key, and checks it.
func check(t *testing.T, l *Loop, browser string, shades map[string]uint8) *Check {
	build := &manifest.Build{BuildInfo: manifest.BuildInfo{Branch: l.Branch}, Environment: map[string]string{"browser": browser}, Rules: pixel.DefaultRules()}
	for key, shade := range shades {
		picture := image.NewRGBA(image.Rect(0, 0, 4, 4+len(key)))
		draw.Draw(picture, picture.Rect, image.NewUniform(color.Gray{shade}), image.Point{}, draw.Src)
		var encoded bytes.Buffer
		if err := png.Encode(&encoded, picture); err != nil {
			t.Fatal(err)
		}
		hashes := must(pixel.Fingerprint(encoded.Bytes()))
		build.Shots = append(build.Shots, manifest.Shot{
			Key: key, ID: key, Status: manifest.Captured, Width: hashes.Width, Height: hashes.Height, PixelHash: hashes.Hash,
			Image: must(l.Repo.PutBlob(t.Context(), encoded.Bytes(), ".png")),
		})
	}
	if err := l.Repo.PutBuild(t.Context(), build); err != nil {
		t.Fatal(err)
	}
	return must(l.Check(t.Context(), build))
}

func bothKeepers(t *testing.T, test func(*testing.T, *Loop)) {
	for name, folder := range map[string]string{"store": "", "folder": "shots"} {
		t.Run(name, func(t *testing.T) { test(t, newLoop(t, folder)) })
	}
}

func TestAnyRunOfApprovalsLeavesExactlyWhatWasApproved(t *testing.T) {
	keys := []string{"a", "A", "a/b", "a_b", "con", `x|:#%+"<b>`, "日本語", strings.Repeat("long", 80)}
	bothKeepers(t, func(t *testing.T, l *Loop) {
		random := rand.New(rand.NewPCG(1, 2))
		for round := range 25 {
			shades := map[string]uint8{"always": 0}
			for _, key := range keys {
				if random.IntN(3) > 0 {
					shades[key] = uint8(100 * random.IntN(3))
				}
			}
			check(t, l, "1", shades)
			must(l.Approve(t.Context(), nil, "tester"))
			if after := check(t, l, "1", shades); after.Unchanged != len(shades) || len(after.Shots) != len(shades) || !after.Trustworthy() {
				t.Fatalf("round %d: after approving %v: %+v", round, slices.Sorted(maps.Keys(shades)), after.ResultCounts)
			}
			if files := must(filepath.Glob(l.Checkout + "/shots/*.png")); len(files) > len(shades) {
				t.Fatalf("round %d: stale files among %v", round, files)
			}
		}
	})
}

func TestChangesTooSmallToReportDoNotAddUp(t *testing.T) {
	bothKeepers(t, func(t *testing.T, l *Loop) {
		for shade := range uint8(10) {
			if check(t, l, "1", map[string]uint8{"drifts": 100 + shade, "other": 20 * shade}).Shots[0].Status == compare.Changed {
				return
			}
			must(l.Approve(t.Context(), nil, "tester"))
		}
		t.Error("ten shades of drift were never reported")
	})
}

func TestARejectedChangeStaysOutUnlessItIsNamed(t *testing.T) {
	bothKeepers(t, func(t *testing.T, l *Loop) {
		check(t, l, "1", map[string]uint8{"a": 0, "bb": 0})
		must(l.Approve(t.Context(), nil, "tester"))
		changed := map[string]uint8{"a": 200, "bb": 200}
		c := check(t, l, "1", changed)
		must(review.Decide(t.Context(), l.Catalog, c.Comparison, c.Shots[:1], manifest.Rejected, "tester"))
		if a := must(l.Approve(t.Context(), nil, "tester")); len(a.Accepted) != 1 || len(a.Rejected) != 1 || !check(t, l, "1", changed).Differs() {
			t.Fatalf("approval = %+v", a)
		}
		must(l.Approve(t.Context(), []string{"a"}, "tester"))
		if check(t, l, "1", changed).Differs() {
			t.Error("the named change was not accepted")
		}
	})
}

func TestAnotherEnvironmentIsNamedAndNeverMixedIn(t *testing.T) {
	bothKeepers(t, func(t *testing.T, l *Loop) {
		check(t, l, "1", map[string]uint8{"a": 0, "bb": 0})
		must(l.Approve(t.Context(), nil, "tester"))
		elsewhere := map[string]uint8{"a": 200, "bb": 200}
		c := check(t, l, "2", elsewhere)
		if c.Trustworthy() || !slices.Equal(c.Environment, []compare.Component{{Name: "browser", Base: "1", Head: "2"}}) {
			t.Fatalf("trustworthy = %v, environment = %v", c.Trustworthy(), c.Environment)
		}
		if _, err := l.Approve(t.Context(), []string{"a"}, "tester"); (err != nil) != (l.Folder != "") {
			t.Errorf("approving a part: %v", err)
		}
		must(l.Approve(t.Context(), nil, "tester"))
		if c := check(t, l, "2", elsewhere); !c.Trustworthy() || c.Differs() || len(c.Environment) > 0 {
			t.Errorf("after moving: %+v", c.Comparison)
		}
	})
}

func TestCheckoutsThatShareAStoreLoseNoApproval(t *testing.T) {
	first := newLoop(t, "")
	all := map[string]uint8{}
	var loops []*Loop
	for i := range 4 {
		all[strings.Repeat("k", i+1)] = 0
	}
	for range all {
		l := *first
		l.Checkout = t.TempDir()
		check(t, &l, "1", all)
		loops = append(loops, &l)
	}
	var group sync.WaitGroup
	for i, l := range loops {
		group.Go(func() { must(l.Approve(t.Context(), []string{strings.Repeat("k", i+1)}, fmt.Sprint(i))) })
	}
	group.Wait()
	if c := check(t, first, "1", all); c.Unchanged != len(all) {
		t.Errorf("counts = %+v", c.ResultCounts)
	}
}

func TestApproveLeavesWhatOthersChangedAfterTheCheck(t *testing.T) {
	bothKeepers(t, func(t *testing.T, l *Loop) {
		check(t, l, "1", map[string]uint8{"a": 0, "bb": 0})
		must(l.Approve(t.Context(), nil, "tester"))
		check(t, l, "1", map[string]uint8{"a": 200, "bb": 0})

		teammate := *l
		teammate.Checkout = t.TempDir()
		if l.Folder != "" {
			teammate.Folder = filepath.Join(l.Checkout, l.Folder)
		}
		check(t, &teammate, "1", map[string]uint8{"a": 0, "bb": 100, "ccc": 0})
		must(teammate.Approve(t.Context(), nil, "teammate"))

		if a := must(l.Approve(t.Context(), nil, "tester")); len(a.Accepted) != 1 || len(a.Outdated) != 2 {
			t.Errorf("approval = %+v", a)
		}
		if c := check(t, l, "1", map[string]uint8{"a": 200, "bb": 100, "ccc": 0}); c.Unchanged != 3 {
			t.Errorf("counts = %+v", c.ResultCounts)
		}
	})
}

func TestAChangeThatWasUndoneDiffersWhenItComesBack(t *testing.T) {
	bothKeepers(t, func(t *testing.T, l *Loop) {
		for _, shade := range []uint8{0, 200, 0} {
			check(t, l, "1", map[string]uint8{"a": shade})
			must(l.Approve(t.Context(), nil, "tester"))
		}
		if !check(t, l, "1", map[string]uint8{"a": 200}).Differs() {
			t.Error("an approval of an earlier baseline let it pass")
		}
	})
}

func TestAListingSurvivesKeepingBothSidesOfAMerge(t *testing.T) {
	const merged = `{"format": 1, "shots": [
    {"key":"a","id":"a","file":"a.png"},
    {"key":"c","id":"c","file":"c.png"}
    {"key":"a","id":"a","file":"a.png"},
    {"key":"b","id":"b","file":"b.png"}
  ]}`
	if l, err := parseListing([]byte(strings.ReplaceAll(merged, "\n", "\r\n"))); err != nil || len(l.Shots) != 3 {
		t.Errorf("listing = %+v, %v", l, err)
	}
}

func TestAComponentFolderWithoutAStoryIsFound(t *testing.T) {
	l := newLoop(t, "")
	for _, folder := range []string{"Button/stories", "Buttons", "Card", ".cache"} {
		if err := os.MkdirAll(filepath.Join(l.Checkout, "ui/src/components", folder), 0o777); err != nil {
			t.Fatal(err)
		}
	}
	build := &manifest.Build{Shots: []manifest.Shot{{File: "./src/components/Button/stories/a.stories.tsx"}, {File: "../ui/src/components/Card/b.stories.tsx"}}}
	if got := must(l.Uncovered([]string{"./ui/src/components/*"}, build)); !slices.Equal(got, []string{"ui/src/components/Buttons"}) {
		t.Errorf("uncovered = %v", got)
	}
	if _, err := l.Uncovered([]string{"src/typo/*"}, build); err == nil {
		t.Error("a glob that matches nothing guards nothing, and was accepted")
	}
}
