package report

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/rivo/uniseg"

	"github.com/onionskin/onionskin/backend/manifest"
	"github.com/onionskin/onionskin/backend/plural"
	"github.com/onionskin/onionskin/backend/review"
)

// Refs says which builds the refs of a comparison were taken for.
func Refs(base, head review.Found, now time.Time) string {
	row := func(side string, found review.Found) []string {
		how := string(found.By)
		if found.FromGit {
			how = "git revision"
		}
		return []string{side, how + " " + found.Ref, found.ID, found.ShortCommit(), age(found.CreatedAt, now), flaws(&found.BuildInfo)}
	}
	return columns([][]string{row("base", base), row("head", head)}) + "\n"
}

// Builds lists builds, one a line.
func Builds(builds []manifest.BuildInfo, now time.Time) string {
	rows := [][]string{{"BUILD", "AGE", "PROJECT", "LABEL", "BRANCH", "COMMIT", "SHOTS", "NOTES"}}
	for _, b := range builds {
		shots := fmt.Sprint(b.Counts.Captured + b.Counts.Inherited)
		rows = append(rows, []string{b.ID, age(b.CreatedAt, now), b.Project, b.Label, b.Branch, b.ShortCommit(), shots, flaws(&b)})
	}
	for i := range rows[0] {
		if !slices.ContainsFunc(rows[1:], func(row []string) bool { return row[i] != "" }) {
			rows[0][i] = ""
		}
	}
	return columns(rows)
}

func flaws(b *manifest.BuildInfo) string {
	var words []string
	note := func(applies bool, word string) {
		if applies {
			words = append(words, word)
		}
	}
	note(b.Dirty, "dirty")
	note(b.Filtered, "filtered")
	note(b.Fork, "fork")
	note(b.Derived != nil, "derived")
	note(b.Counts.Failed > 0, fmt.Sprint(b.Counts.Failed, " failed"))
	return strings.Join(words, ", ")
}

func age(then, now time.Time) string {
	const day = 24 * time.Hour
	switch passed := now.Sub(then); {
	case passed >= day:
		return plural.Of(int(passed/day), "day") + " ago"
	case passed >= time.Hour:
		return plural.Of(int(passed/time.Hour), "hour") + " ago"
	case passed >= time.Minute:
		return plural.Of(int(passed/time.Minute), "minute") + " ago"
	}
	return "just now"
}

// columns aligns rows of equal length, and leaves out a column that is empty in all.
func columns(rows [][]string) string {
	widths := make([]int, len(rows[0]))
	for _, row := range rows {
		for i, cell := range row {
			widths[i] = max(widths[i], min(uniseg.StringWidth(Text(cell)), maxKeyColumn))
		}
	}
	var out strings.Builder
	for _, row := range rows {
		var cells []string
		for i, cell := range row {
			if cell = Text(cell); widths[i] > 0 {
				cells = append(cells, cell+strings.Repeat(" ", max(widths[i]-uniseg.StringWidth(cell), 0)))
			}
		}
		out.WriteString(strings.TrimRight(strings.Join(cells, "  "), " ") + "\n")
	}
	return out.String()
}
