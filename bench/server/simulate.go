package main

import (
	"context"
	"fmt"
	"slices"

	"github.com/onionskin/onionskin/backend/capture"
	"github.com/onionskin/onionskin/backend/catalog"
	"github.com/onionskin/onionskin/backend/manifest"
	"github.com/onionskin/onionskin/backend/shard"
)

const instances = 16

// simulate plans from one capture's durations, and costs the plan with another's. The ideal is an
// equal share of the shots' time for each instance; the start of each shard is in neither figure.
func (b *bench) simulate(storybook string) {
	earlier, later := b.record(storybook), b.record(storybook)
	fmt.Fprintf(b.table, "shots on %d instances\tshards\tover the ideal\twithout durations\ttarget\n", instances)
	for _, shots := range []int{2000, 10000} {
		known, actual := repeated(earlier, shots), repeated(later, shots)
		survey, costs := &capture.Survey{Subjects: actual.Shots, Due: map[string]bool{}}, shard.Durations(actual)
		for i := range actual.Shots {
			survey.Due[actual.Shots[i].ID] = true
		}
		count := shard.Count(shots, shard.DefaultSize, instances)
		fmt.Fprintf(b.table, "%d, from %d recorded\t%d\t%.1f%%\t%.1f%%\t10%%\n", shots, len(later.Shots), count,
			excess(shard.Plan(survey, shard.Durations(known), count), costs), excess(shard.Plan(survey, nil, count), costs))
	}
}

// repeated copies a build's shots under new names, until there are enough. Each is a subject.
func repeated(build *manifest.Build, shots int) *manifest.Build {
	all := make([]manifest.Shot, shots)
	for i := range all {
		shot, round := build.Shots[i%len(build.Shots)], i/len(build.Shots)
		all[i] = manifest.Shot{ID: fmt.Sprint(shot.Key, round), File: fmt.Sprint(shot.File, round), DurationMs: shot.DurationMs}
	}
	return &manifest.Build{Shots: all}
}

func (b *bench) record(storybook string) *manifest.Build {
	ctx, store := context.Background(), b.empty()
	_, result := timed("capture", storybook, "--offline", "--store", store)
	return must(must(catalog.Open(ctx, catalog.Location{URL: store})).Repo(repo).Build(ctx, result.Get("build").Str))
}

// excess hands each shard in turn to the instance that is free first, as the queue does. It returns
// by how many percent the last one ends after the ideal.
func excess(plan [][]string, costs map[string]int) float64 {
	busy, total := make([]int, instances), 0
	for _, ids := range plan {
		free := slices.Index(busy, slices.Min(busy))
		for _, id := range ids {
			busy[free], total = busy[free]+costs[id], total+costs[id]
		}
	}
	return 100 * (float64(slices.Max(busy)*instances)/float64(total) - 1)
}
