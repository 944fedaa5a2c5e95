package pixel

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
)

// converter decodes the PNGs that stream does not, as one band.
type converter struct {
	file *file
}

func (c *converter) next() ([]row, error) {
	img, err := png.Decode(bytes.NewReader(c.file.data))
	if err != nil {
		return nil, damaged(err)
	}
	at := colours(img)
	stride := c.file.width * rgba
	buf := make([]byte, c.file.height*stride+overread)
	rows := make([]row, c.file.height)
	for y := range rows {
		line := buf[y*stride : (y+1)*stride]
		for x := range c.file.width {
			p := at(x, y)
			*(*[rgba]byte)(line[x*rgba:]) = [rgba]byte{p.R, p.G, p.B, p.A}
		}
		rows[y] = canonical(line)
	}
	return rows, nil
}

func (c *converter) close() {}

// colours reads pixels without premultiplying them, which would round translucent ones.
// A 16-bit sample keeps its high byte.
func colours(img image.Image) func(x, y int) color.NRGBA {
	switch m := img.(type) {
	case *image.NRGBA:
		return m.NRGBAAt
	case *image.NRGBA64:
		return func(x, y int) color.NRGBA {
			c := m.NRGBA64At(x, y)
			return color.NRGBA{R: uint8(c.R >> 8), G: uint8(c.G >> 8), B: uint8(c.B >> 8), A: uint8(c.A >> 8)}
		}
	case *image.Paletted:
		var palette [256]color.NRGBA
		for i, c := range m.Palette {
			palette[i] = color.NRGBAModel.Convert(c).(color.NRGBA)
		}
		return func(x, y int) color.NRGBA { return palette[m.ColorIndexAt(x, y)] }
	}
	// The kinds that remain are opaque.
	m := img.(image.RGBA64Image)
	return func(x, y int) color.NRGBA {
		c := m.RGBA64At(x, y)
		return color.NRGBA{R: uint8(c.R >> 8), G: uint8(c.G >> 8), B: uint8(c.B >> 8), A: 0xff}
	}
}
