// Package comment renders a pull request's comment as GitHub Flavored Markdown. It does no I/O.
package comment

import (
	"cmp"
	"slices"
	"sort"
	"strings"

	"github.com/onionskin/onionskin/backend/compare"
	"github.com/onionskin/onionskin/backend/config"
	"github.com/onionskin/onionskin/backend/thumbnail"
)

const (
	// githubLimit is the most that GitHub takes.
	githubLimit = 65536
	// shortestEntry bounds how many shots could fit in a comment.
	shortestEntry = len("<li><b>a</b></li>\n")
)

// Input is all that a comment says. None of its text is trusted.
type Input struct {
	Options config.Comment
	Project string
	// Commit is the pull request's head.
	Commit string
	// Comparison is nil when the run failed before comparing.
	Comparison *compare.Comparison
	// Failure is the text of the error that stopped the run.
	Failure string
	// BaseReason says why the base was used, and Fallback that it was not the one wanted.
	BaseReason string
	Fallback   bool
	// Flaky names the stories whose difference vanished when they were shot again.
	Flaky []string
	// FullLabel is the label that has every story shot.
	FullLabel string

	RunURL string
	// ViewerURL opens this comparison, and StorybookURL is the head's index.html. Either may be empty.
	ViewerURL    string
	StorybookURL string
	// Unshared is set if the builds are in no store that a reviewer could open.
	Unshared bool
	// Thumbnails are by shot key.
	Thumbnails map[string]thumbnail.URLs

	// Fingerprint goes in a hidden line, if it is set.
	Fingerprint string
	// ListOwners shows what Owners, which may be nil, gives for each changed shot.
	ListOwners bool
	Owners     func(*compare.Pair) []string
	// Previous is the body that is being replaced. Its approval stamps are kept.
	Previous string
}

// Render returns the comment's body, which starts with its Marker. It has at most Options.MaxChars
// bytes, unless its hidden lines alone have more.
func Render(in Input) string {
	limit := githubLimit
	if in.Options.MaxChars > 0 {
		limit = min(limit, in.Options.MaxChars)
	}
	owners, sections := in.ownerGroups(), in.sections()
	hidden := in.hiddenLines(owners)
	top := slices.Concat([]string{in.heading(), in.headline()}, in.cautions(), []string{in.causes()})
	bottom := in.footer(owners)
	// Each section gets as many entries as the others, so a long one cannot crowd out a short one.
	blocks := func(entries int) []string {
		all := slices.Clone(top)
		for _, s := range sections {
			all = append(all, s.render(entries))
		}
		return append(all, bottom...)
	}
	longest := 0
	for _, s := range sections {
		longest = max(longest, len(s.pairs))
	}
	entries := min(longest, limit/shortestEntry)
	if body, whole := assemble(hidden, blocks(entries), limit); whole {
		return body
	}
	entries = sort.Search(entries, func(n int) bool {
		_, whole := assemble(hidden, blocks(n+1), limit)
		return !whole
	})
	body, _ := assemble(hidden, blocks(entries), limit)
	return body
}

// assemble leaves out each block that does not fit, and never a part of one.
func assemble(hidden string, blocks []string, limit int) (body string, whole bool) {
	var out strings.Builder
	out.WriteString(hidden)
	whole = true
	for _, block := range blocks {
		if out.Len()+len(block)+len("\n\n") > limit {
			whole = false
		} else if block != "" {
			out.WriteString("\n" + block + "\n")
		}
	}
	return out.String(), whole
}

func (in *Input) heading() string {
	return "<h2>" + dotted(prose(cmp.Or(in.Options.Heading, "UI Review")), prose(in.Project)) + "</h2>"
}
