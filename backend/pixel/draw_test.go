package pixel

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"io"
	"math/rand/v2"
	"runtime"
	"testing"
)

func drawn(t *testing.T, a, b *image.NRGBA, mask *Mask, segments []Segment) func(x, y int) color.Color {
	t.Helper()
	var file bytes.Buffer
	if err := Draw(&file, Input{PNG: encode(t, a)}, Input{PNG: encode(t, b)}, mask, segments); err != nil {
		t.Fatal(err)
	}
	m := must(png.Decode(&file))
	if m.Bounds() != image.Rect(0, 0, mask.Width, mask.Height) {
		t.Fatalf("the image is %v, and the mask %dx%d", m.Bounds(), mask.Width, mask.Height)
	}
	return func(x, y int) color.Color { return color.NRGBAModel.Convert(m.At(x, y)) }
}

func TestDiffImageMarksExactlyTheMask(t *testing.T) {
	a, b := newPainter(3, true).scene(70, 40)
	b = resized(b, 80, 30)
	var mask Mask
	diffOf(t, a, b, DefaultRules(), &mask)
	at := drawn(t, a, b, &mask, nil)
	for y := range mask.Height {
		for x := range mask.Width {
			if c, found := at(x, y), mask.finding(x, y); (c == changedColour) != (found == counted) || (c == antiAliasedColour) != (found == excused) {
				t.Fatalf("pixel %d,%d is %v for finding %d", x, y, c, found)
			}
		}
	}
}

func TestDiffImageShowsBands(t *testing.T) {
	page := prose(rand.New(rand.NewPCG(1, 0)), 200, 10)
	after := stacked(canvas(200, 30, white), rowsOf(page, 0, 100), rowsOf(page, 120, 200))
	got, mask := aligned(t, page, fill(after, Box{0, 190, 3, 3}, editRed), everyPixel)
	at := drawn(t, page, after, mask, got.Alignment.Segments)
	for y, want := range map[int]color.NRGBA{20: insertedColour, 60: white, 144: removedColour, 210: changedColour} {
		if at(0, y) != want {
			t.Errorf("row %d starts with %v, want %v: %+v", y, at(0, y), want, got.Alignment)
		}
	}
}

func TestAligningAndDrawingHoldNoImageWhole(t *testing.T) {
	const width, height = 1280, 4000
	page := canvas(width, height, white)
	for y := range height {
		page.SetNRGBA(y%width, y, black)
	}
	base, head := Input{PNG: encode(t, page)}, Input{PNG: encode(t, stacked(canvas(width, 50, bannerBlue), page))}
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	var mask Mask
	err := Draw(io.Discard, base, head, &mask, must(Align(base, head, DefaultRules(), &mask)).Alignment.Segments)
	runtime.ReadMemStats(&after)
	if taken := after.TotalAlloc - before.TotalAlloc; err != nil || taken > width*height*rgb {
		t.Errorf("took %d bytes, error %v", taken, err)
	}
}
