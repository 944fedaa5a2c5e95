package retention_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/onionskin/onionskin/backend/manifest"
)

// paused is a sweep that makes a request only when it is let.
type paused struct {
	w    *world
	gate chan struct{}
	done chan struct{}
	err  error
}

// pause starts a sweep, and holds it before each request that matches.
func (w *world) pause(matches func(method string) bool) *paused {
	p := &paused{w: w, gate: make(chan struct{}), done: make(chan struct{})}
	go func() {
		defer close(p.done)
		p.err = w.sweepThrough(func(method, _ string) error {
			if matches(method) {
				// The first wait says that the sweep has arrived, and the second holds it there.
				<-p.gate
				<-p.gate
			}
			return nil
		})
	}()
	p.signal()
	return p
}

func anyRequest(string) bool { return true }

func writes(method string) bool { return method == "Put" || method == "Delete" }

func (p *paused) signal() bool {
	select {
	case p.gate <- struct{}{}:
		return true
	case <-p.done:
		return false
	}
}

// advance lets n requests through, and reports whether the sweep has more to make.
func (p *paused) advance(n int) bool {
	for range 2 * n {
		if !p.signal() {
			return false
		}
	}
	return true
}

func (p *paused) finish() {
	p.w.t.Helper()
	close(p.gate)
	<-p.done
	p.w.must(p.err)
}

func (w *world) wholeAtThisInstant() {
	w.t.Helper()
	newWorld(w.t, w.Store.(*memory).snapshot()).whole()
}

// eachPair calls try with every i and j, each up to the first for which try says that there are no more.
func eachPair(try func(i, j int) (moreI, moreJ bool)) {
	for i, moreI := 0, true; moreI; i++ {
		for j, moreJ := 0, true; moreJ; j++ {
			moreI, moreJ = try(i, j)
		}
	}
}

func (w *world) expire() {
	w.put(w.draft("main", "main"))
	w.put(w.draft("old", "topic", "shared"))
	w.pass(60 * day)
}

// histories each leave an expired build, whose blob "shared" a capture will reuse.
var histories = map[string]func(*world){
	"in place": (*world).expire,
	"due for purging": func(w *world) {
		w.expire()
		w.gc()
		w.pass(day)
	},
	"in both places": func(w *world) {
		w.expire()
		w.gc()
		w.blob("shared")
		w.pass(day)
	},
}

func TestACaptureThatReusesABlobDuringASweepEndsWhole(t *testing.T) {
	for name, history := range histories {
		t.Run(name, func(t *testing.T) {
			eachPair(func(i, j int) (bool, bool) {
				w := newWorld(t, newMemory())
				history(w)
				sweep := w.pause(anyRequest)
				moreI := sweep.advance(i)
				b := w.draft("new", "main", "shared")
				moreJ := sweep.advance(j)
				w.put(b)
				w.wholeAtThisInstant()
				sweep.finish()
				w.wholeAtThisInstant()
				w.settle()
				w.expectOnly("main", "new")
				return moreI, moreJ
			})
		})
	}
}

func TestTwoSweepsAndACapture(t *testing.T) {
	for name, history := range histories {
		t.Run(name, func(t *testing.T) {
			eachPair(func(i, j int) (bool, bool) {
				w := newWorld(t, newMemory())
				history(w)
				b := w.draft("new", "main", "shared")
				// The first has planned without the build, and the second plans with it.
				first := w.pause(writes)
				moreI := first.advance(i)
				w.put(b)
				second := w.pause(anyRequest)
				moreJ := second.advance(j)
				first.finish()
				w.wholeAtThisInstant()
				second.finish()
				w.wholeAtThisInstant()
				w.settle()
				w.expectOnly("main", "new")
				return moreI, moreJ
			})
		})
	}
}

func TestASlowSweepDoesNotPurgeWhatOthersTrashedMeanwhile(t *testing.T) {
	eachPair(func(i, j int) (bool, bool) {
		w := newWorld(t, newMemory())
		histories["in both places"](w)
		b := w.draft("new", "main", "shared")
		early := w.pause(anyRequest)
		moreI := early.advance(i)
		slow := w.pause(writes)
		moreJ := slow.advance(j)
		w.gc()
		w.gc()
		early.finish()
		slow.finish()
		w.put(b)
		w.settle()
		w.expectOnly("main", "new")
		return moreI, moreJ
	})
}

func TestASlowSweepDoesNotDeleteTheOnlyCopyOfARestoredBlob(t *testing.T) {
	for i, more := 0, true; more; i++ {
		w := newWorld(t, newMemory())
		histories["in place"](w)
		b := w.draft("new", "main", "shared")
		slow, quick := w.pause(writes), w.pause(writes)
		more = slow.advance(i)
		quick.finish()
		w.put(b)
		w.gc()
		slow.finish()
		w.settle()
		w.expectOnly("main", "new")
	}
}

func TestABlobInTheTrashOutlastsTheBuildThatACaptureInheritsItFrom(t *testing.T) {
	w := newWorld(t, newMemory())
	w.put(w.draft("main", "main"))
	base := w.draft("base", "topic", "shared")
	w.pass(day)
	w.gc()
	w.put(base)
	w.pass(60 * day)
	w.gc()
	w.put(&manifest.Build{BuildInfo: manifest.BuildInfo{ID: "heir"}, Shots: base.Shots})
	w.settle()
	w.expectOnly("main", "heir")
}

func TestABuildThatIsNamedAfterPlanningComesBackInTheSameSweep(t *testing.T) {
	w := newWorld(t, newMemory())
	histories["in place"](w)
	sweep := w.pause(writes)
	w.must(w.repo.MovePointer(w.ctx, manifest.PointerName{Kind: manifest.Approved}, "", "old"))
	sweep.finish()
	w.expect("builds", "main", "old")
	w.expect("blobs", w.whole()...)
}

func TestAnyMixOfCapturesAndSweepsKeepsExactlyWhatIsWanted(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		w := newWorld(t, newMemory())
		w.options.Builds, w.options.Days = 2, 2
		mains := []string{w.put(w.draft("first", "main")).ID}
		var labelled []string
		var drafts []*manifest.Build
		var sweeps []*paused
		commit := func() {
			for _, b := range drafts {
				if w.put(b); b.Label != "" {
					labelled = append(labelled, b.ID)
				} else if b.Branch == "main" {
					mains = append(mains, b.ID)
				}
			}
			drafts = nil
		}
		quiesce := func() {
			for _, sweep := range sweeps {
				sweep.finish()
			}
			sweeps = nil
			commit()
		}
		for n := range 60 {
			switch rapid.IntRange(0, 5).Draw(t, "event") {
			case 0:
				contents := rapid.SliceOfNDistinct(rapid.SampledFrom([]string{"a", "b", "c", "d"}), 1, 2, rapid.ID).Draw(t, "contents")
				b := w.draft(fmt.Sprint("b", n), rapid.SampledFrom([]string{"topic", "main", "release"}).Draw(t, "branch"), contents...)
				if b.Branch == "release" {
					b.Label = b.ID
				}
				drafts = append(drafts, b)
			case 1:
				commit()
			case 2:
				sweeps = append(sweeps, w.pause(writes))
			case 3, 4:
				if len(sweeps) > 0 {
					sweeps[rapid.IntRange(0, len(sweeps)-1).Draw(t, "sweep")].advance(rapid.IntRange(1, 3).Draw(t, "requests"))
				}
			case 5:
				quiesce()
				w.pass(time.Duration(rapid.IntRange(1, 4).Draw(t, "half days")) * day / 2)
			}
			w.wholeAtThisInstant()
		}
		quiesce()
		w.pass(2 * day)
		w.settle()
		w.expectOnly(slices.Concat(labelled, mains[max(len(mains)-2, 0):])...)
	})
}
