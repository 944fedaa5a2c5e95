// Package compare pairs the shots of two builds and says what became of each. It does no I/O, so
// it compiles to WASM: pairs that need their pixels wait until the caller settles them.
package compare

import (
	"maps"
	"slices"
	"sync"

	"github.com/onionskin/onionskin/backend/cause"
	"github.com/onionskin/onionskin/backend/manifest"
	"github.com/onionskin/onionskin/backend/pixel"
)

// Comparison is the state of comparing two builds. Its JSON is what compare --json prints.
type Comparison struct {
	// Base and Head are build ids.
	Base string `json:"base"`
	Head string `json:"head"`
	manifest.ResultCounts
	// Pending counts the pairs that are not settled yet.
	Pending int `json:"pending,omitempty"`
	// Environment lists the components that differ, which may explain changes that the source does not.
	Environment []Component `json:"environment,omitempty"`
	// Groups are the changed shots that have the same causes, largest first.
	Groups []cause.Group `json:"groups,omitempty"`
	// Shots are sorted by key.
	Shots []*Pair `json:"shots"`

	BaseBuild *manifest.Build `json:"-"`
	HeadBuild *manifest.Build `json:"-"`

	settling sync.Mutex
}

// Component is a part of the environment that differs between two builds.
type Component struct {
	Name string `json:"name"`
	Base string `json:"base"`
	Head string `json:"head"`
}

// Builds compares two builds as far as their manifests allow.
func Builds(base, head *manifest.Build) *Comparison {
	c := &Comparison{
		Base: base.ID, Head: head.ID, BaseBuild: base, HeadBuild: head,
		Environment: differingComponents(base.Environment, head.Environment),
		Shots:       pairShots(base, head),
	}
	for _, pair := range c.Shots {
		*c.counter(pair.Status)++
	}
	return c
}

// Unsettled returns the pairs whose pixels must be compared.
func (c *Comparison) Unsettled() []*Pair {
	return slices.DeleteFunc(slices.Clone(c.Shots), func(p *Pair) bool { return p.Status != Pending })
}

// Settle records what comparing a pair's images under its Rules gave, or why they could not be
// read. A pair may be settled again, as after a retry. Calls for different pairs may overlap.
func (c *Comparison) Settle(pair *Pair, diff pixel.Diff, err error) {
	c.settling.Lock()
	defer c.settling.Unlock()
	*c.counter(pair.Status)--
	pair.Status, pair.Error = Unchanged, ""
	switch {
	case err != nil:
		pair.Status, pair.Error, diff = Failed, err.Error(), pixel.Diff{}
	case diff.Changed:
		pair.Status = Changed
	}
	pair.ChangedPixels, pair.Regions, pair.Resized = diff.ChangedPixels, diff.Regions, diff.Resized
	*c.counter(pair.Status)++
}

// Differs reports whether any shot has a difference that has not been accepted.
func (c *Comparison) Differs() bool {
	return slices.ContainsFunc(c.Shots, (*Pair).Differs)
}

// Empty reports whether the builds left nothing to judge, as when they were filtered to different shots.
func (c *Comparison) Empty() bool {
	return c.Skipped == len(c.Shots)
}

// Complete reports whether there were shots to compare, and every one that should have been compared was.
func (c *Comparison) Complete() bool {
	return c.Failed+c.Pending == 0 && !c.Empty()
}

func (c *Comparison) counter(status Status) *int {
	switch status {
	case Changed:
		return &c.Changed
	case Added:
		return &c.Added
	case Removed:
		return &c.Removed
	case Renamed:
		return &c.Renamed
	case Unchanged:
		return &c.Unchanged
	case Failed:
		return &c.Failed
	case Ignored:
		return &c.Ignored
	case Skipped:
		return &c.Skipped
	default:
		return &c.Pending
	}
}

// differingComponents leaves out those that either build lacks: unknown is not different.
func differingComponents(base, head map[string]string) []Component {
	var differing []Component
	for _, name := range slices.Sorted(maps.Keys(base)) {
		if value, known := head[name]; known && value != base[name] {
			differing = append(differing, Component{Name: name, Base: base[name], Head: value})
		}
	}
	return differing
}
