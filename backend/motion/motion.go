// Package motion turns a run of screenshots into an animated GIF.
package motion

import (
	"bytes"
	"cmp"
	"image"
	"image/color"
	"image/draw"
	"image/gif"
	"image/png"
	"maps"
	"slices"
)

const (
	// The last frame stays a while, so that the loop has a visible end.
	finalPauseMs = 1000
	gifTickMs    = 10
	paletteSize  = 256
)

// Recording collects frames of one size.
type Recording struct {
	frames []frame
}

type frame struct {
	png  []byte
	atMs int
}

// Add appends the PNG that was on screen at a moment, unless it is the one before.
func (r *Recording) Add(screenshot []byte, atMs int) {
	if len(r.frames) == 0 || !bytes.Equal(r.frames[len(r.frames)-1].png, screenshot) {
		r.frames = append(r.frames, frame{screenshot, atMs})
	}
}

// Moved reports whether there is anything to watch.
func (r *Recording) Moved() bool { return len(r.frames) > 1 }

// LastChangeMs is the moment of the last frame that differed from the one before.
func (r *Recording) LastChangeMs() int {
	if len(r.frames) == 0 {
		return 0
	}
	return r.frames[len(r.frames)-1].atMs
}

// GIF encodes the frames with their own timing. Each holds only the part that changed.
func (r *Recording) GIF() ([]byte, error) {
	var out gif.GIF
	var previous *image.RGBA
	for i, f := range r.frames {
		decoded, err := png.Decode(bytes.NewReader(f.png))
		if err != nil {
			return nil, err
		}
		current := image.NewRGBA(decoded.Bounds())
		if previous != nil {
			current = image.NewRGBA(previous.Rect)
		}
		draw.Draw(current, current.Rect, decoded, image.Point{}, draw.Src)
		untilMs := f.atMs + finalPauseMs
		if i+1 < len(r.frames) {
			untilMs = r.frames[i+1].atMs
		}
		out.Image = append(out.Image, quantize(current, changedArea(previous, current)))
		// Rounding the moments, and not the gaps, keeps the error from adding up.
		out.Delay = append(out.Delay, untilMs/gifTickMs-f.atMs/gifTickMs)
		previous = current
	}
	var encoded bytes.Buffer
	err := gif.EncodeAll(&encoded, &out)
	return encoded.Bytes(), err
}

func changedArea(previous, current *image.RGBA) image.Rectangle {
	if previous == nil {
		return current.Rect
	}
	var area image.Rectangle
	for i := 0; i < len(current.Pix); i += 4 {
		if [4]byte(current.Pix[i:]) != [4]byte(previous.Pix[i:]) {
			x, y := i%current.Stride/4, i/current.Stride
			area = area.Union(image.Rect(x, y, x+1, y+1))
		}
	}
	return cmp.Or(area, image.Rect(0, 0, 1, 1))
}

// quantize keeps an interface's flat colours exact. It sorts colours into buckets, and each of the
// fullest buckets gives the palette its commonest colour.
func quantize(source *image.RGBA, area image.Rectangle) *image.Paletted {
	each := func(visit func(x, y int, c color.RGBA)) {
		for y := area.Min.Y; y < area.Max.Y; y++ {
			for x := area.Min.X; x < area.Max.X; x++ {
				visit(x, y, source.RGBAAt(x, y))
			}
		}
	}
	counts := map[color.RGBA]int{}
	each(func(_, _ int, c color.RGBA) { counts[c]++ })
	packed := func(c color.RGBA) int { return int(c.R)<<16 | int(c.G)<<8 | int(c.B) }
	colours := slices.SortedFunc(maps.Keys(counts), func(a, b color.RGBA) int { return cmp.Or(counts[b]-counts[a], packed(a)-packed(b)) })

	var palette color.Palette
	for bits := 0; len(palette) == 0 || len(palette) > paletteSize; bits++ {
		taken := map[[3]uint8]bool{}
		palette = palette[:0]
		for _, c := range colours {
			if bucket := [3]uint8{c.R >> bits, c.G >> bits, c.B >> bits}; !taken[bucket] || counts[c] > area.Dx()*area.Dy()/100 {
				taken[bucket], palette = true, append(palette, c)
			}
		}
	}
	nearest := make(map[color.RGBA]uint8, len(colours))
	for _, c := range colours {
		nearest[c] = uint8(palette.Index(c))
	}
	out := image.NewPaletted(area, palette)
	each(func(x, y int, c color.RGBA) { out.SetColorIndex(x, y, nearest[c]) })
	return out
}
