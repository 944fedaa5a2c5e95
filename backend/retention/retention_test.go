package retention_test

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/onionskin/onionskin/backend/catalog"
	"github.com/onionskin/onionskin/backend/index"
	"github.com/onionskin/onionskin/backend/manifest"
	"github.com/onionskin/onionskin/backend/retention"
	"github.com/onionskin/onionskin/backend/store/dir"
	"github.com/onionskin/onionskin/backend/store/storetest"
)

func onEachStore(t *testing.T, test func(*testing.T, *world)) {
	t.Run("folder", func(t *testing.T) {
		s, err := dir.Open(t.TempDir())
		if err != nil {
			t.Fatal(err)
		}
		test(t, newWorld(t, s))
	})
	t.Run("bucket", func(t *testing.T) { test(t, newWorld(t, storetest.FakeS3(t).Open(t, "shots"))) })
}

func TestWhatIsKept(t *testing.T) {
	w := newWorld(t, newMemory())
	for _, id := range []string{"base", "head", "approved", "latest", "lapsed-check", "lapsed-import", "checked", "imported", "origin", "old-head"} {
		w.put(w.full(id, "topic"))
	}
	w.put(w.full("docs", "main"), func(b *manifest.Build) { b.Project = "docs" })
	for _, id := range []string{"main-1", "main-2"} {
		w.put(w.full(id, "main"))
	}
	w.put(w.full("shallow", "main"), func(b *manifest.Build) { b.DefaultBranch = "" })
	w.put(w.full("dirty", "main"), func(b *manifest.Build) { b.Dirty = true })
	w.put(w.full("labelled", "topic"), func(b *manifest.Build) { b.Label = "v1" })
	w.put(w.full("fork", "main"), func(b *manifest.Build) { b.Label, b.Fork = "v1", true })
	w.put(w.full("foreign-base", "topic"))
	w.result(manifest.ResultInfo{ID: "old", Base: "main-1", Head: "old-head"})
	w.point(manifest.Approved, "topic", "approved")
	w.point(manifest.Latest, "topic", "latest")
	w.point(manifest.Checked, "dead", "lapsed-check")
	w.point(manifest.Imported, "topic", "imported")
	w.point(manifest.Imported, "dead", "lapsed-import")
	w.must(w.repo.PutApproval(w.ctx, &manifest.Approval{ID: "yes", Scope: "pull:1", Verdict: manifest.Accepted, Changes: []manifest.Change{{Key: "a"}}}))
	w.blob("left by an interrupted capture")

	w.pass(60 * day)
	w.result(manifest.ResultInfo{ID: "new", Base: "base", Head: "head"})
	w.in("other").result(manifest.ResultInfo{ID: "across", BaseRepo: "web", Base: "foreign-base", Head: "gone"})
	w.point(manifest.Checked, "topic", "checked")
	w.put(w.draft("heir", "topic", "origin"), func(b *manifest.Build) {
		b.Shots[0].Status, b.Shots[0].From = manifest.Inherited, "origin"
		b.Derived = &manifest.Derivation{From: []string{"origin"}}
	})
	w.options.Builds, w.options.Repo = 2, "web"
	w.settle()

	w.expectOnly("base", "head", "approved", "latest", "checked", "imported", "docs", "main-2", "shallow", "labelled", "foreign-base", "heir")
	w.expect("results", "new")
	w.expect("approvals", "yes")
}

func TestTheDefaultLimits(t *testing.T) {
	w := newWorld(t, newMemory())
	var want []string
	for i := range 101 {
		want = append(want, w.put(w.draft(fmt.Sprint("main-", i), "main")).ID)
	}
	w.put(w.draft("topic", "topic"))
	w.pass(31*day - time.Hour)
	w.gc()
	w.expect("trash")
	w.pass(2 * time.Hour)
	w.gc()
	w.expect("builds", want[1:]...)
}

func TestWithNoDefaultBranchEachBranchIsKeptLikeOne(t *testing.T) {
	w := newWorld(t, newMemory())
	for i, branch := range []string{"", "", "trunk", "trunk", "topic"} {
		w.put(w.draft(fmt.Sprint("b", i), branch), func(b *manifest.Build) { b.DefaultBranch = "" })
	}
	w.options.Builds = 1
	w.pass(60 * day)
	w.settle()
	w.expectOnly("b1", "b3", "b4")
}

func TestObjectsLeaveThroughTheTrash(t *testing.T) {
	onEachStore(t, func(t *testing.T, w *world) {
		w.put(w.full("main", "main"))
		w.put(w.full("old", "topic"))
		w.result(manifest.ResultInfo{ID: "old", Base: "main", Head: "old"})
		_, err := w.catalog.Reindex(w.ctx, index.Options{WindowDays: 7})
		w.must(err)
		w.pass(60 * day)

		before := w.list("")
		w.options.DryRun = true
		plan := w.gc()
		if !slices.Equal(before, w.list("")) {
			t.Fatal("a dry run wrote")
		}
		w.options.DryRun = false
		done := w.gc()
		if got := done.Repos[0].Trashed; !reflect.DeepEqual(plan.Repos, done.Repos) || got.Builds != 1 || got.Results != 1 || got.Blobs == 0 {
			t.Fatalf("planned %+v\ndid %+v", plan, done)
		}
		w.expect("trash/builds", "old")
		w.expect("trash/results", "old")
		w.expect("blobs", w.whole()...)
		if root, _ := storetest.Get(t, w, manifest.IndexKey); strings.Contains(root, `"old"`) || !strings.Contains(root, `"windowDays":7`) {
			t.Errorf("the root index is %s", root)
		}

		w.pass(day - time.Minute)
		if got := w.gc().Repos[0]; got.Waiting != done.Repos[0].Trashed || len(got.Changes) > 0 {
			t.Fatalf("within the day: %+v", got)
		}
		w.pass(time.Minute)
		if got := w.gc().Repos[0]; got.Purged != done.Repos[0].Trashed {
			t.Fatalf("after the day: %+v", got)
		}
		w.expectOnly("main")
	})
}

func TestHigherLimitsUndoASweep(t *testing.T) {
	onEachStore(t, func(t *testing.T, w *world) {
		w.put(w.full("topic", "topic"))
		w.result(manifest.ResultInfo{ID: "review", Base: "topic", Head: "topic"})
		w.pass(10 * day)
		w.options.Days = 1
		trashed := w.gc().Repos[0].Trashed
		w.expect("builds")
		w.options.Days = 31
		if got := w.gc().Repos[0].Restored; got != trashed {
			t.Errorf("restored %+v of %+v", got, trashed)
		}
		w.expect("results", "review")
		w.settle()
		w.expectOnly("topic")
	})
}

func TestFrozenYoungAndForeignObjectsStay(t *testing.T) {
	onEachStore(t, func(t *testing.T, w *world) {
		w.put(w.draft("main", "main"))
		_, err := w.repo.Freeze(w.ctx, "https://fonts.example/a", catalog.Resource{Body: []byte("font")})
		w.must(err)
		for _, key := range []string{"web/blobs/.DS_Store", "web/builds/notes.txt", "web/trash/notes.txt", "models/blobs/" + strings.Repeat("a", 64)} {
			w.write(key, "someone else's")
		}
		w.pass(400 * day)
		w.blob("of a capture under way")
		w.pass(day - time.Minute)
		if report := w.gc(); len(report.Repos) != 1 || len(report.Repos[0].Changes) > 0 || report.Repos[0].Kept.Blobs != 2 {
			t.Errorf("%+v", report)
		}
	})
}

func TestARepoOrProjectNarrowsTheSweep(t *testing.T) {
	w := newWorld(t, newMemory())
	other := w.in("Acme/Other")
	other.put(other.full("other", "topic"))
	w.put(w.full("app", "topic"))
	w.put(w.full("docs", "topic"), func(b *manifest.Build) { b.Project = "docs" })
	w.pass(60 * day)
	w.options.Repo, w.options.Project = "web", "docs"
	w.settle()
	w.expectOnly("app")
	other.expectOnly("other")

	w.options.Repo, w.options.Project = "", ""
	w.gc()
	w.options.Project = "docs"
	w.settle()
	w.expect("trash/builds", "app")
	other.expect("trash/builds", "other")
}

// cluttered has something for a sweep to restore, to trash and to purge, and one of each kind of document.
func cluttered(t *testing.T) (*world, *manifest.Build) {
	w := newWorld(t, newMemory())
	kept := w.put(w.full("main", "main"))
	w.put(w.draft("first", "topic", "first", "reused"))
	w.pass(10 * day)
	w.put(w.draft("second", "topic", "second"))
	w.result(manifest.ResultInfo{ID: "review", Base: "main", Head: "second"})
	w.point(manifest.Approved, "main", "main")
	w.pass(25 * day)
	late := w.draft("late", "main", "reused")
	w.gc()
	w.put(late)
	w.pass(25 * day)
	return w, kept
}

func TestNothingIsRemovedAfterAnUnreadableObject(t *testing.T) {
	_, sample := cluttered(t)
	for _, key := range []string{
		"web/builds/main.json", "web/trash/builds/first.json", "web/results/review.json", "web/frozen/a.json",
		"web/baselines/approved/_/main/_.json", "web/blobs/" + string(sample.Files), "zoo/builds/a.json",
	} {
		for _, text := range []string{`{"format":1,"id":`, `{"format":2}`, `{"format":1}`} {
			w, _ := cluttered(t)
			w.write(key, text)
			before := w.list("")
			_, err := retention.Collect(w.ctx, w.catalog, w.options)
			if err == nil || !strings.Contains(err.Error(), key) || !slices.Equal(before, w.list("")) {
				t.Errorf("with %s at %s: %v", text, key, err)
			}
		}
	}
}

func TestRefusals(t *testing.T) {
	for want, spoil := range map[string]func(*world, *manifest.Build){
		"belongs at web/builds/main.json": func(w *world, _ *manifest.Build) {
			w.write("web/builds/copy.json", `{"format":1,"id":"main","repo":"web"}`)
		},
		"which files web/builds/main.json needs":       func(w *world, b *manifest.Build) { w.must(w.Delete(w.ctx, w.repo.BlobKey(b.Files))) },
		"format.json in memory: written by a newer":    func(w *world, _ *manifest.Build) { w.write("format.json", `{"format":2}`) },
		"web/index.json in memory: written by a newer": func(w *world, _ *manifest.Build) { w.write("web/index.json", `{"format":2}`) },
		`has no repo "wbe"`:                            func(w *world, _ *manifest.Build) { w.options.Repo = "wbe" },
		"--keep-days is 0":                             func(w *world, _ *manifest.Build) { w.options.Days = 0 },
		"--keep-builds is 0":                           func(w *world, _ *manifest.Build) { w.options.Builds = 0 },
	} {
		w, kept := cluttered(t)
		spoil(w, kept)
		before := w.list("")
		err := w.sweepThrough(func(string, string) error { return nil })
		if err == nil || !strings.Contains(err.Error(), want) || !slices.Equal(before, w.list("")) {
			t.Errorf("want %q and no change, got %v", want, err)
		}
	}
}

func TestAFailureOfAnyRequestLosesNothing(t *testing.T) {
	broken := errors.New("the connection broke")
	for failing := int32(1); ; failing++ {
		w, _ := cluttered(t)
		before := w.list("")
		var requests atomic.Int32
		var planned atomic.Bool
		err := w.sweepThrough(func(method, _ string) error {
			if method == "Put" {
				planned.Store(true)
			}
			if requests.Add(1) == failing {
				return broken
			}
			return nil
		})
		if requests.Load() < failing {
			w.must(err)
			return
		}
		if !errors.Is(err, broken) || strings.Contains(err.Error(), "nothing was removed") && (planned.Load() || !slices.Equal(before, w.list(""))) {
			t.Fatalf("request %d: %v", failing, err)
		}
		w.whole()
		w.settle()
		w.expectOnly("main", "late")
	}
}

func TestAStalePlanDeletesNothing(t *testing.T) {
	w, _ := cluttered(t)
	err := w.sweepThrough(func(method, key string) error {
		if method == "List" && key == "web/frozen" {
			w.pass(13 * time.Hour)
		} else if method == "Delete" {
			t.Errorf("deleted %s", key)
		}
		return nil
	})
	if err == nil || !strings.Contains(err.Error(), "more than 12 hours old") {
		t.Fatal(err)
	}
}

func TestRequestsGrowInStepWithTheStore(t *testing.T) {
	requests := func(builds int) int32 {
		w := newWorld(t, newMemory())
		for i := range builds {
			w.put(w.full(fmt.Sprint("b", i), []string{"main", "topic"}[i%2]))
		}
		w.pass(60 * day)
		var n atomic.Int32
		w.must(w.sweepThrough(func(string, string) error { n.Add(1); return nil }))
		return n.Load()
	}
	if small, large := requests(10), requests(100); large > 10*small {
		t.Errorf("%d requests for 10 builds, %d for 100", small, large)
	}
}
