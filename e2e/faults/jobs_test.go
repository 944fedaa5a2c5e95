//go:build linux

package faults

import (
	"os"
	"slices"

	"github.com/onionskin/onionskin/backend/manifest"
)

// job is a command that writes, with what holds once it has succeeded.
type job struct {
	name, line string
	// prepare, if set, changes the seed. reset, if set, readies the checkout for each run.
	prepare, reset func(world)
	done           func(world)
}

var (
	importing = job{
		name: "capture", line: "onionskin capture fresh --label fresh",
		prepare: func(w world) { fresh.writeTo(w.checkout + "/fresh") },
		done: func(w world) {
			if !fresh.are(w.labelled("fresh")) {
				w.Error("the build does not hold the pictures")
			}
			w.isIndexed("web")
		},
	}
	fresh = pictures{"a.png": 50, "b.png": 51, "c.png": 3, "d.png": 30}

	shooting = job{
		name: "browser", line: "onionskin capture site --label site --workers 1",
		prepare: func(w world) {
			needBrowser(w.T)
			for _, colour := range []string{"red", "blue"} {
				write(w.checkout+"/site/"+colour+".html", []byte(`<body style="background: `+colour+`">`))
			}
		},
		done: func(w world) {
			if counts := w.labelled("site").Counts; counts.Captured+counts.Inherited != 2 {
				w.Errorf("the build has %+v", counts)
			}
			w.noBrowserIsLeft()
			w.tempIsEmpty()
		},
	}

	approving = job{
		name: "approve", line: "onionskin approve a.png b.png old/* new/*",
		done: func(w world) {
			if !edited.are(w.baseline()) {
				w.Error("the baseline does not hold the approved pictures")
			}
			w.hasVerdicts()
		},
	}

	approvingIntoFolder = job{
		name: "approve into a folder", line: approving.line,
		prepare: func(w world) {
			approved.writeTo(w.checkout + "/shots")
			w.exits(2, "onionskin check shots --baseline-dir baseline")
			w.exits(0, "onionskin approve")
			edited.writeTo(w.checkout + "/shots")
			w.exits(1, "onionskin check shots --baseline-dir baseline")
			check(os.Rename(w.checkout+"/baseline", w.checkout+"/committed"))
		},
		reset: func(w world) {
			// The folder itself may be a mount point.
			_ = os.RemoveAll(w.checkout + "/baseline")
			check(os.CopyFS(w.checkout+"/baseline", os.DirFS(w.checkout+"/committed")))
		},
		done: func(w world) {
			w.hasVerdicts()
			if names := files(w.checkout + "/baseline"); len(names) != len(edited)+1 {
				w.Errorf("the folder holds %v", names)
			}
			if o := w.exits(0, "onionskin check shots --baseline-dir baseline --json"); o.Get("unchanged").Int() != 4 || o.Get("shots.#").Int() != 4 {
				w.Errorf("the folder is not the approved baseline: %s", o.Raw)
			}
		},
	}

	indexing = job{
		name: "indexer", line: "indexer",
		prepare: func(w world) { w.putOld("web", "late", "", approved) },
		done: func(w world) {
			w.isIndexed("web")
			w.isIndexed("app")
		},
	}

	collecting = job{
		name: "gc", line: "onionskin gc",
		done: func(w world) {
			// A build that was copied and not yet deleted stays in both places for a day.
			if w.has("web/trash/builds/doomed.json") || !w.has("web/trash/builds/expired.json") {
				w.Error("gc did not purge one build and trash another")
			}
			if !approved.are(w.baseline()) {
				w.Error("the baseline has changed")
			}
			w.isIndexed("web")
		},
	}
)

// hasVerdicts checks that each change from approved to edited is accepted.
func (w world) hasVerdicts() {
	w.Helper()
	var keys []string
	for change, a := range manifest.Verdicts(must(w.repo().Index(w.Context())).Approvals, "branch:main", "") {
		if a.Verdict == manifest.Accepted && !slices.Contains(w.approvals, a.ID) {
			keys = append(keys, change.Key)
		}
	}
	if slices.Sort(keys); !slices.Equal(keys, []string{"a.png", "b.png", "new/e.png", "old/d.png"}) {
		w.Errorf("accepted are %v", keys)
	}
}

func (j job) seed(w world) world {
	if j.prepare != nil {
		j.prepare(w)
	}
	return w
}

func (j job) start(w world) world {
	if j.reset != nil {
		j.reset(w)
	}
	return w
}

// recovers is what must follow any fault: nothing is damaged, and the same command then does its job.
func (j job) recovers(w world) {
	w.Helper()
	w.isWhole()
	if j.name == shooting.name {
		w.noBrowserIsLeft()
	}
	w.exits(0, j.line)
	j.succeeded(w)
}

func (j job) succeeded(w world) {
	w.Helper()
	w.isWhole()
	j.done(w)
}
