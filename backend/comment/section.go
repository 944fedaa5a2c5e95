package comment

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/onionskin/onionskin/backend/compare"
	"github.com/onionskin/onionskin/backend/manifest"
)

// A section shows this many entries, with or without pictures, and folds the rest away.
const openPictures, openLines = 5, 10

// section lists the shots of one status.
type section struct {
	in     *Input
	status compare.Status
	title  string
	// pairs start with the pictured ones, and entries are the markup of those rendered so far.
	pairs    []*compare.Pair
	pictured int
	entries  []string
}

// sections returns those that have shots.
func (in *Input) sections() []*section {
	if in.Comparison == nil {
		return nil
	}
	all := []*section{
		{status: compare.Failed, title: "Failed"}, {status: compare.Changed, title: "Modified"}, {status: compare.Added, title: "Added"},
		{status: compare.Removed, title: "Deleted"}, {status: compare.Renamed, title: "Renamed"},
	}
	for _, s := range all {
		// What has been accepted goes last, among the pictured shots and among the others.
		var ranks [4][]*compare.Pair
		for _, pair := range in.Comparison.Shots {
			if pair.Status != s.status {
				continue
			}
			rank := 0
			if urls := in.Thumbnails[pair.Key]; attribute(cmp.Or(urls.After, urls.Before)) == "" {
				rank = 2
			}
			if pair.Verdict == manifest.Accepted {
				rank++
			}
			ranks[rank] = append(ranks[rank], pair)
		}
		s.in, s.pairs, s.pictured = in, slices.Concat(ranks[:]...), len(ranks[0])+len(ranks[1])
	}
	return slices.DeleteFunc(all, func(s *section) bool { return len(s.pairs) == 0 })
}

// render returns the section with at most that many entries.
func (s *section) render(entries int) string {
	entries = min(entries, len(s.pairs))
	for i := len(s.entries); i < entries; i++ {
		s.entries = append(s.entries, s.in.entry(s.pairs[i], i < s.pictured))
	}
	open := openLines
	if s.pictured > openPictures {
		open = openPictures
	}
	// A fold takes as much room as the one entry that it would hide.
	if entries <= open+1 {
		open = entries
	}
	out := fmt.Sprintf("<h3>%s (%d)</h3>\n%s", s.title, len(s.pairs), s.span(0, open))
	if open < entries {
		out += fmt.Sprintf("<details><summary>Show %d more</summary>\n%s</details>\n", entries-open, s.span(open, entries))
	}
	if left := len(s.pairs) - entries; left > 0 {
		all := optionalLink(withQuery(s.in.ViewerURL, "show="+string(s.status)), "See all in the viewer")
		out += wrap("p", dotted(counted(left, "shot does", "shots do")+" not fit here", all))
	}
	return strings.TrimSuffix(out, "\n")
}

// span is a table of the pictured entries in a range, and a list of the others.
func (s *section) span(from, to int) (out string) {
	split := min(max(s.pictured, from), to)
	if from < split {
		out = "<table>\n"
		if s.status == compare.Changed {
			out += "<tr><th>Before</th><th>After</th></tr>\n"
		}
		out += strings.Join(s.entries[from:split], "") + "</table>\n"
	}
	if split < to {
		out += "<ul>\n" + strings.Join(s.entries[split:to], "") + "</ul>\n"
	}
	return out
}
