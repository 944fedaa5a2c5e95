package pixel

import "slices"

// SegmentKind says which images have a segment's rows.
type SegmentKind string

// Inserted rows are only in the head, and removed rows only in the base.
const (
	Matched  SegmentKind = "matched"
	Inserted SegmentKind = "inserted"
	Removed  SegmentKind = "removed"
)

// Segment is a run of rows of the aligned picture.
type Segment struct {
	Kind SegmentKind `json:"kind"`
	// Y is where the rows start in the aligned picture.
	Y int `json:"y"`
	// BaseY and HeadY are where they start in each image or, in one that lacks them, where they would.
	BaseY  int `json:"baseY"`
	HeadY  int `json:"headY"`
	Height int `json:"height"`
}

// Alignment lays two images out as one aligned picture, in which a row that moved lies on the row
// that it came from.
type Alignment struct {
	// Height is that of the aligned picture: the head's, plus the removed rows.
	Height int `json:"height"`
	// Segments cover the aligned picture, and every row of both images once, from the top.
	Segments []Segment `json:"segments"`
	// EditedPixels counts the pixels that differ within matched segments, and Edits bound them.
	EditedPixels int   `json:"editedPixels"`
	Edits        []Box `json:"edits"`
}

// AlignedDiff is a Diff whose Regions are the inserted and removed bands and the edits, placed in
// the aligned picture. The rest of it, with the count and the verdict, is what Compare gives.
type AlignedDiff struct {
	Diff
	Alignment Alignment `json:"alignment"`
}

// Align is Compare for images in which rows may have been inserted or removed. It holds neither
// image whole. If out is not nil, it records the edits, at the size of the aligned picture.
func Align(base, head Input, rules Rules, out *Mask) (AlignedDiff, error) {
	a, b, err := parseBoth(base, head)
	if err != nil {
		return AlignedDiff{}, err
	}
	return align(a, b, rules, out, func(m *Mask) (Diff, error) { return Compare(base, head, rules, m) })
}

// AlignImages is Align for images that are already decoded.
func AlignImages(base, head *Image, rules Rules, out *Mask) (AlignedDiff, error) {
	return align(base.side(), head.side(), rules, out, func(m *Mask) (Diff, error) { return CompareImages(base, head, rules, m) })
}

func align(a, b *side, rules Rules, out *Mask, inPlace func(*Mask) (Diff, error)) (AlignedDiff, error) {
	if out == nil {
		out = new(Mask)
	}
	diff, err := inPlace(out)
	if err != nil {
		return AlignedDiff{}, err
	}
	whole := Alignment{
		Height: diff.Height, Segments: []Segment{{Kind: Matched, Height: diff.Height}},
		EditedPixels: diff.ChangedPixels, Edits: diff.Regions,
	}
	if !diff.Changed {
		return AlignedDiff{diff, whole}, nil
	}

	still := stillnessOf(out, min(a.width, b.width), min(a.height, b.height))
	segments, err := findSegments(a, b, still, rules.Ignore)
	if err != nil {
		return AlignedDiff{}, err
	}
	if len(segments) == 1 {
		return AlignedDiff{diff, whole}, nil
	}
	last := segments[len(segments)-1]
	found := Alignment{Height: last.Y + last.Height, Segments: segments}
	out.reset(diff.Width, found.Height)
	if err := found.findEdits(a, b, still, rules, out); err != nil {
		return AlignedDiff{}, err
	}
	diff.Regions = found.regions(diff.Width)
	return AlignedDiff{diff, found}, nil
}

// findEdits compares what is left of both images without their bands.
func (al *Alignment) findEdits(a, b *side, still stillness, rules Rules, out *Mask) error {
	var inPicture, inBase, inHead []int
	for _, s := range al.Segments {
		for i := 0; s.Kind == Matched && i < s.Height; i++ {
			inPicture, inBase, inHead = append(inPicture, s.Y+i), append(inBase, s.BaseY+i), append(inHead, s.HeadY+i)
		}
	}
	// Ignored areas are placed in each image, which the rows of the sweep no longer are.
	areas := rules.Ignore
	rules.Ignore = nil
	edits := grid{across: out.Stride, down: tilesIn(out.Height)}
	err := sweep(a.pick(inBase), b.pick(inHead), suspects{end: len(inPicture)}, rules, func(i int, changed, excused bitRow) {
		for _, marks := range []bitRow{changed, excused} {
			ignore(marks, inBase[i], out.Width, areas)
			ignore(marks, inHead[i], out.Width, areas)
			still.unmark(marks, max(inBase[i], inHead[i]))
		}
		y := inPicture[i]
		edits.add(y, changed)
		copy(out.Changed[y*out.Stride:], changed)
		copy(out.AntiAliased[y*out.Stride:], excused)
	})
	al.EditedPixels, al.Edits = edits.count, edits.regions()
	return err
}

func (al *Alignment) regions(width int) []Box {
	boxes := slices.Clone(al.Edits)
	for _, s := range al.Segments {
		if s.Kind != Matched {
			boxes = absorb(boxes, Box{Y: s.Y, Width: width, Height: s.Height})
		}
	}
	return inReadingOrder(boxes)
}
