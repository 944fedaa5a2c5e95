package comment

import (
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/onionskin/onionskin/backend/config"
	"github.com/onionskin/onionskin/backend/manifest"
)

const (
	opening, closing = "<!--", "-->"
	commitLine       = opening + " ui-commit "
	stampLine        = opening + " ui-approved"
)

// Marker returns the hidden line that a project's comment starts with. It is one whole HTML comment,
// so no project's is a prefix of another's.
func Marker(options config.Comment, project string) string {
	name := strings.Join(strings.Fields(strings.NewReplacer(opening, " ", closing, " ", "<", " ", ">", " ").Replace(options.Marker)), " ")
	if name == "" {
		name = "onionskin-comment"
	}
	if project != "" {
		name += " project=" + manifest.Segment(project)
	} else if options.Marker == opening+name+closing {
		return options.Marker
	}
	return opening + " " + name + " " + closing
}

// CommitOf returns the commit that a body was rendered for, or nothing.
func CommitOf(body string) string {
	_, rest, _ := strings.Cut(body, "\n"+commitLine)
	if commit, _, closed := strings.Cut(rest, " "+closing); closed && isToken(commit) {
		return commit
	}
	return ""
}

func (in *Input) hiddenLines(owners []string) string {
	lines := []string{Marker(in.Options, in.Project)}
	if isToken(in.Commit) {
		lines = append(lines, commitLine+in.Commit+" "+closing)
	}
	if isToken(in.Fingerprint) {
		lines = append(lines, opening+" ui-review fp="+in.Fingerprint+" "+closing)
	}
	if in.ListOwners {
		lines = append(lines, strings.Join(slices.Concat([]string{opening, "ui-owners"}, owners, []string{closing}), " "))
	}
	return strings.Join(append(lines, stamps(in.Previous)...), "\n") + "\n"
}

// stamps finds the approvals that other tools have left in a body.
func stamps(body string) (found []string) {
	seen := map[string]bool{}
	for _, rest := range strings.Split(body, stampLine)[1:] {
		fields, _, closed := strings.Cut(rest, closing)
		named := fields == "" || unicode.IsSpace(rune(fields[0]))
		// Browsers also end a comment at --!>.
		if closed && named && !seen[fields] && !strings.Contains(fields, "--!>") && !strings.Contains(fields, opening) {
			seen[fields] = true
			found = append(found, stampLine+fields+closing)
		}
	}
	return found
}

// ownerGroups returns each distinct rule's owners, joined by commas.
func (in *Input) ownerGroups() []string {
	if !in.ListOwners || in.Owners == nil || in.Comparison == nil {
		return nil
	}
	groups := map[string]bool{}
	for _, pair := range in.Comparison.Shots {
		if !pair.Reviewable() {
			continue
		}
		if owners := slices.DeleteFunc(slices.Clone(in.Owners(pair)), func(s string) bool { return !isToken(s) }); len(owners) > 0 {
			groups[strings.Join(owners, ",")] = true
		}
	}
	return slices.Sorted(maps.Keys(groups))
}

// isToken reports whether a word can stand in a hidden line without ending it or parting its fields.
func isToken(word string) bool {
	return word != "" && !strings.ContainsFunc(word, func(r rune) bool { return r <= ' ' || r > '~' || strings.ContainsRune("<>,", r) })
}
