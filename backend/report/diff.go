package report

import (
	"fmt"
	"strings"

	"github.com/onionskin/onionskin/backend/pixel"
)

const maxRegions = 10

// Diff describes for a terminal how two images differ.
func Diff(d pixel.Diff) string {
	var out strings.Builder
	pixels := fmt.Sprintf("%s of %dx%d", count(d.ChangedPixels, "pixel"), d.Width, d.Height)
	switch {
	case d.Resized:
		fmt.Fprintf(&out, "changed: %s, and the sizes differ\n", pixels)
	case d.Changed:
		fmt.Fprintf(&out, "changed: %s\n", pixels)
	case d.ChangedPixels > 0:
		fmt.Fprintf(&out, "unchanged: %s, which the rules allow\n", pixels)
	default:
		out.WriteString("unchanged\n")
	}
	for _, region := range d.Regions[:min(len(d.Regions), maxRegions)] {
		fmt.Fprintf(&out, "  %v\n", region)
	}
	if more := len(d.Regions) - maxRegions; more > 0 {
		fmt.Fprintf(&out, "  and %d more: --json lists them all\n", more)
	}
	return out.String()
}
