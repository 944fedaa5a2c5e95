package pixel

import (
	"cmp"
	"image"
	"image/color"
	"image/png"
	"io"
)

// The colours of a diff image are Okabe and Ito's, which stay apart under every common kind of
// colour blindness. Removed rows are striped as well.
var (
	changedColour     = color.NRGBA{R: 213, G: 94, A: 255}
	antiAliasedColour = color.NRGBA{R: 240, G: 228, B: 66, A: 255}
	insertedColour    = color.NRGBA{R: 86, G: 180, B: 233, A: 255}
	removedColour     = color.NRGBA{R: 204, G: 121, B: 167, A: 255}
)

// The palette starts with four ramps from dark to light, which show the picture under each tint.
const (
	shades      = 32
	stripeWidth = 6

	fadedRamp, insertedRamp, removedRamp, stripeRamp = 0, shades, 2 * shades, 3 * shades
	changedIndex, antiAliasedIndex                   = 4 * shades, 4*shades + 1
)

func diffPalette() color.Palette {
	blend := func(from, to color.NRGBA, part, whole int) color.NRGBA {
		mix := func(a, b uint8) uint8 { return uint8(int(a) + (int(b)-int(a))*part/whole) }
		return color.NRGBA{R: mix(from.R, to.R), G: mix(from.G, to.G), B: mix(from.B, to.B), A: 255}
	}
	dark, grey, light := color.NRGBA{}, color.NRGBA{R: 190, G: 190, B: 190}, color.NRGBA{R: 255, G: 255, B: 255}
	var palette color.Palette
	for _, ends := range [][2]color.NRGBA{
		{grey, light},
		{blend(insertedColour, dark, 3, 4), insertedColour},
		{blend(removedColour, dark, 3, 4), removedColour},
		{blend(removedColour, dark, 2, 3), blend(removedColour, light, 1, 3)},
	} {
		for shade := range shades {
			palette = append(palette, blend(ends[0], ends[1], shade, shades-1))
		}
	}
	return append(palette, changedColour, antiAliasedColour)
}

// Draw writes a PNG of the marked pixels over a faded head, and holds no image whole. The mask is
// that of Compare, with no segments, or that of Align with its own.
func Draw(w io.Writer, base, head Input, mask *Mask, segments []Segment) error {
	return DrawWith(base, head, mask, segments, func(picture image.PalettedImage) error {
		return (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(w, picture)
	})
}

// DrawWith is Draw with another encoder, which must read the picture from the top.
func DrawWith(base, head Input, mask *Mask, segments []Segment, encode func(image.PalettedImage) error) error {
	a, b, err := parseBoth(base, head)
	if err != nil {
		return err
	}
	if segments == nil {
		segments = []Segment{{Kind: Matched, Height: mask.Height}}
	}
	d := &drawing{
		base: a.cursor(), head: b.cursor(), mask: mask, segments: segments,
		palette: diffPalette(), y: -1, line: make([]uint8, mask.Width),
	}
	defer d.base.close()
	defer d.head.close()
	err = encode(d)
	return cmp.Or(d.err, err)
}

// NewMask returns a mask with nothing marked.
func NewMask(width, height int) *Mask {
	m := new(Mask)
	m.reset(width, height)
	return m
}

// drawing is a paletted image that paints each row when it is first asked for. It can only be read
// from the top, as an encoder does.
type drawing struct {
	base, head *cursor
	mask       *Mask
	segments   []Segment
	palette    color.Palette

	y    int
	line []uint8
	err  error
}

func (d *drawing) ColorModel() color.Model { return d.palette }
func (d *drawing) Bounds() image.Rectangle { return image.Rect(0, 0, d.mask.Width, d.mask.Height) }
func (d *drawing) At(x, y int) color.Color { return d.palette[d.ColorIndexAt(x, y)] }

func (d *drawing) ColorIndexAt(x, y int) uint8 {
	if y != d.y && d.err == nil {
		d.y, d.err = y, d.paint(y)
	}
	return d.line[x]
}

func (d *drawing) paint(y int) error {
	for y >= d.segments[0].Y+d.segments[0].Height {
		d.segments = d.segments[1:]
	}
	s := d.segments[0]
	source, sourceY := d.head, s.HeadY+y-s.Y
	if s.Kind == Removed || sourceY >= d.head.side.height {
		source, sourceY = d.base, s.BaseY+y-s.Y
	}
	r, err := source.seek(sourceY)
	if err != nil {
		return err
	}
	ramps := [2]uint8{fadedRamp, fadedRamp}
	switch s.Kind {
	case Inserted:
		ramps = [2]uint8{insertedRamp, insertedRamp}
	case Removed:
		ramps = [2]uint8{removedRamp, stripeRamp}
	}
	for x := range d.line {
		word, bit := y*d.mask.Stride+x/tileSize, uint16(1)<<(x%tileSize)
		switch {
		case d.mask.Changed[word]&bit != 0:
			d.line[x] = changedIndex
		case d.mask.AntiAliased[word]&bit != 0:
			d.line[x] = antiAliasedIndex
		case x < source.side.width:
			d.line[x] = ramps[(x+y)/stripeWidth%2] + shadeOf(r.at(x))
		default:
			d.line[x] = fadedRamp + shades - 1
		}
	}
	return nil
}

// shadeOf is how bright a colour looks over white, as a step of a ramp.
func shadeOf(c colour) uint8 {
	r, g, b, a := c.channels()
	darkness := 255 - (2*r+5*g+b)/8
	return uint8((255 - darkness*a/255) * shades / 256)
}
