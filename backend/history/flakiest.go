package history

import (
	"cmp"

	"github.com/onionskin/onionskin/backend/manifest"
)

// Flakiest orders a tally by how often each shot varied, and then by how lately.
func Flakiest(tally *manifest.Flaky) []*manifest.FlakyShot {
	return manifest.Sorted(tally.Shots, func(a, b *manifest.FlakyShot) int {
		return cmp.Or(b.Count-a.Count, b.LastSeen.Compare(a.LastSeen), cmp.Compare(a.Key, b.Key), cmp.Compare(a.Project, b.Project))
	})
}
