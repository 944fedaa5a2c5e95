//go:build linux

package faults

import (
	"fmt"
	"maps"
	"net/http"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/onionskin/onionskin/backend/store/storetest"
)

func TestSixteenWritersRaceWithGC(t *testing.T) {
	t.Parallel()
	t.Run("folder", func(t *testing.T) { race(t, inNewFolder(t)) })
	t.Run("MinIO", func(t *testing.T) { race(t, inBucket(t, storetest.MinIO(t))) })
}

// colleague has a checkout of their own, with these pictures in shots.
func (w world) colleague(shots pictures) world {
	other := w
	other.checkout = w.TempDir()
	write(other.checkout+"/onionskin.config.json", must(os.ReadFile(w.checkout+"/onionskin.config.json")))
	shots.writeTo(other.checkout + "/shots")
	return other
}

func race(t *testing.T, p place) {
	w := newWorld(t)
	type writer struct {
		world
		line string
	}
	var writers []writer
	// Five add a shot each to one baseline, whose old build gc then wants.
	want := maps.Clone(approved)
	for i := range 5 {
		name, shots := fmt.Sprint("added-", i, ".png"), maps.Clone(approved)
		shots[name], want[name] = 60+i, 60+i
		other := w.colleague(shots)
		other.exits(1, "onionskin check shots")
		writers = append(writers, writer{other, "onionskin approve " + name})
	}
	for _, key := range []string{"b.png", "c.png", "new/e.png"} {
		writers = append(writers, writer{w, w.verdict("v1", "checked", key)})
	}
	// Eight capture pictures that gc is trashing, restoring or purging.
	captured := map[string]pictures{}
	for i := range 8 {
		label := fmt.Sprint("race-", i)
		captured[label] = pictures{"a.png": 21 + i%2, "b.png": 30, "c.png": 10, "d.png": 70 + i}
		writers = append(writers, writer{w.colleague(captured[label]), "onionskin capture shots --label " + label})
	}

	w = w.copyTo(t, p)
	var writing, sweeping sync.WaitGroup
	var over atomic.Bool
	succeed := func(u world, line string) outcome {
		o := u.at(p).run(line)
		if o.code != 0 || o.mentions("warning") {
			t.Errorf("%s: exit %d\n%s", line, o.code, o.log)
		}
		return o
	}
	for _, line := range []string{"onionskin gc", "indexer --gc"} {
		sweeping.Go(func() {
			for succeed(w, line); !over.Load(); {
				succeed(w, line)
			}
		})
	}
	outcomes := make([]outcome, len(writers))
	for i, one := range writers {
		writing.Go(func() { outcomes[i] = succeed(one.world, one.line) })
	}
	writing.Wait()
	over.Store(true)
	sweeping.Wait()

	for _, o := range outcomes {
		if id := o.Get("approvals.0.id"); id.Exists() {
			w.approvals = append(w.approvals, id.Str)
		}
	}
	// What the race left must also outlive the purges of the following days.
	for day := range 3 {
		if day > 0 {
			p.age()
			w.exits(0, "onionskin gc")
		}
		w.isWhole()
		w.isIndexed("web")
		if got := len(must(w.repo().Index(t.Context())).Approvals); !want.are(w.baseline()) || len(w.approvals) != 4 || got != 9 {
			t.Fatalf("day %d: of 9 approvals %d are stored, and the baseline has %d of %d shots", day, got, len(w.baseline().Shots), len(want))
		}
		for label, shots := range captured {
			if !shots.are(w.labelled(label)) {
				t.Errorf("day %d: %s does not hold its pictures", day, label)
			}
		}
	}
	if w.has("web/builds/expired.json") || w.has("web/trash/builds/doomed.json") {
		t.Error("gc did not act")
	}
}

// The race meets these two orders only by chance.
func TestGCTakesNoBaselineFromUnderACheck(t *testing.T) {
	t.Parallel()
	shots := maps.Clone(approved)
	shots["added.png"] = 60

	t.Run("that waits for approval", func(t *testing.T) {
		w := newWorld(t).copyTo(t, inNewFolder(t))
		other := w.colleague(shots)
		other.exits(1, "onionskin check shots")
		w.exits(0, "onionskin approve")
		w.exits(0, "onionskin gc")
		other.exits(0, "onionskin approve added.png")
	})

	t.Run("that has just read the pointer", func(t *testing.T) {
		w := newWorld(t).copyTo(t, inFakeS3(t))
		other := w.colleague(edited)
		var reached atomic.Bool
		o := w.proxy.during(func(rw http.ResponseWriter, r *http.Request, pass func() answer) {
			a := pass()
			if strings.Contains(r.URL.Path, "/baselines/approved/") && !reached.Swap(true) {
				for _, line := range []string{"onionskin approve", "onionskin check shots", "onionskin gc"} {
					w.run(line)
				}
			}
			a.send(rw)
		}, func() outcome { return other.run("onionskin check shots") })
		if o.code != 0 || w.has("web/builds/first.json") {
			t.Errorf("exit %d, or gc left the old baseline:\n%s", o.code, o.log)
		}
	})
}
