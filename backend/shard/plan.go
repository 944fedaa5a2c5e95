package shard

import (
	"cmp"
	"slices"

	"github.com/onionskin/onionskin/backend/capture"
	"github.com/onionskin/onionskin/backend/manifest"
)

// slackPercent is how much longer the slowest shard may get for the sake of whole files, each of
// which is then loaded once.
const slackPercent = 3

// Durations sums the milliseconds that each subject's variants took, in the first build that timed it.
func Durations(builds ...*manifest.Build) map[string]int {
	durations := map[string]int{}
	for _, build := range builds {
		own := map[string]int{}
		for i := range build.Shots {
			own[build.Shots[i].ID] += build.Shots[i].DurationMs
		}
		for id, ms := range own {
			if ms > 0 && durations[id] == 0 {
				durations[id] = ms
			}
		}
	}
	return durations
}

// Plan divides a survey's subjects into count lists of ids, the heaviest list first. A subject
// without a duration is priced at the average, and one that is not due at nothing.
func Plan(survey *capture.Survey, durations map[string]int, count int) [][]string {
	total, timed := 0, 0
	for i := range survey.Subjects {
		if ms := durations[survey.Subjects[i].ID]; ms > 0 {
			total, timed = total+ms, timed+1
		}
	}
	average := max(1, total/max(1, timed))
	var due, free []item
	for i := range survey.Subjects {
		subject := &survey.Subjects[i]
		it := item{id: subject.ID, file: cmp.Or(subject.File, subject.Group, subject.ID), cost: 1}
		if survey.Due[it.id] {
			it.cost = cmp.Or(max(0, durations[it.id]), average)
			due = append(due, it)
		} else {
			free = append(free, it)
		}
	}
	// The free ones are spread too, since a shard may find that it cannot inherit them after all.
	lists, rest := make([][]string, count), balance(free, count)
	for i, load := range balance(due, count) {
		lists[i] = append(append([]string{}, load.ids...), rest[count-1-i].ids...)
	}
	return lists
}

type item struct {
	id, file string
	cost     int
}

// load is subjects that go together.
type load struct {
	ids  []string
	cost int
}

func heaviestFirst(a, b load) int { return cmp.Compare(b.cost, a.cost) }

// balance cuts files ever finer until the result is about as even as with every subject on its own.
func balance(items []item, count int) []load {
	finest := pack(cut(items, 0), count)
	goal := finest[0].cost + finest[0].cost*slackPercent/100
	for limit := goal; limit > 0; limit = limit * 3 / 4 {
		if loads := pack(cut(items, limit), count); loads[0].cost <= goal {
			return loads
		}
	}
	return finest
}

// cut groups subjects by file, into pieces that cost no more than limit unless one subject does.
func cut(items []item, limit int) (pieces []load) {
	open := map[string]int{}
	for _, it := range items {
		i, ok := open[it.file]
		if !ok || pieces[i].cost+it.cost > limit {
			i = len(pieces)
			pieces, open[it.file] = append(pieces, load{}), i
		}
		pieces[i] = load{append(pieces[i].ids, it.id), pieces[i].cost + it.cost}
	}
	return pieces
}

// pack gives each piece, the dearest first, to the shard with the least work.
func pack(pieces []load, count int) []load {
	slices.SortStableFunc(pieces, heaviestFirst)
	loads := make([]load, count)
	for _, piece := range pieces {
		least := &loads[0]
		for i := range loads {
			if loads[i].cost < least.cost {
				least = &loads[i]
			}
		}
		*least = load{append(least.ids, piece.ids...), least.cost + piece.cost}
	}
	slices.SortStableFunc(loads, heaviestFirst)
	return loads
}
