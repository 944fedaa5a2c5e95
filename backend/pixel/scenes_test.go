package pixel

import (
	"bytes"
	"flag"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"math/rand/v2"
	"os"
	"testing"

	"pgregory.net/rapid"
)

// TestMain fixes the seed, so that a run repeats. Pass -rapid.seed=0 for new cases.
func TestMain(m *testing.M) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "300", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

var (
	white = color.NRGBA{R: 255, G: 255, B: 255, A: 255}
	black = color.NRGBA{A: 255}
)

func canvas(width, height int, c color.NRGBA) *image.NRGBA {
	m := image.NewNRGBA(image.Rect(0, 0, width, height))
	fill(m, Box{Width: width, Height: height}, c)
	return m
}

func fill(m *image.NRGBA, box Box, c color.NRGBA) *image.NRGBA {
	for y := box.Y; y < box.bottom(); y++ {
		for x := box.X; x < box.right(); x++ {
			m.SetNRGBA(x, y, c)
		}
	}
	return m
}

func encode(t rapid.TB, m image.Image) []byte {
	t.Helper()
	var file bytes.Buffer
	if err := (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&file, m); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

// painter draws with a few colours, some close together, so that flat areas, slopes, ties and
// small distances are all common.
type painter struct {
	*rand.Rand
	palette []color.NRGBA
}

func newPainter(seed uint64, translucent bool) painter {
	p := painter{Rand: rand.New(rand.NewPCG(seed, 0))}
	for range 2 + p.IntN(3) {
		c := color.NRGBA{R: uint8(p.Uint32()), G: uint8(p.Uint32()), B: uint8(p.Uint32()), A: 255}
		near := color.NRGBA{R: c.R ^ uint8(p.IntN(8)), G: c.G ^ uint8(p.IntN(8)), B: c.B ^ uint8(p.IntN(8)), A: 255}
		p.palette = append(p.palette, c, near)
	}
	if translucent {
		p.palette[0].A = uint8(p.Uint32())
		p.palette = append(p.palette, color.NRGBA{})
	}
	return p
}

func (p painter) scribble(m *image.NRGBA, strokes int) {
	for range strokes {
		size := []int{1, 1, 2, 4, 12, 40}[p.IntN(6)]
		box := Box{p.IntN(m.Rect.Dx()+2) - 2, p.IntN(m.Rect.Dy()+2) - 2, 1 + p.IntN(size), 1 + p.IntN(size)}
		fill(m, box, p.palette[p.IntN(len(p.palette))])
	}
}

// scene returns a picture and an edit of it, which is sometimes shifted by a pixel.
func (p painter) scene(width, height int) (a, b *image.NRGBA) {
	a = canvas(width, height, p.palette[1])
	p.scribble(a, 1+p.IntN(width*height/4+1))
	b = canvas(width, height, p.palette[1])
	copy(b.Pix, a.Pix[[]int{0, 0, rgba, a.Stride}[p.IntN(4)]:])
	p.scribble(b, p.IntN(width*height/32+2))
	return a, b
}

func resized(m *image.NRGBA, width, height int) *image.NRGBA {
	out := canvas(width, height, white)
	draw.Draw(out, out.Rect, m, image.Point{}, draw.Src)
	return out
}
