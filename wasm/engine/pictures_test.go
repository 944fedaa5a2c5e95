package engine

import (
	"bytes"
	"image"
	"image/color"
	"image/color/palette"
	"image/png"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/onionskin/onionskin/backend/pixel"
)

func TestEncodedPicturesDecodeToThemselves(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		want := image.NewPaletted(image.Rect(0, 0, rapid.IntRange(1, 700).Draw(t, "width"), rapid.IntRange(1, 4).Draw(t, "height")), palette.Plan9)
		for rest := want.Pix; len(rest) > 0; {
			run := bytes.Repeat([]byte{rapid.Byte().Draw(t, "index")}, rapid.IntRange(1, 600).Draw(t, "run"))
			rest = rest[copy(rest, run):]
		}
		decoded, err := png.Decode(bytes.NewReader(encodePNG(want)))
		if err != nil {
			t.Fatal(err)
		}
		if got := decoded.(*image.Paletted); got.Rect != want.Rect || !bytes.Equal(got.Pix, want.Pix) || !slices.Equal(got.Palette, want.Palette) {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}

func TestNoChangeVanishesFromAReducedStencil(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		mask := pixel.NewMask(rapid.IntRange(1, 70).Draw(t, "width"), rapid.IntRange(1, 3*bandHeight).Draw(t, "height"))
		x, y := rapid.IntRange(0, mask.Width-1).Draw(t, "x"), rapid.IntRange(0, mask.Height-1).Draw(t, "y")
		step := rapid.SampledFrom([]int{1, 2, 4}).Draw(t, "step")
		mask.Changed[y*mask.Stride+x/16] = 1 << (x % 16)

		var marked []image.Point
		New(func(band Band) {
			for i := range band.Width * band.Height {
				if band.RGBA[4*i+3] == 0xff {
					marked = append(marked, image.Pt(i%band.Width, band.Y/step+i/band.Width))
				}
			}
		}).emitStencil(ChangedLayer, mask, step, 0, mask.Height)
		if want := []image.Point{{x / step, y / step}}; !slices.Equal(marked, want) {
			t.Fatalf("marked %v, want %v", marked, want)
		}
	})
}

func TestAReducedImageAveragesItsColumns(t *testing.T) {
	source := image.NewGray(image.Rect(0, 0, 3, 5))
	for y, grey := range []uint8{100, 0, 100, 0, 40} {
		source.SetGray(0, y, color.Gray{Y: grey})
		source.SetGray(2, y, color.Gray{Y: grey})
	}
	var encoded bytes.Buffer
	if err := png.Encode(&encoded, source); err != nil {
		t.Fatal(err)
	}
	decoded, err := pixel.Decode(encoded.Bytes())
	if err != nil {
		t.Fatal(err)
	}
	var reds []byte
	New(func(band Band) {
		for rgba := range slices.Chunk(band.RGBA, 4) {
			reds = append(reds, rgba[0])
		}
	}).emitImage(HeadLayer, decoded, 2, 0, decoded.Height)
	if want := []byte{50, 100, 50, 100, 20, 40}; !bytes.Equal(reds, want) {
		t.Errorf("got %v, want %v", reds, want)
	}
}
