package motion

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
	"image/gif"
	"image/png"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func add(t rapid.TB, r *Recording, m image.Image, atMs int) {
	var file bytes.Buffer
	if err := png.Encode(&file, m); err != nil {
		t.Fatal(err)
	}
	r.Add(file.Bytes(), atMs)
}

func decode(t rapid.TB, r *Recording) *gif.GIF {
	file, err := r.GIF()
	if err != nil {
		t.Fatal(err)
	}
	decoded, err := gif.DecodeAll(bytes.NewReader(file))
	if err != nil {
		t.Fatal(err)
	}
	return decoded
}

func TestEachFrameShowsAtItsMomentWithItsPixels(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var r Recording
		var moments []int
		var screens [][]byte
		screen := image.NewRGBA(image.Rect(0, 0, 8, 6))
		draw.Draw(screen, screen.Rect, image.White, image.Point{}, draw.Src)
		at := 0
		for i := range rapid.IntRange(1, 12).Draw(t, "frames") {
			if i == 0 || rapid.Bool().Draw(t, "moves") {
				screen.Set(rapid.IntRange(0, 7).Draw(t, "x"), rapid.IntRange(0, 5).Draw(t, "y"), color.RGBA{uint8(i), 9, 200, 255})
				moments, screens = append(moments, at), append(screens, slices.Clone(screen.Pix))
			}
			add(t, &r, screen, at)
			at += rapid.IntRange(20, 250).Draw(t, "gap")
		}
		decoded := decode(t, &r)
		if len(decoded.Image) != len(moments) || r.Moved() != (len(moments) > 1) || r.LastChangeMs() != moments[len(moments)-1] {
			t.Fatalf("%d frames for changes at %v", len(decoded.Image), moments)
		}
		shown, ticks := image.NewRGBA(screen.Rect), 0
		for i, frame := range decoded.Image {
			draw.Draw(shown, frame.Rect, frame, frame.Rect.Min, draw.Over)
			if ticks != moments[i]/gifTickMs || !bytes.Equal(shown.Pix, screens[i]) {
				t.Fatalf("frame %d, at tick %d, is late or wrong", i, ticks)
			}
			ticks += decoded.Delay[i]
		}
	})
}

func TestAFlatColourSurvivesBesideAGradient(t *testing.T) {
	flat := color.RGBA{33, 66, 99, 255}
	screen := image.NewRGBA(image.Rect(0, 0, 64, 64))
	for i := range 64 * 64 {
		screen.Set(i%64, i/64, color.RGBA{uint8(i % 64 * 4), uint8(i / 64 * 4), 99, 255})
	}
	draw.Draw(screen, image.Rect(0, 0, 8, 8), image.NewUniform(flat), image.Point{}, draw.Src)
	var r Recording
	add(t, &r, screen, 0)
	if got := decode(t, &r).Image[0].At(1, 1); got != flat {
		t.Error(got)
	}
}
