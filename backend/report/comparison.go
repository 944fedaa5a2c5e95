package report

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/onionskin/onionskin/backend/cause"
	"github.com/onionskin/onionskin/backend/compare"
	"github.com/onionskin/onionskin/backend/manifest"
	"github.com/onionskin/onionskin/backend/plural"
)

// Comparison lists for a terminal the shots that need a look, what may explain or hide changes,
// and the totals.
func Comparison(c *compare.Comparison) string {
	var out strings.Builder
	var shots table
	for _, pair := range needingALook(c) {
		shots.add(string(pair.Status), pair.Key, verdictAndDetail(pair))
	}
	shots.writeTo(&out)
	for _, group := range SharedCauses(c) {
		fmt.Fprintf(&out, "%s, in %s\n", Text(group.Title), plural.Of(len(group.Keys), "shot"))
	}
	for _, line := range Caveats(c) {
		out.WriteString(Text(line) + "\n")
	}
	return out.String() + summary(c) + "\n"
}

// SharedCauses returns the groups that have more than one shot.
func SharedCauses(c *compare.Comparison) []cause.Group {
	return slices.DeleteFunc(slices.Clone(c.Groups), func(g cause.Group) bool { return len(g.Keys) == 1 })
}

func needingALook(c *compare.Comparison) (pairs []*compare.Pair) {
	for _, status := range []compare.Status{compare.Changed, compare.Added, compare.Removed, compare.Renamed, compare.Failed} {
		for _, pair := range c.Shots {
			if pair.Status == status {
				pairs = append(pairs, pair)
			}
		}
	}
	return pairs
}

// Caveats say what may explain changes, or hide them.
func Caveats(c *compare.Comparison) (lines []string) {
	for _, component := range c.Environment {
		lines = append(lines, fmt.Sprintf("The environment differs in %s: %s to %s", component.Name, component.Base, component.Head))
	}
	loosened := map[string]int{}
	for _, pair := range c.Shots {
		for _, way := range pair.Loosened {
			loosened[way]++
		}
	}
	for _, way := range slices.Sorted(maps.Keys(loosened)) {
		lines = append(lines, fmt.Sprintf("The rules are looser for %s: %s", plural.Of(loosened[way], "shot"), way))
	}
	return lines
}

func summary(c *compare.Comparison) string {
	text := strings.TrimSuffix(totals([]total{
		{c.Changed, compare.Changed}, {c.Added, compare.Added}, {c.Removed, compare.Removed}, {c.Renamed, compare.Renamed},
		{c.Failed, compare.Failed}, {c.Ignored, compare.Ignored}, {c.Skipped, compare.Skipped}, {c.Unchanged, compare.Unchanged},
	}), "\n")
	for _, verdict := range []manifest.Verdict{manifest.Accepted, manifest.Rejected} {
		if shots := c.Count(verdict); shots > 0 {
			text += fmt.Sprintf("; %d %s", shots, verdict)
		}
	}
	return text
}

func verdictAndDetail(pair *compare.Pair) string {
	text := strings.TrimSuffix(Detail(pair)+"; "+pair.Explanation(), "; ")
	if pair.Verdict == "" {
		return text
	}
	return strings.TrimSuffix(fmt.Sprintf("%s by %s; %s", pair.Verdict, pair.Reviewer, text), "; ")
}

// Detail says in one line how a shot changed, or why it failed.
func Detail(pair *compare.Pair) string {
	if pair.Status == compare.Renamed {
		return "from " + pair.RenamedFrom
	}
	if pair.Status != compare.Changed {
		return FirstLine(pair.Error)
	}
	pixels := plural.Of(pair.ChangedPixels, "pixel")
	switch base, head := pair.Base, pair.Head; {
	case len(bandsOf(pair.Alignment)) > 0:
		return pixels + "; aligned: " + shifts(pair.Alignment)
	case !pair.Resized:
		return pixels
	case base.Width == 0:
		// Files in a folder have no recorded size.
		return pixels + ", resized"
	default:
		return fmt.Sprintf("%s, resized from %dx%d to %dx%d", pixels, base.Width, base.Height, head.Width, head.Height)
	}
}

type total struct {
	shots  int
	status compare.Status
}

func totals(all []total) string {
	var parts []string
	for _, t := range all {
		if t.shots > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", t.shots, t.status))
		}
	}
	if len(parts) == 0 {
		return "no shots\n"
	}
	return strings.Join(parts, ", ") + "\n"
}
