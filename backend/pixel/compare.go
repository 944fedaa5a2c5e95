// Package pixel hashes, decodes and compares PNGs. Its counts equal those of pixelmatch 7.2.
// It does no I/O, so it compiles to WASM.
package pixel

import "fmt"

// Input is one side of a comparison.
type Input struct {
	// Name stands for the image in errors.
	Name string
	PNG  []byte
	// Rows is the image's Print.Rows, if known. It only saves time.
	Rows []byte
	// Decoder may be nil. It too only saves time.
	Decoder Decoder
}

// Diff is what a comparison found.
type Diff struct {
	// ChangedPixels includes those that only one of the images has.
	ChangedPixels int `json:"changedPixels"`
	// Width and Height are the larger of each.
	Width  int `json:"width"`
	Height int `json:"height"`
	// Regions bound the changed pixels. They do not overlap, and are in reading order.
	Regions []Box `json:"regions"`
	Resized bool  `json:"resized"`
	// Changed is the verdict: the size changed, or more pixels did than the rules allow.
	Changed bool `json:"changed"`
}

// Compare diffs two PNGs while decoding them, and decodes no further than it must.
// If out is not nil, it records which pixels differ.
func Compare(base, head Input, rules Rules, out *Mask) (Diff, error) {
	baseFile, err := base.parse()
	if err != nil {
		return Diff{}, err
	}
	a := baseFile.side(base.Name)
	if equal(base.PNG, head.PNG) {
		// No row can differ, but a file that cannot be decoded is not known to be unchanged.
		if err := baseFile.eachRow(func(row) {}); err != nil {
			return Diff{}, named(base.Name, err)
		}
		return compareSides(a, a, suspects{}, rules, out)
	}
	headFile, err := head.parse()
	if err != nil {
		return Diff{}, err
	}
	b := headFile.side(head.Name)
	return compareSides(a, b, suspectRows(a, b, base.Rows, head.Rows), rules, out)
}

// CompareImages is Compare for images that are already decoded.
func CompareImages(base, head *Image, rules Rules, out *Mask) (Diff, error) {
	a, b := base.side(), head.side()
	return compareSides(a, b, suspects{end: min(a.height, b.height)}, rules, out)
}

// suspects are the rows that both images have and that may differ.
type suspects struct {
	// end is the row after the last suspect.
	end int
	// base and head are row hashes, or nil.
	base, head []byte
}

func (s *suspects) has(y int) bool {
	return y < s.end && (s.base == nil || rowHash(s.base, y) != rowHash(s.head, y))
}

func suspectRows(a, b *side, base, head []byte) suspects {
	s := suspects{end: min(a.height, b.height)}
	if a.width == b.width && len(base) == a.height*rowHashSize && len(head) == b.height*rowHashSize {
		s.base, s.head = base, head
		for s.end > 0 && !s.has(s.end-1) {
			s.end--
		}
	}
	return s
}

func compareSides(a, b *side, suspect suspects, rules Rules, out *Mask) (Diff, error) {
	if err := rules.Validate(); err != nil {
		return Diff{}, err
	}
	width, height := max(a.width, b.width), max(a.height, b.height)
	if err := CheckSize(int64(width), int64(height)); err != nil {
		return Diff{}, fmt.Errorf("the two images together: %w", err)
	}
	if out != nil {
		out.reset(width, height)
	}
	changes := grid{across: tilesIn(width), down: tilesIn(height)}
	err := sweep(a, b, suspect, rules, func(y int, changed, excused bitRow) {
		changes.add(y, changed)
		if out != nil {
			copy(out.Changed[y*out.Stride:], changed)
			copy(out.AntiAliased[y*out.Stride:], excused)
		}
	})
	if err != nil {
		return Diff{}, err
	}
	resized := a.width != b.width || a.height != b.height
	return Diff{
		ChangedPixels: changes.count, Width: width, Height: height, Regions: changes.regions(),
		Resized: resized, Changed: resized || float64(changes.count) > rules.allowance(width*height),
	}, nil
}
