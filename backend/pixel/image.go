package pixel

import "encoding/binary"

// slabSize is how much memory a decoded image takes at a time.
const slabSize = 1 << 20

// Image is a decoded PNG, for showing it and for comparing it more than once. It never changes.
type Image struct {
	Width, Height int
	rows          []row
}

// Decode reads a whole PNG. A row that repeats the one above takes no memory.
func Decode(png []byte) (*Image, error) {
	images, err := DecodeAll(Input{PNG: png})
	if err != nil {
		return nil, err
	}
	return images[0], nil
}

// DecodeAll is Decode for several PNGs, all of which start at once.
func DecodeAll(inputs ...Input) ([]*Image, error) {
	files, sources := make([]*file, len(inputs)), make([]bands, len(inputs))
	for i, in := range inputs {
		f, err := in.parse()
		if err != nil {
			return nil, err
		}
		files[i], sources[i] = f, f.openAhead(f.height)
		defer sources[i].close()
	}
	images := make([]*Image, len(inputs))
	for i, f := range files {
		var err error
		if images[i], err = f.keep(sources[i]); err != nil {
			return nil, named(inputs[i].Name, err)
		}
	}
	return images, nil
}

func (f *file) keep(source bands) (*Image, error) {
	m := &Image{Width: f.width, Height: f.height, rows: make([]row, 0, f.height)}
	var slab []byte
	var last row
	err := visitRows(source, f.height, func(r row) {
		if !equal(r.pix, last.pix) {
			if cap(slab)-len(slab) < len(r.pix)+overread {
				slab = make([]byte, 0, min(slabSize, (f.height-len(m.rows))*f.width*rgba)+overread)
			}
			slab = append(slab, r.pix...)
			last = row{slab[len(slab)-len(r.pix):], r.step}
		}
		m.rows = append(m.rows, last)
	})
	return m, err
}

// RGBA writes the exact pixels of an area to dst, row after row, as ImageData holds them.
// dst must hold 4 bytes for each. What lies outside the image is transparent.
func (m *Image) RGBA(dst []byte, area Box) {
	inside := clearOutside(dst, area, m.Width, m.Height)
	for y := inside.Y; y < inside.bottom(); y++ {
		line, r := lineOf(dst, area, inside, y), &m.rows[y]
		for i := range inside.Width {
			binary.LittleEndian.PutUint32(line[i*rgba:], uint32(r.at(inside.X+i)))
		}
	}
}

// clearOutside returns the part of an area that an image covers, and clears dst if that is not all.
func clearOutside(dst []byte, area Box, width, height int) Box {
	inside := area.intersect(Box{Width: width, Height: height})
	if inside != area && !area.empty() {
		clear(dst[:area.Width*area.Height*rgba])
	}
	return inside
}

// lineOf returns the bytes that row y of inside has in dst, which holds area.
func lineOf(dst []byte, area, inside Box, y int) []byte {
	return dst[((y-area.Y)*area.Width+inside.X-area.X)*rgba:][:inside.Width*rgba]
}

// decoded yields rows that are already in memory.
type decoded []row

func (d decoded) next() ([]row, error) { return d, nil }
func (d decoded) close()               {}

// MeanGap is the most that the mean of any channel differs between an area of a, and that area of b
// before a move by dx and dy. Both must lie inside their images.
func MeanGap(a, b *Image, area Box, dx, dy int) int {
	var red, green, blue int
	for y := area.Y; y < area.bottom(); y++ {
		for x := area.X; x < area.right(); x++ {
			pr, pg, pb, _ := a.rows[y].at(x).channels()
			qr, qg, qb, _ := b.rows[y-dy].at(x - dx).channels()
			red, green, blue = red+pr-qr, green+pg-qg, blue+pb-qb
		}
	}
	return max(abs(red), abs(green), abs(blue)) / (area.Width * area.Height)
}
