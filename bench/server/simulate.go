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
	survey, costs := &capture.Survey{Due: map[string]bool{}}, shard.Durations(later)
	for _, shot := range later.Shots {
		if !survey.Due[shot.ID] {
			survey.Subjects, survey.Due[shot.ID] = append(survey.Subjects, shot), true
		}
	}
	fmt.Fprintf(b.table, "%d shots on %d instances\tshards\tover the ideal\twithout durations\ttarget\n", len(later.Shots), instances)
	for _, size := range []int{shard.DefaultSize, shard.DefaultSize / 5} {
		count := shard.Count(len(later.Shots), size, instances)
		fmt.Fprintf(b.table, "--shard-size %d\t%d\t%.1f%%\t%.1f%%\t10%%\n", size, count,
			excess(shard.Plan(survey, shard.Durations(earlier), count), costs), excess(shard.Plan(survey, nil, count), costs))
	}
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
