package pixel

import (
	"image"
	"image/color"
	"slices"
	"testing"
)

func diffOf(t *testing.T, a, b *image.NRGBA, rules Rules, out *Mask) Diff {
	t.Helper()
	return must(Compare(Input{PNG: encode(t, a)}, Input{PNG: encode(t, b)}, rules, out))
}

func TestVerdicts(t *testing.T) {
	page := func(boxes ...Box) *image.NRGBA {
		m := canvas(100, 100, white)
		for _, box := range boxes {
			fill(m, box, black)
		}
		return m
	}
	dot := func(x int) *image.NRGBA { return fill(canvas(9, 9, color.NRGBA{}), Box{x, 2, 2, 2}, white) }
	defaults := DefaultRules()
	for name, c := range map[string]struct {
		a, b    *image.NRGBA
		rules   Rules
		count   int
		changed bool
		regions []Box
	}{
		"equal":               {page(), page(), defaults, 0, false, nil},
		"two pixels pass":     {page(), page(Box{5, 5, 2, 1}), defaults, 2, false, []Box{{5, 5, 2, 1}}},
		"three do not":        {page(), page(Box{5, 5, 3, 1}), defaults, 3, true, []Box{{5, 5, 3, 1}}},
		"at a fraction":       {page(), page(Box{5, 5, 10, 10}), Rules{MaxChanged: 0.01}, 100, false, []Box{{5, 5, 10, 10}}},
		"past a fraction":     {page(), page(Box{5, 5, 10, 11}), Rules{MaxChanged: 0.01}, 110, true, []Box{{5, 5, 10, 11}}},
		"ignored":             {page(), page(Box{5, 5, 9, 9}), Rules{Ignore: []Box{{0, 0, 20, 20}}}, 0, false, nil},
		"one more row":        {page(), canvas(100, 101, white), defaults, 100, true, []Box{{0, 100, 100, 1}}},
		"one less column":     {page(), canvas(99, 100, white), defaults, 100, true, []Box{{99, 0, 1, 100}}},
		"resized and allowed": {canvas(1, 1, white), canvas(2, 1, white), defaults, 1, true, []Box{{1, 0, 1, 1}}},
		"wide against tall":   {canvas(3, 1, white), canvas(1, 3, white), defaults, 4, true, []Box{{0, 0, 3, 3}}},
		"dot on transparency": {dot(1), dot(5), defaults, 8, true, []Box{{1, 2, 6, 2}}},
		"far apart": {
			page(), page(Box{70, 3, 2, 2}, Box{3, 5, 2, 2}, Box{3, 70, 2, 2}, Box{20, 72, 2, 2}), defaults,
			16, true, []Box{{70, 3, 2, 2}, {3, 5, 2, 2}, {3, 70, 19, 4}},
		},
		"inside a frame": {
			page(), page(Box{0, 0, 100, 1}, Box{0, 1, 1, 99}, Box{50, 50, 1, 1}), defaults,
			200, true, []Box{{0, 0, 100, 100}},
		},
	} {
		got := diffOf(t, c.a, c.b, c.rules, nil)
		if got.ChangedPixels != c.count || got.Changed != c.changed || !slices.Equal(got.Regions, c.regions) || got.Regions == nil {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func TestScatteredChangesAreJoined(t *testing.T) {
	const across, down, spacing = 20, 20, 3 * tileSize
	dots := canvas(across*spacing, down*spacing, white)
	for i := range across * down {
		dots.SetNRGBA(i%across*spacing, i/across*spacing, black)
	}
	got := diffOf(t, canvas(across*spacing, down*spacing, white), dots, DefaultRules(), nil)
	if got.ChangedPixels != across*down || len(got.Regions) > MaxRegions || len(got.Regions) < MaxRegions/2 {
		t.Errorf("%d pixels in %d regions", got.ChangedPixels, len(got.Regions))
	}
}

func TestTallPage(t *testing.T) {
	const width, height = 20, 40_000
	last := Box{0, height - 100, width, 100}
	var mask Mask
	got := diffOf(t, canvas(width, height, white), fill(canvas(width, height, white), last, black), DefaultRules(), &mask)
	if !slices.Equal(got.Regions, []Box{last}) || mask.finding(0, last.Y) != counted || mask.finding(0, last.Y-1) != same {
		t.Errorf("got %+v", got)
	}
}

func TestRowHashesEndDecodingEarly(t *testing.T) {
	const width, height = 400, 400
	base := Input{PNG: encode(t, canvas(width, height, white))}
	head := Input{PNG: encode(t, fill(canvas(width, height, white), Box{0, 0, 3, 3}, black))}
	base.Rows, head.Rows = must(Fingerprint(base.PNG)).Rows, must(Fingerprint(head.PNG)).Rows
	// Without the end of its data, the file can only be compared by stopping early.
	data := slices.Concat(must(parse(head.PNG)).pixels...)
	head.PNG = assemble(header(width, height, trueColour, 0), chunk("IDAT", data[:len(data)*3/4]))
	if got := must(Compare(base, head, DefaultRules(), nil)); got.ChangedPixels != 9 {
		t.Errorf("got %+v", got)
	}
	head.Rows = head.Rows[1:]
	if _, err := Compare(base, head, DefaultRules(), nil); err == nil {
		t.Error("row hashes of the wrong length were trusted")
	}
}

func TestDrawingAnArea(t *testing.T) {
	head := fill(canvas(18, 2, white), Box{17, 1, 1, 1}, black)
	var mask Mask
	diffOf(t, canvas(18, 2, white), head, DefaultRules(), &mask)
	area := Box{X: 16, Y: 1, Width: 3, Height: 2}
	outside := make([]byte, 4*rgba)

	dst := slices.Repeat([]byte{9}, 6*rgba)
	must(Decode(encode(t, head))).RGBA(dst, area)
	if want := append([]byte{255, 255, 255, 255, 0, 0, 0, 255}, outside...); !slices.Equal(dst, want) {
		t.Errorf("image: got %v, want %v", dst, want)
	}
	mask.Paint(dst, area, color.NRGBA{R: 1, G: 2, B: 3, A: 4}, white)
	if want := append([]byte{0, 0, 0, 0, 1, 2, 3, 4}, outside...); !slices.Equal(dst, want) {
		t.Errorf("mask: got %v, want %v", dst, want)
	}
}
