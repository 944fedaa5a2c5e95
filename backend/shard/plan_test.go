package shard

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/onionskin/onionskin/backend/capture"
	"github.com/onionskin/onionskin/backend/manifest"
)

// surveyOf has files of the given sizes, all due.
func surveyOf(sizes ...int) *capture.Survey {
	survey := &capture.Survey{Due: map[string]bool{}}
	for file, size := range sizes {
		for story := range size {
			id := fmt.Sprintf("%d-%d", file, story)
			survey.Subjects, survey.Due[id] = append(survey.Subjects, manifest.Shot{Key: id, ID: id, File: fmt.Sprint(file)}), true
		}
	}
	return survey
}

func TestPlanIsWholeAndEven(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		survey := surveyOf(rapid.SliceOfN(rapid.IntRange(3, 60), 80, 120).Draw(t, "files")...)
		durations, total, dearest := map[string]int{}, 0, 0
		var all []string
		random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		for _, subject := range survey.Subjects {
			ms := 20 + int(300*random.ExpFloat64())
			all, durations[subject.ID], total, dearest = append(all, subject.ID), ms, total+ms, max(dearest, ms)
		}
		lists := Plan(survey, durations, 16)
		if got := slices.Sorted(slices.Values(slices.Concat(lists...))); len(lists) != 16 || !slices.Equal(got, slices.Sorted(slices.Values(all))) {
			t.Fatalf("the plan is %v", lists)
		}
		for _, ids := range lists {
			cost := 0
			for _, id := range ids {
				cost += durations[id]
			}
			if ideal := max(total/16, dearest); cost > ideal*11/10 {
				t.Fatalf("a shard takes %d, and the ideal is %d", cost, ideal)
			}
		}
	})
}

func TestPlanKeepsFilesTogether(t *testing.T) {
	for _, ids := range Plan(surveyOf(6, 4, 3, 3, 2), nil, 3) {
		files := map[string]bool{}
		for _, id := range ids {
			files[id[:1]] = true
		}
		if len(ids) != 6 || len(files) > 2 {
			t.Errorf("a shard has %v", ids)
		}
	}
}

func TestPlanSpreadsASmallEdit(t *testing.T) {
	survey := surveyOf(4, 30, 30)
	for id := range survey.Due {
		survey.Due[id] = strings.HasPrefix(id, "0-")
	}
	for _, ids := range Plan(survey, nil, 4) {
		if due := slices.DeleteFunc(ids, func(id string) bool { return !survey.Due[id] }); len(due) != 1 {
			t.Errorf("a shard shoots %v", due)
		}
	}
}

func TestPlanPricesTheUnknownAtTheAverage(t *testing.T) {
	lists := Plan(surveyOf(1, 1, 1, 1), map[string]int{"0-0": 900, "1-0": 100}, 2)
	if got := fmt.Sprint(lists); got != "[[0-0 1-0] [2-0 3-0]]" {
		t.Error(got)
	}
}

func TestMergeFailsWhatNoPartDelivered(t *testing.T) {
	part := func(status manifest.ShotStatus) *manifest.Build {
		return &manifest.Build{Shots: []manifest.Shot{{Key: "0-1", ID: "0-1", Status: status}}}
	}
	filtered := part(manifest.Skipped)
	filtered.Filtered = true
	build, err := Merge(manifest.BuildInfo{}, surveyOf(2), []*manifest.Build{nil, part(manifest.Captured), filtered})
	if err != nil || len(build.Shots) != 2 || build.Shots[0].Status != manifest.Failed || build.Shots[1].Status != manifest.Captured || !build.Filtered {
		t.Errorf("got %+v, %v", build, err)
	}
	filtered.Environment = map[string]string{"fonts": "other"}
	if _, err := Merge(manifest.BuildInfo{}, surveyOf(2), []*manifest.Build{nil, filtered}); err == nil || !strings.Contains(err.Error(), "fonts") {
		t.Errorf("another environment gave %v", err)
	}
}
