package manifest

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
)

// minPrefix is the shortest abbreviation of a commit or an id, as in git.
const minPrefix = 4

// ErrNoBuild means that no build answers to a ref.
var ErrNoBuild = errors.New("no build")

// Ref is a name to look up among one repo's builds.
type Ref struct {
	Repo string
	Name string
}

// SplitRef lists the readings of "ref" or "repo@ref" in the order to try them. Repos, labels and
// branches may all contain "@", so the whole text in the default repo comes first, then a split
// at each "@" from the left.
func SplitRef(defaultRepo, text string) []Ref {
	var readings []Ref
	if defaultRepo != "" {
		readings = append(readings, Ref{defaultRepo, text})
	}
	for i := 1; i < len(text)-1; i++ {
		if text[i] == '@' {
			readings = append(readings, Ref{text[:i], text[i+1:]})
		}
	}
	return readings
}

// Resolve finds the build that ref names. It tries an id, in any project; then within the project
// a label, a branch, and a unique prefix of a commit or an id. Of several builds it takes the
// newest. Finding none is an error that matches ErrNoBuild.
func Resolve(builds []BuildInfo, project, ref string) (BuildInfo, error) {
	if ref == "" {
		return BuildInfo{}, errors.New("the ref is empty: give a build id, a label, a branch or a commit")
	}
	inCommit := func(b *BuildInfo) bool { return abbreviates(ref, b.Commit) }
	for _, matches := range []func(*BuildInfo) bool{
		func(b *BuildInfo) bool { return b.ID == ref },
		// A fork chooses its own labels, and one could shadow a branch.
		func(b *BuildInfo) bool { return b.Project == project && b.Label == ref && !b.Fork },
		func(b *BuildInfo) bool { return b.Project == project && b.Branch == ref && b.Stands() },
	} {
		if found := newest(builds, matches); found != nil {
			return *found, nil
		}
	}

	// completion is the full commit or id that ref abbreviates in a build, if any.
	completion := func(b *BuildInfo) string {
		switch {
		case b.Project == project && b.Stands() && inCommit(b):
			return b.Commit
		case b.Project == project && abbreviates(ref, b.ID):
			return b.ID
		}
		return ""
	}
	if found := newest(builds, func(b *BuildInfo) bool { return completion(b) != "" }); found != nil {
		full := completion(found)
		if rival := newest(builds, func(b *BuildInfo) bool { return cmp.Or(completion(b), full) != full }); rival != nil {
			return BuildInfo{}, fmt.Errorf("%q could be %s or %s: give more of it", ref, full, completion(rival))
		}
		return *found, nil
	}

	near := newest(builds, func(b *BuildInfo) bool { return b.Label == ref || b.Branch == ref || inCommit(b) })
	switch {
	case near == nil:
		return BuildInfo{}, fmt.Errorf("%w has the id, label, branch or commit %q", ErrNoBuild, ref)
	case near.Project != project:
		return BuildInfo{}, fmt.Errorf("%w for %q in this project: try --project %q", ErrNoBuild, ref, near.Project)
	default:
		return BuildInfo{}, fmt.Errorf("%w stands for %q: build %s %s, so name it by its id", ErrNoBuild, ref, near.ID, near.caveat())
	}
}

// Stands reports whether the build may stand for its branch and commit.
func (b *BuildInfo) Stands() bool { return b.caveat() == "" }

func (b *BuildInfo) caveat() string {
	switch {
	case b.Fork:
		return "comes from a fork"
	case b.Dirty:
		return "has uncommitted changes"
	case b.Filtered:
		return "was filtered"
	case b.Derived != nil:
		return "was put together from other builds"
	}
	return ""
}

// NewestFirst orders builds as indexes list them.
func NewestFirst(a, b BuildInfo) int {
	return cmp.Or(b.CreatedAt.Compare(a.CreatedAt), cmp.Compare(b.ID, a.ID))
}

func newest(builds []BuildInfo, matches func(*BuildInfo) bool) *BuildInfo {
	var found *BuildInfo
	for i := range builds {
		if b := &builds[i]; matches(b) && (found == nil || NewestFirst(*b, *found) < 0) {
			found = b
		}
	}
	return found
}

func abbreviates(prefix, full string) bool {
	return len(prefix) >= minPrefix && len(prefix) <= len(full) && strings.EqualFold(prefix, full[:len(prefix)])
}
