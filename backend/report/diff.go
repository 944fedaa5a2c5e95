package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/onionskin/onionskin/backend/pixel"
	"github.com/onionskin/onionskin/backend/plural"
	"github.com/onionskin/onionskin/backend/review"
)

const maxRegions = 10

// Diff describes for a terminal how two images differ.
func Diff(d review.FileDiff) string {
	if d.Status != "" {
		return fmt.Sprintf("%s: %dx%d\n", d.Status, d.Width, d.Height)
	}
	var out strings.Builder
	pixels := fmt.Sprintf("%s of %dx%d", plural.Of(d.ChangedPixels, "pixel"), d.Width, d.Height)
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
	edits := d.Regions
	if bands := bandsOf(d.Alignment); len(bands) > 0 {
		fmt.Fprintf(&out, "aligned: %s\n", shifts(d.Alignment))
		list(&out, bands, func(s pixel.Segment) string {
			return fmt.Sprintf("%s %s at %d", plural.Of(s.Height, "row"), s.Kind, s.Y)
		})
		edits = d.Alignment.Edits
	}
	list(&out, edits, pixel.Box.String)
	return out.String()
}

func list[T any](out *strings.Builder, items []T, describe func(T) string) {
	for _, item := range items[:min(len(items), maxRegions)] {
		fmt.Fprintf(out, "  %s\n", describe(item))
	}
	if more := len(items) - maxRegions; more > 0 {
		fmt.Fprintf(out, "  and %d more: --json lists them all\n", more)
	}
}

func bandsOf(a *pixel.Alignment) []pixel.Segment {
	if a == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(a.Segments), func(s pixel.Segment) bool { return s.Kind == pixel.Matched })
}

// shifts sums up an alignment that has bands.
func shifts(a *pixel.Alignment) string {
	rows := map[pixel.SegmentKind]int{}
	for _, s := range a.Segments {
		rows[s.Kind] += s.Height
	}
	var parts []string
	for _, kind := range []pixel.SegmentKind{pixel.Inserted, pixel.Removed} {
		if rows[kind] > 0 {
			parts = append(parts, fmt.Sprintf("%s %s", plural.Of(rows[kind], "row"), kind))
		}
	}
	return strings.Join(append(parts, plural.Of(a.EditedPixels, "pixel")+" edited"), ", ")
}
