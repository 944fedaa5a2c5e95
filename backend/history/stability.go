package history

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/onionskin/onionskin/backend/manifest"
)

// The sample that stability is judged from.
const (
	MaxBuilds       = 100
	MaxObservations = 30
)

// Verdict says whether comparable captures agree. It is a diagnosis, and decides nothing.
type Verdict string

// The four verdicts.
const (
	Insufficient Verdict = "insufficient evidence"
	NoVariation  Verdict = "no variation observed"
	Variation    Verdict = "variation observed"
	// Recurring means that an outcome returned after a different one.
	Recurring Verdict = "recurring variation"
)

// Stability is the evidence on one shot at one commit.
type Stability struct {
	Verdict Verdict `json:"verdict"`
	// Summary gives the grounds in a sentence.
	Summary string `json:"summary"`
	// Build is the one that the others must be comparable with.
	Build  string `json:"build,omitempty"`
	Commit string `json:"commit,omitempty"`
	// Observations are oldest first.
	Observations []*Observation `json:"observations"`
	Outcomes     int            `json:"outcomes"`
	Excluded     Exclusions     `json:"excluded"`
	// Searched counts the builds that were looked at. Each is an observation or is excluded.
	Searched        int `json:"searched"`
	MaxBuilds       int `json:"maxBuilds"`
	MaxObservations int `json:"maxObservations"`
}

// Observation is a fresh capture. Equal pixels have one outcome, and outcomes count up from 1.
type Observation struct {
	*Sighting
	Outcome int `json:"outcome"`
}

// Observe numbers the outcomes of captures, which are oldest first, and judges their sequence.
func Observe(captures []*Sighting) (observations []*Observation, outcomes int, verdict Verdict) {
	observations, verdict = []*Observation{}, NoVariation
	var hashes []string
	for i, s := range captures {
		returned := slices.Contains(hashes, s.PixelHash)
		hashes = withName(hashes, s.PixelHash)
		observations = append(observations, &Observation{s, slices.Index(hashes, s.PixelHash) + 1})
		switch {
		case i == 0 || captures[i-1].PixelHash == s.PixelHash:
		case returned:
			verdict = Recurring
		case verdict == NoVariation:
			verdict = Variation
		}
	}
	if len(captures) < 2 {
		verdict = Insufficient
	}
	return observations, len(hashes), verdict
}

// Differing returns the first observation and the first that differs from it, or two nils.
func Differing(observations []*Observation) (base, head *Observation) {
	for _, o := range observations {
		if o.Outcome > 1 {
			return observations[0], o
		}
	}
	return nil, nil
}

// judge takes the newest first.
func judge(sightings []*Sighting, pinned bool) *Stability {
	st := &Stability{Excluded: Exclusions{}, Searched: len(sightings), MaxBuilds: MaxBuilds, MaxObservations: MaxObservations}
	if len(sightings) == 0 {
		st.Observations, st.Verdict, st.Summary = []*Observation{}, Insufficient, "No build was read."
		return st
	}
	chosen := sightings[0]
	if !pinned {
		chosen = latest(sightings)
	}
	st.Build, st.Commit = chosen.Build, chosen.Commit
	var matching []*Sighting
	for _, s := range sightings {
		if reason := s.mismatch(chosen); reason != "" {
			st.Excluded.add(reason)
		} else {
			matching = append(matching, s)
		}
	}
	fresh := distinctRuns(matching, &st.Excluded)
	for ; len(fresh) > MaxObservations; fresh = fresh[1:] {
		st.Excluded.add("beyond the sample")
	}
	st.Observations, st.Outcomes, st.Verdict = Observe(fresh)
	switch flaw := chosen.Flaw(); {
	case flaw != "":
		st.Verdict, st.Summary = Insufficient, "The selected build is no evidence: it is one "+flaw+"."
	case st.Verdict == Insufficient:
		st.Summary = "There is one fresh capture of this commit in this environment, and it takes two."
	case st.Verdict == NoVariation:
		st.Summary = fmt.Sprintf("%d fresh captures have the same pixels. Later ones may not.", len(fresh))
	default:
		st.Summary = fmt.Sprintf("%d fresh captures have %d different outcomes.", len(fresh), st.Outcomes)
	}
	return st
}

// latest is the newest usable capture of the newest commit. A dirty or inherited one after it hides nothing.
func latest(sightings []*Sighting) *Sighting {
	var tip *Sighting
	// In the order of commits, so that building an old one again does not make it the newest.
	for _, s := range byCommit(sightings) {
		if s.silence() == "" && (tip == nil || !sameCommit(tip, s) || s.Flaw() == "" || tip.Flaw() != "") {
			tip = s
		}
	}
	if tip == nil {
		return sightings[0]
	}
	return tip
}

// Flaw says why a sighting is no evidence of stability, or is empty. It reads on from "a build".
func (s *Sighting) Flaw() string {
	switch reason := s.silence(); {
	case reason != "":
		return reason
	case s.Shot == nil:
		return "without the shot"
	case s.Shot.Status == manifest.Failed:
		return "with the shot failed"
	case s.Shot.Status == manifest.Inherited:
		return "with the shot inherited"
	case len(s.Commit) != 40 && len(s.Commit) != 64 || strings.Trim(s.Commit, "0123456789abcdefABCDEF") != "":
		return "without a full commit hash"
	case len(s.Reading.Environment) == 0:
		return "without a recorded environment"
	}
	return ""
}

// mismatch says why a sighting cannot be held against the chosen one, or is empty.
func (s *Sighting) mismatch(chosen *Sighting) string {
	switch a, b := s.Reading, chosen.Reading; {
	case s.Commit != chosen.Commit:
		return "of another commit"
	case s.Flaw() != "":
		return s.Flaw()
	case a.Source != b.Source || !maps.Equal(a.Environment, b.Environment):
		return "from another environment"
	case a.Settings != b.Settings:
		return "with other capture settings"
	}
	return ""
}

// distinctRuns takes the newest first, and returns the oldest first. A run counts once, by its newest
// capture. An imported file that names no run counts once however often it is imported.
func distinctRuns(captures []*Sighting, excluded *Exclusions) (fresh []*Sighting) {
	var kept []*Sighting
	var runs, files []string
	for _, s := range captures {
		own := s.runs()
		if slices.ContainsFunc(own, func(run string) bool { return slices.Contains(runs, run) }) {
			excluded.add("from a run that is counted already")
			continue
		}
		kept, runs = append(kept, s), append(runs, own...)
		if s.Reading.ImportedRun != "" {
			files = append(files, string(s.Shot.Image))
		}
	}
	for i := len(kept) - 1; i >= 0; i-- {
		s := kept[i]
		if file := string(s.Shot.Image); s.Reading.Source == "images" && s.Reading.ImportedRun == "" {
			if slices.Contains(files, file) {
				excluded.add("with the same file imported again")
				continue
			}
			files = append(files, file)
		}
		fresh = append(fresh, s)
	}
	return fresh
}

// runs names the CI run of a capture, and the run that took an imported one.
func (s *Sighting) runs() (names []string) {
	if run := s.Reading.Run; run != nil && run.ID != "" {
		names = append(names, "ci "+run.Provider+" "+run.ID)
	}
	if s.Reading.ImportedRun != "" {
		names = append(names, "imported "+s.Reading.ImportedRun)
	}
	return names
}
