package pixel

import (
	"image"
	"image/color"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

// aligned checks what holds of every alignment, and returns it.
func aligned(t rapid.TB, a, b *image.NRGBA, rules Rules) (AlignedDiff, *Mask) {
	t.Helper()
	base, head := Input{PNG: encode(t, a)}, Input{PNG: encode(t, b)}
	var mask, again Mask
	got := must(Align(base, head, rules, &mask))
	decoded := must(AlignImages(must(Decode(base.PNG)), must(Decode(head.PNG)), rules, &again))
	if !reflect.DeepEqual(got, decoded) || !slices.Equal(mask.Changed, again.Changed) {
		t.Fatalf("streamed %+v, decoded %+v", got, decoded)
	}
	plain := must(Compare(base, head, rules, nil))
	if plain.Regions = got.Regions; !reflect.DeepEqual(got.Diff, plain) {
		t.Fatalf("the verdict is %+v, want %+v", got.Diff, plain)
	}
	if got.Changed && len(got.Regions) == 0 && a.Rect.Dx() == b.Rect.Dx() {
		t.Fatalf("a change has nothing to show: %+v", got)
	}
	var l layout
	for _, s := range got.Alignment.Segments {
		l.add(s.Kind, s.Height)
	}
	if !slices.Equal(l.segments, got.Alignment.Segments) || l.baseY != a.Rect.Dy() || l.headY != b.Rect.Dy() ||
		l.y != got.Alignment.Height || l.y != mask.Height {
		t.Fatalf("%+v does not cover %v and %v", got.Alignment, a.Rect, b.Rect)
	}
	return got, &mask
}

func bandsOf(d AlignedDiff) []Segment {
	return slices.DeleteFunc(slices.Clone(d.Alignment.Segments), func(s Segment) bool { return s.Kind == Matched })
}

func stacked(parts ...*image.NRGBA) *image.NRGBA {
	m := &image.NRGBA{Stride: parts[0].Stride, Rect: image.Rect(0, 0, parts[0].Rect.Dx(), 0)}
	for _, part := range parts {
		m.Pix = append(m.Pix, part.Pix...)
		m.Rect.Max.Y += part.Rect.Dy()
	}
	return m
}

func rowsOf(m *image.NRGBA, from, to int) *image.NRGBA {
	return &image.NRGBA{Pix: m.Pix[from*m.Stride : to*m.Stride], Stride: m.Stride, Rect: image.Rect(0, 0, m.Rect.Dx(), to-from)}
}

// write scatters dots that stand for text.
func write(r *rand.Rand, m *image.NRGBA, area Box) *image.NRGBA {
	for y := area.Y; y < area.bottom(); y++ {
		for x := area.X; x < area.right(); x++ {
			if r.IntN(3) == 0 {
				m.SetNRGBA(x, y, black)
			}
		}
	}
	return m
}

// prose is lines of text with blank rows between them.
func prose(r *rand.Rand, width, lines int) *image.NRGBA {
	const leading, size = 20, 10
	m := canvas(width, lines*leading, white)
	for i := range lines {
		write(r, m, Box{8, i*leading + 5, width/3 + r.IntN(width/2), size})
	}
	return m
}

var (
	bannerBlue = color.NRGBA{R: 30, G: 90, B: 200, A: 255}
	editRed    = color.NRGBA{R: 220, G: 20, B: 20, A: 255}
	everyPixel = Rules{Threshold: 0.01, IncludeAntiAliasing: true}
)

func TestAlignmentFindsWhatWasDone(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		width := 40 + r.IntN(100)
		text := func(height int) *image.NRGBA {
			return write(r, canvas(width, height, white), Box{Width: width, Height: height})
		}
		base, head := []*image.NRGBA{text(0)}, []*image.NRGBA{text(0)}
		var want layout
		var dots []image.Point
		for range 1 + r.IntN(12) {
			height := []int{1, 1, 2, 1 + r.IntN(90)}[r.IntN(4)]
			switch r.IntN(3) {
			case 0:
				head = append(head, text(height))
				want.add(Inserted, height)
			case 1:
				base = append(base, text(height))
				want.add(Removed, height)
			}
			kept := text(30 + r.IntN(30))
			edited := stacked(kept)
			if r.IntN(2) == 0 {
				dot := image.Pt(r.IntN(width), 3+r.IntN(24))
				edited.SetNRGBA(dot.X, dot.Y, editRed)
				dots = append(dots, dot.Add(image.Pt(0, want.y)))
			}
			base, head = append(base, kept), append(head, edited)
			want.add(Matched, kept.Rect.Dy())
		}
		got, mask := aligned(t, stacked(base...), stacked(head...), everyPixel)
		if !slices.Equal(got.Alignment.Segments, want.segments) || got.Alignment.EditedPixels != len(dots) {
			t.Fatalf("got %+v, want %+v and edits at %v", got.Alignment, want.segments, dots)
		}
		for _, dot := range dots {
			if mask.finding(dot.X, dot.Y) != counted {
				t.Fatalf("the edit at %v is not marked", dot)
			}
		}
	})
}

func TestAnyTwoImagesAlign(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		a, b := drawScene(t)
		if rapid.Bool().Draw(t, "resize") {
			b = resized(b, rapid.IntRange(1, 100).Draw(t, "width"), rapid.IntRange(1, 60).Draw(t, "height"))
		}
		aligned(t, a, b, drawRules(t))
	})
}

func TestOneBannerIsOneBand(t *testing.T) {
	const width, lines, sidebar = 320, 30, 160
	plain := func(m *image.NRGBA) *image.NRGBA { return m }
	for name, c := range map[string]struct {
		repeated bool
		dress    func(*image.NRGBA) *image.NRGBA
	}{
		"prose":         {false, plain},
		"repeated rows": {true, plain},
		"beside a fixed sidebar": {false, func(m *image.NRGBA) *image.NRGBA {
			// It has more detail than the content, and a footer runs under both.
			page := resized(m, width+sidebar, m.Rect.Dy())
			write(rand.New(rand.NewPCG(0, 0)), page, Box{width, 0, sidebar, 400})
			return stacked(page, canvas(width+sidebar, 20, black))
		}},
		"over a gradient that stretches": {false, func(m *image.NRGBA) *image.NRGBA {
			for i := 0; i < len(m.Pix); i += rgba {
				if m.Pix[i] == white.R {
					m.Pix[i] -= uint8(20 * i / len(m.Pix))
				}
			}
			return m
		}},
	} {
		t.Run(name, func(t *testing.T) {
			for seed := range uint64(12) {
				r := rand.New(rand.NewPCG(seed, 0))
				page := prose(r, width, lines)
				if c.repeated {
					page = stacked(slices.Repeat([]*image.NRGBA{rowsOf(page, 0, 20)}, lines)...)
				}
				at, height := 20*r.IntN(lines/2), []int{1, 20, 1 + r.IntN(60)}[seed%3]
				edit := Box{50, 500 + height, 6, 4}
				after := stacked(rowsOf(page, 0, at), canvas(width, height, bannerBlue), rowsOf(page, at, page.Rect.Dy()))
				a, b := c.dress(page), c.dress(fill(after, edit, editRed))
				for kind, pair := range map[SegmentKind][2]*image.NRGBA{Inserted: {a, b}, Removed: {b, a}} {
					got, _ := aligned(t, pair[0], pair[1], everyPixel)
					if !slices.Equal(bandsOf(got), []Segment{{kind, at, at, at, height}}) ||
						!slices.Equal(got.Regions, []Box{{0, at, got.Width, height}, edit}) {
						t.Errorf("seed %d: want %d rows %s at %d, got %+v", seed, height, kind, at, got)
					}
				}
			}
		})
	}
}

func TestEveryLineMovesByOneMorePixel(t *testing.T) {
	const width, lines = 200, 400
	page := prose(rand.New(rand.NewPCG(1, 0)), width, lines)
	var spaced []*image.NRGBA
	for i := range lines {
		spaced = append(spaced, rowsOf(page, i*20, i*20+20), canvas(width, 1, white))
	}
	got, _ := aligned(t, page, stacked(spaced...), everyPixel)
	if bands := bandsOf(got); len(bands) != lines || got.Alignment.EditedPixels != 0 {
		t.Errorf("%d bands and %d edited pixels", len(bands), got.Alignment.EditedPixels)
	}
}

func TestARewrittenLineIsAnEdit(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 0))
	page := prose(r, 200, 10)
	got, _ := aligned(t, page, stacked(rowsOf(page, 0, 60), prose(r, 200, 2), rowsOf(page, 100, 200)), everyPixel)
	if len(bandsOf(got)) != 0 || got.Alignment.EditedPixels != got.ChangedPixels {
		t.Errorf("got %+v", got)
	}
}

func TestAlignmentIgnoresAnAreaOnBothSides(t *testing.T) {
	page := prose(rand.New(rand.NewPCG(1, 0)), 200, 10)
	after := stacked(canvas(200, 30, bannerBlue), page)
	clock := Box{10, 100, 70, 10}
	got, _ := aligned(t, fill(page, clock, editRed), fill(after, clock, bannerBlue), Rules{Ignore: []Box{clock}})
	if !slices.Equal(got.Regions, []Box{{0, 0, 200, 30}}) {
		t.Errorf("got %+v", got)
	}
}

func TestABandBeforeALongBlankTakesAllItsRows(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 0))
	top, gone, blank, rest := prose(r, 320, 5), prose(r, 320, 2), canvas(320, 200, white), prose(r, 320, 5)
	got, _ := aligned(t, stacked(top, gone, blank, rest, rest), stacked(canvas(320, 30, bannerBlue), top, blank, rest, canvas(320, 7, bannerBlue), rest), everyPixel)
	if len(bandsOf(got)) != 3 || got.Alignment.EditedPixels != 0 {
		t.Errorf("got %+v", got.Alignment)
	}
}

func TestShiftsAmongBlankSpaceLeaveNoEdits(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		const width = 128
		r := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		var base, head []*image.NRGBA
		bands := 1 + r.IntN(4)
		for range bands {
			band := []*image.NRGBA{canvas(width, 1+r.IntN(40), bannerBlue), prose(r, width, 1), canvas(width, 1+r.IntN(3), white)}[r.IntN(3)]
			above, below := stacked(prose(r, width, 2), canvas(width, r.IntN(80), white)), stacked(canvas(width, r.IntN(80), white), prose(r, width, 2))
			if r.IntN(2) == 0 {
				base, head = append(base, above, below), append(head, above, band, below)
			} else {
				base, head = append(base, above, band, below), append(head, above, below)
			}
		}
		got, _ := aligned(t, stacked(base...), stacked(head...), everyPixel)
		if len(bandsOf(got)) != bands || got.Alignment.EditedPixels != 0 {
			t.Fatalf("want %d bands, got %+v", bands, got.Alignment)
		}
	})
}
