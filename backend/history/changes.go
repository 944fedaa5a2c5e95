package history

import (
	"slices"

	"github.com/onionskin/onionskin/backend/compare"
	"github.com/onionskin/onionskin/backend/manifest"
)

// Kind says what became of a shot at a build.
type Kind string

// The kinds of change.
const (
	// First is the oldest image in the window. Nothing is known of what came before it.
	First   Kind = "first"
	Added   Kind = "added"
	Changed Kind = "changed"
	// Environment has other pixels, and was captured in another environment or with other settings.
	Environment Kind = "environment"
	// Varied has other pixels than an earlier build of the same commit.
	Varied  Kind = "varied"
	Removed Kind = "removed"
	Failed  Kind = "failed"
	// Recovered has the pixels that it had before it failed.
	Recovered Kind = "recovered"
)

// Change is a build at which a shot is not what it was.
type Change struct {
	Kind Kind `json:"kind"`
	*Sighting
	// Base is the last build before it that has an image of the shot.
	Base        string              `json:"base,omitempty"`
	Environment []compare.Component `json:"environment,omitempty"`
	Error       string              `json:"error,omitempty"`
}

// changes takes and returns the newest first.
func changes(sightings []*Sighting) ([]*Change, Exclusions) {
	told, leftOut := []*Sighting{}, Exclusions{}
	for _, s := range sightings {
		if reason := s.silence(); reason != "" {
			leftOut.add(reason)
		} else {
			told = append(told, s)
		}
	}
	found := []*Change{}
	var t timeline
	for _, s := range byCommit(told) {
		if change := t.advance(s); change != nil {
			found = append(found, change)
		}
	}
	slices.Reverse(found)
	return found, leftOut
}

// byCommit turns newest first into oldest first, with a commit's later builds moved up to its first.
// Building an old commit again then does not read as a revert.
func byCommit(sightings []*Sighting) (ordered []*Sighting) {
	placed := make([]bool, len(sightings))
	for i := len(sightings) - 1; i >= 0; i-- {
		for j := i; j >= 0; j-- {
			if !placed[j] && (j == i || sameCommit(sightings[i], sightings[j])) {
				ordered, placed[j] = append(ordered, sightings[j]), true
			}
		}
	}
	return ordered
}

func sameCommit(a, b *Sighting) bool { return a.Commit != "" && a.Commit == b.Commit }

// timeline is what the builds so far have shown.
type timeline struct {
	// last is the latest sighting, and pictured the latest with an image.
	last, pictured *Sighting
	// outcomes are the pixel hashes of pictured's commit. Meeting one again is no change.
	outcomes []string
}

// advance returns nil if the shot is as it was.
func (t *timeline) advance(s *Sighting) *Change {
	last, before := t.last, t.pictured
	t.last = s
	c := &Change{Sighting: s}
	if before != nil {
		c.Base = before.Build
	}
	wasFailed := last != nil && last.Shot != nil && last.PixelHash == ""
	switch {
	case s.Shot == nil && (last == nil || last.Shot == nil), s.Shot != nil && s.PixelHash == "" && wasFailed:
		return nil
	case s.Shot == nil:
		c.Kind = Removed
		return c
	case s.PixelHash == "":
		c.Kind, c.Error = Failed, s.Shot.Error
		return c
	}

	known := slices.Contains(t.outcomes, s.PixelHash)
	again := before != nil && sameCommit(before, s)
	if !again {
		t.outcomes = nil
	}
	t.pictured, t.outcomes = s, withName(t.outcomes, s.PixelHash)
	switch {
	case last != nil && last.Shot == nil:
		c.Kind = Added
	case before == nil:
		c.Kind = First
	case known && wasFailed:
		c.Kind = Recovered
	case known:
		return nil
	default:
		if c.Kind, c.Environment = Changed, differences(before.Reading, s.Reading); len(c.Environment) > 0 {
			c.Kind = Environment
		} else if again {
			c.Kind = Varied
		}
	}
	return c
}

func differences(base, head *Reading) []compare.Component {
	found := compare.Builds(&manifest.Build{Environment: base.Environment}, &manifest.Build{Environment: head.Environment}).Environment
	if base.Settings != head.Settings && base.Settings != "" && head.Settings != "" {
		found = append(found, compare.Component{Name: "settings", Base: base.Settings, Head: head.Settings})
	}
	return found
}
