package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/onionskin/onionskin/backend/compare"
	"github.com/onionskin/onionskin/backend/manifest"
	"github.com/onionskin/onionskin/backend/plural"
)

// Reasons says why shots were taken and not inherited: each of them, or else only a reason that
// made every shot necessary.
func Reasons(build *manifest.Build, each bool) string {
	keys := map[string][]string{}
	for _, shot := range build.Shots {
		if shot.Reason != "" {
			keys[shot.Reason] = append(keys[shot.Reason], shot.Key)
		}
	}
	var out strings.Builder
	for _, reason := range slices.SortedFunc(maps.Keys(keys), func(a, b string) int { return cmp.Or(len(keys[b])-len(keys[a]), cmp.Compare(a, b)) }) {
		if !each {
			if build.Counts.Inherited == 0 && 2*len(keys[reason]) > build.Counts.Captured {
				fmt.Fprintf(&out, "Nothing was inherited. The commonest reason for a shot: %s\n", Text(reason))
			}
			break
		}
		fmt.Fprintf(&out, "%s, because %s\n", plural.Of(len(keys[reason]), "shot"), Text(reason))
		for _, key := range keys[reason] {
			fmt.Fprintf(&out, "  %s\n", Text(key))
		}
	}
	return out.String()
}

// Review is a comparison with the base that CI chose for it.
func Review(c *compare.Comparison, baseReason string, fallback bool, flaky []string) string {
	label := "Base"
	if fallback {
		label = "Fallback base"
	}
	text := fmt.Sprintf("%s: %s\nHead: %d captured, %d inherited\n\n%s", label, Text(baseReason), c.HeadBuild.Counts.Captured, c.HeadBuild.Counts.Inherited, Comparison(c))
	if c.Added > 0 && c.Removed > 0 && c.Added+c.Removed == len(c.Shots) {
		text += "The builds have no shot in common. If this repo has several sources, give each its own --project.\n"
	}
	for _, key := range flaky {
		text += fmt.Sprintf("Flaky: %s differed at first, and not when shot again\n", Text(key))
	}
	return text
}
