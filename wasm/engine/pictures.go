package engine

import (
	"image/color"
	"math/bits"
	"slices"

	"github.com/onionskin/onionskin/backend/pixel"
)

// Layer is one of the pictures of a pair.
type Layer int

// The last two are stencils, opaque on a transparent ground, which the page colours. They have the
// pixels that count as changed, and those excused as anti-aliasing.
const (
	BaseLayer Layer = iota
	HeadLayer
	ChangedLayer
	ExcusedLayer
)

// Band is a run of whole rows of a picture. Y is in the picture's pixels, and the size is RGBA's,
// which is smaller for a reduced picture. RGBA is valid only until emit returns.
type Band struct {
	Layer            Layer
	Y, Width, Height int
	RGBA             []byte
}

const (
	// bandHeight is well within every browser's texture size, and a multiple of every step.
	bandHeight = 1024
	// pictureBudget is the most pixels that the page is given of one picture.
	pictureBudget = 1 << 24
)

// sheet is the extent of a picture. Step is how many of its pixels, each way, one pixel of its bands
// stands for. Above 1, the page asks for the bands that it looks at closely.
type sheet struct {
	Width  int `json:"width"`
	Height int `json:"height"`
	Step   int `json:"step"`
}

func sheetOf(width, height int) sheet {
	step := 1
	for width*height > pictureBudget*step*step {
		step *= 2
	}
	return sheet{width, height, step}
}

// emitImage emits the bands of an image that start in rows [from, to).
func (e *Engine) emitImage(layer Layer, image *pixel.Image, step, from, to int) {
	e.emitBands(layer, sheet{image.Width, image.Height, step}, from, to, func(dst []byte, area pixel.Box) bool {
		if step == 1 {
			image.RGBA(dst, area)
		} else {
			sample(dst, image, area, step)
		}
		return true
	})
}

// sample paints an area of a reduced image. It averages along rows but skips between them, which
// is good enough for an outline and reads a fraction of the pixels.
func sample(dst []byte, image *pixel.Image, area pixel.Box, step int) {
	line, previous := make([]byte, 4*image.Width), make([]byte, 4*image.Width)
	for y := range area.Height {
		out := dst[4*area.Width*y:][:4*area.Width]
		line, previous = previous, line
		image.RGBA(line, pixel.Box{Y: (area.Y + y) * step, Width: image.Width, Height: 1})
		if y > 0 && string(line) == string(previous) {
			copy(out, dst[4*area.Width*(y-1):])
			continue
		}
		for x := range area.Width {
			run := line[4*x*step : min(len(line), 4*(x+1)*step)]
			for channel := range 4 {
				sum := 0
				for i := channel; i < len(run); i += 4 {
					sum += int(run[i])
				}
				out[4*x+channel] = byte(4 * sum / len(run))
			}
		}
	}
}

// emitStencil emits those bands of one of a mask's stencils that start in rows [from, to) and are not empty.
func (e *Engine) emitStencil(layer Layer, mask *pixel.Mask, step, from, to int) {
	full := sheet{mask.Width, mask.Height, step}
	if step > 1 {
		mask = reduceMask(mask, step)
	}
	marks, changed, excused := mask.Changed, color.NRGBA{A: 0xff}, color.NRGBA{}
	if layer == ExcusedLayer {
		marks, changed, excused = mask.AntiAliased, excused, changed
	}
	e.emitBands(layer, full, from, to, func(dst []byte, area pixel.Box) bool {
		if slices.Max(marks[area.Y*mask.Stride:][:area.Height*mask.Stride]) == 0 {
			return false
		}
		mask.Paint(dst, area, changed, excused)
		return true
	})
}

// reduceMask marks each square of step pixels that has any mark, so that no change vanishes.
func reduceMask(mask *pixel.Mask, step int) *pixel.Mask {
	const word = 16
	small := &pixel.Mask{Width: divideUp(mask.Width, step), Height: divideUp(mask.Height, step)}
	small.Stride = divideUp(small.Width, word)
	reduce := func(marks []uint16) []uint16 {
		reduced := make([]uint16, small.Stride*small.Height)
		for i, left := range marks {
			for ; left != 0; left &= left - 1 {
				x := (i%mask.Stride*word + bits.TrailingZeros16(left)) / step
				reduced[i/mask.Stride/step*small.Stride+x/word] |= 1 << (x % word)
			}
		}
		return reduced
	}
	small.Changed, small.AntiAliased = reduce(mask.Changed), reduce(mask.AntiAliased)
	for i, changed := range small.Changed {
		small.AntiAliased[i] &^= changed
	}
	return small
}

// emitBands emits each band for which paint, given an area of the reduced picture, has something to show.
func (e *Engine) emitBands(layer Layer, s sheet, from, to int, paint func(dst []byte, area pixel.Box) bool) {
	if from >= s.Height {
		return
	}
	width := divideUp(s.Width, s.Step)
	buffer := make([]byte, 4*width*divideUp(min(s.Height, bandHeight), s.Step))
	for y := max(0, from); y < min(to, s.Height); y += bandHeight {
		area := pixel.Box{Y: y / s.Step, Width: width, Height: divideUp(min(bandHeight, s.Height-y), s.Step)}
		if rgba := buffer[:4*width*area.Height]; paint(rgba, area) {
			e.emit(Band{layer, y, width, area.Height, rgba})
		}
	}
}

func divideUp(n, by int) int { return (n + by - 1) / by }
