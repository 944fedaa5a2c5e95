package manifest

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Doubt names a build that the ref's author may have meant instead of the match, or is empty.
func (m *Match) Doubt(builds []BuildInfo) string {
	// latest is the newest of the project's own captures, whether or not it stands.
	latest := func(matches func(*BuildInfo) bool) *BuildInfo {
		return newest(builds, func(b *BuildInfo) bool { return b.Project == m.Project && !b.Fork && b.Derived == nil && matches(b) })
	}
	passedOver := func(name string, newer *BuildInfo) string {
		if newer == nil || newer.ID == m.ID {
			return ""
		}
		return fmt.Sprintf("a newer build of %s %s was passed over because it %s: to use it, name it as %s", m.By, name, newer.caveat(), newer.ID)
	}
	switch m.By {
	case ByBranch:
		return passedOver(strconv.Quote(m.Branch), latest(func(b *BuildInfo) bool { return b.Branch == m.Branch }))
	case ByCommit:
		return passedOver(m.ShortCommit(), latest(func(b *BuildInfo) bool { return b.Commit == m.Commit }))
	case ByLabel:
		for _, hidden := range []*BuildInfo{branchBuild(builds, m.Project, m.Label), latest(func(b *BuildInfo) bool { return b.Branch == m.Label })} {
			if hidden != nil && hidden.ID != m.ID {
				return fmt.Sprintf("the label %q hides the branch of that name: to use the branch's build, name it as %s", m.Label, hidden.ID)
			}
		}
	case ByID:
	}
	return ""
}

// suggestRefs ends an error with the refs of a project's newest builds, if it has any.
func suggestRefs(builds []BuildInfo, project string) string {
	var refs, ids []string
	for _, b := range Sorted(builds, func(a, b *BuildInfo) int { return NewestFirst(*a, *b) }) {
		if b.Project != project {
			continue
		}
		var label, branch string
		if !b.Fork {
			label = b.Label
		}
		if b.Stands() {
			branch = b.Branch
		}
		if label+branch == "" && len(ids) <= maxExamples {
			ids = append(ids, b.ID)
		}
		for _, ref := range []string{label, branch} {
			if ref != "" && len(refs) <= maxExamples && !slices.Contains(refs, ref) {
				refs = append(refs, ref)
			}
		}
	}
	// A name is likelier to have been meant than an id.
	if refs = append(refs, ids...); len(refs) == 0 {
		return ""
	}
	return ": the newest refs are " + Examples(refs) + " (onionskin builds lists all)"
}

const maxExamples = 8

// Examples quotes the first few names, for an error that says what exists.
func Examples(names []string) string {
	var quoted []string
	for _, name := range names[:min(len(names), maxExamples)] {
		quoted = append(quoted, strconv.Quote(name))
	}
	if len(names) > maxExamples {
		return strings.Join(quoted, ", ") + " and more"
	}
	return strings.Join(quoted, ", ")
}
