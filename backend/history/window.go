// Package history follows one shot through a branch's builds: where it changed, and whether fresh
// captures of one commit agree. It does no I/O, so it compiles to WASM.
package history

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/onionskin/onionskin/backend/manifest"
)

// DefaultLimit is how many builds a window has unless more are asked for.
const DefaultLimit = 100

// Query says which builds to read.
type Query struct {
	Project string `json:"project"`
	// Branch, if empty, is the first of these that has builds: Through's, Preferred, the repo's
	// default branch, and the newest build's.
	Branch    string `json:"branch"`
	Preferred string `json:"preferred"`
	// Through is the id of the newest build to read. It is also the one whose stability is judged.
	Through string `json:"through"`
	Limit   int    `json:"limit"`
}

// Window is the builds of one branch that a history is drawn from.
type Window struct {
	Project string `json:"project,omitempty"`
	Branch  string `json:"branch"`
	Through string `json:"through,omitempty"`
	// Size counts the builds within the limit, and Older those beyond it.
	Size  int `json:"size"`
	Older int `json:"older"`
	// Builds are newest first.
	Builds []*manifest.BuildInfo `json:"-"`
	// Branches are all that have builds in the project, the latest first.
	Branches []string `json:"-"`
}

// Choose picks a window from a repo's builds, which are newest first. Finding none is an error
// that matches manifest.ErrNoBuild.
func Choose(builds []manifest.BuildInfo, q Query) (*Window, error) {
	w := &Window{Project: q.Project, Branch: q.Branch, Through: q.Through}
	start := 0
	if q.Through != "" {
		for start < len(builds) && builds[start].ID != q.Through {
			start++
		}
		if start == len(builds) {
			return nil, fmt.Errorf("%w has the id %q", manifest.ErrNoBuild, q.Through)
		}
		if q.Branch != "" && q.Branch != builds[start].Branch {
			return nil, fmt.Errorf("build %s is not on the branch %q", q.Through, q.Branch)
		}
		w.Project, w.Branch = builds[start].Project, builds[start].Branch
	}
	var defaultBranch string
	var projects []string
	for i := range builds {
		b := &builds[i]
		if projects = withName(projects, b.Project); b.Project == w.Project {
			w.Branches, defaultBranch = withName(w.Branches, b.Branch), cmp.Or(defaultBranch, b.DefaultBranch)
		}
	}
	if len(w.Branches) == 0 {
		return nil, fmt.Errorf("%w is in the project %q: the projects are %s", manifest.ErrNoBuild, w.Project, manifest.Examples(projects))
	}
	if q.Branch == "" && q.Through == "" {
		w.Branch = w.Branches[0]
		for _, better := range []string{defaultBranch, q.Preferred} {
			if better != "" && slices.Contains(w.Branches, better) {
				w.Branch = better
			}
		}
	}
	for i := start; i < len(builds); i++ {
		switch b := &builds[i]; {
		case b.Project != w.Project || b.Branch != w.Branch:
		case q.Limit > 0 && w.Size == q.Limit, q.Limit <= 0 && w.Size == DefaultLimit:
			w.Older++
		default:
			w.Builds, w.Size = append(w.Builds, b), w.Size+1
		}
	}
	if w.Size == 0 {
		return nil, fmt.Errorf("%w is on the branch %q: the branches are %s", manifest.ErrNoBuild, w.Branch, manifest.Examples(w.Branches))
	}
	return w, nil
}

func withName(names []string, name string) []string {
	if slices.Contains(names, name) {
		return names
	}
	return append(names, name)
}
