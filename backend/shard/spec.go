// Package shard divides a capture among machines. Plan and Merge are pure, and serve any queue;
// Shoot is for shards that share nothing but a store.
package shard

import (
	"fmt"
	"strconv"
	"strings"
)

// MaxCount is the most jobs that a GitHub Actions matrix can have.
const MaxCount = 256

// Spec names one shard of Count. Index starts at 1.
type Spec struct {
	Index, Count int
	// Run, if set, is what the shards of one build share, in place of the CI run's id.
	Run string
}

// Parse reads "i/n".
func Parse(text string) (Spec, error) {
	index, count, _ := strings.Cut(strings.TrimSpace(text), "/")
	i, indexErr := strconv.Atoi(index)
	n, countErr := strconv.Atoi(count)
	if indexErr != nil || countErr != nil {
		return Spec{}, fmt.Errorf("%q is not a shard: write i/n, such as 2/4 for the second of four", text)
	}
	spec := Spec{Index: i, Count: n}
	return spec, spec.validate()
}

func (s Spec) String() string { return fmt.Sprintf("%d/%d", s.Index, s.Count) }

func (s Spec) validate() error {
	switch {
	case s.Count < 1 || s.Count > MaxCount:
		return fmt.Errorf("there is no shard %s: a build has from 1 to %d shards", s, MaxCount)
	case s.Index < 1 || s.Index > s.Count:
		return fmt.Errorf("there is no shard %s: they count from 1 to %d", s, s.Count)
	}
	return nil
}
