package main

import (
	"fmt"
	"log"
	"os"
	"time"

	"github.com/onionskin/onionskin/bench/measure"
)

// editedStories is how many stories show the component that edit-storybook.mjs changes.
const editedStories = 5

// affected times captures into a store that holds one build of the Storybook, against a peer's full run.
func (b *bench) affected(storybook, edited string, full time.Duration) {
	seeded := b.empty()
	timeCapture(seeded, storybook)
	for _, c := range []struct {
		name, source, target string
		shots                int64
	}{
		{"one component edited", edited, "10x", editedStories},
		{"nothing edited", storybook, "under 1 s", 0},
	} {
		var times []time.Duration
		for range b.runs {
			store := b.empty()
			check(os.CopyFS(store, os.DirFS(seeded)))
			took, build := timeCapture(store, c.source)
			all, inherited := build.Get("shots.#").Int(), build.Get(`shots.#(status=="inherited")#|#`).Int()
			if all == 0 || all-inherited != c.shots {
				log.Fatalf("%s: %d of %d stories were shot, want %d", c.name, all-inherited, all, c.shots)
			}
			times = append(times, took)
		}
		took := measure.Median(times)
		fmt.Fprintf(b.table, "%s, %d shots\tonionskin\t%.2f\t\t%.2fx\t%s\n", c.name, c.shots, took.Seconds(), full.Seconds()/took.Seconds(), c.target)
	}
}
