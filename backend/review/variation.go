package review

import (
	"context"
	"slices"

	"github.com/onionskin/onionskin/backend/catalog"
	"github.com/onionskin/onionskin/backend/cause"
	"github.com/onionskin/onionskin/backend/history"
	"github.com/onionskin/onionskin/backend/manifest"
	"github.com/onionskin/onionskin/backend/pixel"
)

// Variation is the exact difference between two outcomes of a shot.
type Variation struct {
	// Base and Head are build ids.
	Base          string        `json:"base"`
	Head          string        `json:"head"`
	ChangedPixels int           `json:"changedPixels"`
	Resized       bool          `json:"resized,omitempty"`
	Regions       []pixel.Box   `json:"regions"`
	Causes        []cause.Cause `json:"causes"`
	// Explanation puts the causes in one line.
	Explanation string `json:"explanation,omitempty"`
	// Error is why the images could not be compared.
	Error string `json:"error,omitempty"`
}

// locate compares the first two outcomes of each shot's observations, with no threshold and no
// ignored area. A shot with one outcome gets nil.
func locate(ctx context.Context, cat *catalog.Catalog, repo string, shots [][]*history.Observation) ([]*Variation, error) {
	exact := pixel.Rules{Tolerance: new(0), IncludeAntiAliasing: true}
	sides := [2]*manifest.Build{{Rules: exact}, {Rules: exact}}
	variations, byKey := make([]*Variation, len(shots)), map[string]*Variation{}
	for i, observations := range shots {
		base, head := history.Differing(observations)
		if base == nil {
			continue
		}
		variations[i] = &Variation{Base: base.Build, Head: head.Build}
		byKey[base.Shot.Key] = variations[i]
		for side, shot := range []manifest.Shot{*base.Shot, *head.Shot} {
			shot.Rules = nil
			sides[side].Repo, sides[side].Shots = repo, append(sides[side].Shots, shot)
		}
	}
	if len(byKey) == 0 {
		return variations, nil
	}
	c, err := Builds(ctx, cat, sides[0], sides[1])
	if err != nil {
		return nil, err
	}
	for _, pair := range c.Shots {
		v := byKey[pair.Key]
		v.ChangedPixels, v.Resized, v.Error = pair.ChangedPixels, pair.Resized, pair.Error
		v.Regions, v.Causes, v.Explanation = append([]pixel.Box{}, pair.Regions...), pair.Causes, pair.Explanation()
	}
	return variations, nil
}

// Repetition is what several fresh captures of one source showed.
type Repetition struct {
	// Builds are ids, oldest first.
	Builds []string `json:"builds"`
	// Steady counts the shots that had the same pixels every time.
	Steady int          `json:"steady"`
	Varied []VariedShot `json:"varied"`
	// NoEvidence says why history will not count these builds, or is empty.
	NoEvidence string `json:"noEvidence,omitempty"`
}

// VariedShot had different pixels, or none in some of the captures.
type VariedShot struct {
	Key     string          `json:"key"`
	ID      string          `json:"id"`
	Verdict history.Verdict `json:"verdict"`
	// Outcomes has one for each build, and 0 where there is no image.
	Outcomes  []int      `json:"outcomes"`
	Variation *Variation `json:"variation,omitempty"`
}

// Repeated finds the shots that vary among fresh builds, which are oldest first. If the builds are
// evidence, it adds those shots to the repo's tally; failing to is only a warning.
func Repeated(ctx context.Context, cat *catalog.Catalog, builds []*manifest.Build, warn func(string, ...any)) (*Repetition, error) {
	r, last := &Repetition{Varied: []VariedShot{}}, builds[len(builds)-1]
	captures := map[string][]*history.Sighting{}
	var keys []string
	for _, build := range builds {
		r.Builds = append(r.Builds, build.ID)
		for i, shot := range build.Shots {
			if !shot.HasImage() {
				continue
			}
			if captures[shot.Key] == nil {
				keys = append(keys, shot.Key)
			}
			reading := &history.Reading{Build: *build}
			reading.Shots = build.Shots[i : i+1]
			sighting := history.Sight(reading, shot.Key)
			captures[shot.Key], r.NoEvidence = append(captures[shot.Key], sighting), sighting.Flaw()
		}
	}
	slices.Sort(keys)
	var observed [][]*history.Observation
	var flaky []*manifest.Shot
	for _, key := range keys {
		observations, outcomes, verdict := history.Observe(captures[key])
		if outcomes == 1 && len(observations) == len(builds) {
			r.Steady++
			continue
		}
		shot := VariedShot{Key: key, ID: observations[0].Shot.ID, Verdict: verdict, Outcomes: make([]int, len(builds))}
		for _, o := range observations {
			shot.Outcomes[slices.Index(r.Builds, o.Build)] = o.Outcome
		}
		r.Varied, observed, flaky = append(r.Varied, shot), append(observed, observations), append(flaky, observations[0].Shot)
	}
	if len(flaky) > 0 && r.NoEvidence == "" {
		if err := cat.Repo(last.Repo).TallyFlaky(ctx, last, flaky); err != nil {
			warn("the builds are stored, but the shots that varied were not tallied: %v", err)
		}
	}
	variations, err := locate(ctx, cat, last.Repo, observed)
	for i, variation := range variations {
		r.Varied[i].Variation = variation
	}
	return r, err
}
