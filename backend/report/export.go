package report

import (
	"fmt"
	"strings"

	"github.com/onionskin/onionskin/backend/export"
	"github.com/onionskin/onionskin/backend/plural"
)

// Export lists for a terminal the shots that were not written, and the totals.
func Export(s *export.Summary) string {
	var out strings.Builder
	var failures table
	for _, shot := range s.Shots {
		if shot.Error != "" {
			failures.add("failed", shot.Key, FirstLine(shot.Error))
		}
	}
	failures.writeTo(&out)
	fmt.Fprintf(&out, "%s in %s", plural.Of(s.Exported, "image"), Text(s.Dir))
	if s.Failed > 0 {
		fmt.Fprintf(&out, ", %d failed", s.Failed)
	}
	if s.Skipped > 0 {
		fmt.Fprintf(&out, ", %d skipped", s.Skipped)
	}
	return out.String() + "\n"
}
