package engine

import (
	"encoding/binary"
	"hash/adler32"
	"hash/crc32"
	"image"
	"image/color"
	"math/bits"
)

// encodePNG writes an opaque paletted picture, reading it once from the top. It stands in for
// image/png, whose compressor would put the engine over its download budget. A diff is mostly
// flat, so subtracting the row above and coding runs compresses it well enough.
func encodePNG(picture image.PalettedImage) []byte {
	const depth, paletted, filterUp = 8, 3, 2
	size := picture.Bounds().Size()
	var palette []byte
	for _, c := range picture.ColorModel().(color.Palette) {
		r, g, b, _ := c.RGBA()
		palette = append(palette, byte(r>>8), byte(g>>8), byte(b>>8))
	}

	stream, sum := newRunCoder(), adler32.New()
	line, above := make([]byte, 1+size.X), make([]byte, size.X)
	line[0] = filterUp
	for y := range size.Y {
		for x := range above {
			index := picture.ColorIndexAt(x, y)
			line[1+x], above[x] = index-above[x], index
		}
		stream.write(line)
		_, _ = sum.Write(line)
	}

	be := binary.BigEndian
	file := []byte("\x89PNG\r\n\x1a\n")
	chunk := func(name string, data []byte) {
		start := len(file) + 4
		file = append(append(be.AppendUint32(file, uint32(len(data))), name...), data...)
		file = be.AppendUint32(file, crc32.ChecksumIEEE(file[start:]))
	}
	chunk("IHDR", append(be.AppendUint32(be.AppendUint32(nil, uint32(size.X)), uint32(size.Y)), depth, paletted, 0, 0, 0))
	chunk("PLTE", palette)
	chunk("IDAT", sum.Sum(stream.close()))
	chunk("IEND", nil)
	return file
}

// runCoder writes a zlib stream, short of its checksum, as one block with the fixed codes of RFC 1951.
type runCoder struct {
	out     []byte
	pending uint64
	held    int
}

const (
	minRun, maxRun = 3, 258
	endOfBlock     = 256
)

func newRunCoder() *runCoder {
	const zlibHeader, lastBlockWithFixedCodes = "\x78\x01", 0b011
	return &runCoder{out: []byte(zlibHeader), pending: lastBlockWithFixedCodes, held: 3}
}

func (c *runCoder) write(data []byte) {
	for i := 0; i < len(data); {
		run := 0
		for i > 0 && i+run < len(data) && run < maxRun && data[i+run] == data[i-1] {
			run++
		}
		if run < minRun {
			c.symbol(int(data[i]))
			i++
			continue
		}
		c.length(run)
		// The code for a distance of one byte.
		c.put(0, 5)
		i += run
	}
}

func (c *runCoder) length(run int) {
	if run == maxRun {
		c.symbol(285)
		return
	}
	// After the first eight, each four symbols take one more extra bit.
	n := run - minRun
	extra := max(0, bits.Len(uint(n))-3)
	c.symbol(endOfBlock + 1 + 4*extra + n>>extra)
	c.put(n&(1<<extra-1), extra)
}

func (c *runCoder) symbol(s int) {
	code, width := 0xc0+s-280, 8
	switch {
	case s < 144:
		code = 0x30 + s
	case s < 256:
		code, width = 0x190+s-144, 9
	case s < 280:
		code, width = s-256, 7
	}
	c.put(int(bits.Reverse16(uint16(code))>>(16-width)), width)
}

func (c *runCoder) put(value, width int) {
	c.pending |= uint64(value) << c.held
	for c.held += width; c.held >= 8; c.held -= 8 {
		c.out = append(c.out, byte(c.pending))
		c.pending >>= 8
	}
}

func (c *runCoder) close() []byte {
	c.symbol(endOfBlock)
	c.put(0, 7)
	return c.out
}
