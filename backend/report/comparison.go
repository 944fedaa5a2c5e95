package report

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/onionskin/onionskin/backend/compare"
)

// Comparison lists for a terminal the shots that need a look, what may explain or hide changes,
// and the totals.
func Comparison(c *compare.Comparison) string {
	var out strings.Builder
	var shots table
	for _, status := range []compare.Status{compare.Changed, compare.Added, compare.Removed, compare.Renamed, compare.Failed} {
		for _, pair := range c.Shots {
			if pair.Status == status {
				shots.add(string(status), pair.Key, detail(pair))
			}
		}
	}
	shots.writeTo(&out)

	for _, component := range c.Environment {
		fmt.Fprintf(&out, "The environment differs in %s: %s to %s\n", Text(component.Name), Text(component.Base), Text(component.Head))
	}
	loosened := map[string]int{}
	for _, pair := range c.Shots {
		for _, way := range pair.Loosened {
			loosened[way]++
		}
	}
	for _, way := range slices.Sorted(maps.Keys(loosened)) {
		fmt.Fprintf(&out, "The rules are looser for %s: %s\n", count(loosened[way], "shot"), way)
	}

	out.WriteString(totals([]total{
		{c.Changed, compare.Changed}, {c.Added, compare.Added}, {c.Removed, compare.Removed}, {c.Renamed, compare.Renamed},
		{c.Failed, compare.Failed}, {c.Ignored, compare.Ignored}, {c.Skipped, compare.Skipped}, {c.Unchanged, compare.Unchanged},
	}))
	return out.String()
}

func detail(pair *compare.Pair) string {
	if pair.Status != compare.Changed {
		return firstLine(pair.Error)
	}
	pixels := count(pair.ChangedPixels, "pixel")
	switch base, head := pair.Base, pair.Head; {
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
