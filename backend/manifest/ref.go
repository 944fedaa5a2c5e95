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

// ErrUnknownRef is the ErrNoBuild of a name that no build carries, not even one that is ruled out.
var ErrUnknownRef = fmt.Errorf("%w has the id, label, branch or commit", ErrNoBuild)

// RefKind says what a ref was taken for.
type RefKind string

// The kinds of ref, in the order in which they are tried.
const (
	ByID     RefKind = "id"
	ByLabel  RefKind = "label"
	ByBranch RefKind = "branch"
	ByCommit RefKind = "commit"
)

// Match is the build that a ref names, and how it does.
type Match struct {
	BuildInfo
	By RefKind
}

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
func Resolve(builds []BuildInfo, project, ref string) (Match, error) {
	if ref == "" {
		return Match{}, errors.New("the ref is empty: give a build id, a label, a branch or a commit")
	}
	inCommit := func(b *BuildInfo) bool { return abbreviates(ref, b.Commit) }
	if found := newest(builds, func(b *BuildInfo) bool { return b.ID == ref }); found != nil {
		return Match{*found, ByID}, nil
	}
	// A fork chooses its own labels, and one could shadow a branch.
	if found := newest(builds, func(b *BuildInfo) bool { return b.Project == project && b.Label == ref && !b.Fork }); found != nil {
		return Match{*found, ByLabel}, nil
	}
	if found := branchBuild(builds, project, ref); found != nil {
		return Match{*found, ByBranch}, nil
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
			return Match{}, fmt.Errorf("%q could be %s or %s: give more of it", ref, full, completion(rival))
		}
		if full == found.ID {
			return Match{*found, ByID}, nil
		}
		return Match{*found, ByCommit}, nil
	}

	near := newest(builds, func(b *BuildInfo) bool { return b.Label == ref || b.Branch == ref || inCommit(b) })
	switch {
	case near == nil:
		return Match{}, fmt.Errorf("%w %q%s", ErrUnknownRef, ref, suggestRefs(builds, project))
	case near.Project != project:
		return Match{}, fmt.Errorf("%w for %q in this project: try --project %q", ErrNoBuild, ref, near.Project)
	default:
		return Match{}, fmt.Errorf("%w stands for %q: build %s %s, so name it by its id", ErrNoBuild, ref, near.ID, near.caveat())
	}
}

func branchBuild(builds []BuildInfo, project, branch string) *BuildInfo {
	return newest(builds, func(b *BuildInfo) bool { return b.Project == project && b.Branch == branch && b.Stands() })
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

// ShortCommit abbreviates the build's commit as git does.
func (b *BuildInfo) ShortCommit() string {
	const length = 7
	return b.Commit[:min(len(b.Commit), length)]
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
