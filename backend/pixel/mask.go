package pixel

import (
	"image/color"
	"math/bits"
)

// tileSize is how many pixels of a row share one word of a bit row.
const tileSize = 16

// bitRow has a bit for each pixel of a row: pixel x is bit x%16 of word x/16.
type bitRow []uint16

func tilesIn(width int) int { return (width + tileSize - 1) / tileSize }

// span returns the bits that columns [from, to) have in a tile that they touch.
func span(tile, from, to int) uint16 {
	first, end := max(from-tile*tileSize, 0), min(to-tile*tileSize, tileSize)
	return uint16(1<<end-1) &^ uint16(1<<first-1)
}

func (b bitRow) set(from, to int) {
	for tile := from / tileSize; tile < tilesIn(to); tile++ {
		b[tile] |= span(tile, from, to)
	}
}

func (b bitRow) unset(from, to int) {
	for tile := from / tileSize; tile < tilesIn(to); tile++ {
		b[tile] &^= span(tile, from, to)
	}
}

// Mask records which pixels differ, at one bit each. The zero Mask is ready for use, and a
// comparison reuses its memory.
type Mask struct {
	Width, Height int
	// Stride is the number of words in a row. Pixel (x, y) is bit x%16 of word y*Stride + x/16.
	Stride int
	// Changed marks the pixels that count, and AntiAliased those excused as anti-aliasing.
	Changed, AntiAliased []uint16
}

func (m *Mask) reset(width, height int) {
	m.Width, m.Height, m.Stride = width, height, tilesIn(width)
	m.Changed, m.AntiAliased = resize(m.Changed, m.Stride*height), resize(m.AntiAliased, m.Stride*height)
	clear(m.Changed)
	clear(m.AntiAliased)
}

// Paint writes an overlay for an area to dst, laid out as Image.RGBA does. Pixels that do not
// differ are transparent.
func (m *Mask) Paint(dst []byte, area Box, changed, antiAliased color.NRGBA) {
	inside := clearOutside(dst, area, m.Width, m.Height)
	for y := inside.Y; y < inside.bottom(); y++ {
		line := lineOf(dst, area, inside, y)
		clear(line)
		paintBits(line, m.Changed[y*m.Stride:], inside.X, inside.right(), changed)
		paintBits(line, m.AntiAliased[y*m.Stride:], inside.X, inside.right(), antiAliased)
	}
}

func paintBits(line []byte, marks bitRow, from, to int, c color.NRGBA) {
	for tile := from / tileSize; tile < tilesIn(to); tile++ {
		for left := marks[tile] & span(tile, from, to); left != 0; left &= left - 1 {
			x := tile*tileSize + bits.TrailingZeros16(left)
			*(*[rgba]byte)(line[(x-from)*rgba:]) = [rgba]byte{c.R, c.G, c.B, c.A}
		}
	}
}

// eachWord visits the words of Changed that an area touches, with the bits that are inside it, until visit returns false.
func (m *Mask) eachWord(area Box, visit func(at int, inside uint16) bool) {
	area = area.intersect(Box{Width: m.Width, Height: m.Height})
	for y := area.Y; y < area.bottom(); y++ {
		for tile := area.X / tileSize; tile < tilesIn(area.right()); tile++ {
			if at := y*m.Stride + tile; m.Changed[at] != 0 && !visit(at, span(tile, area.X, area.right())) {
				return
			}
		}
	}
}

// Count returns how many pixels of an area changed.
func (m *Mask) Count(area Box) (count int) {
	m.eachWord(area, func(at int, inside uint16) bool {
		count += bits.OnesCount16(m.Changed[at] & inside)
		return true
	})
	return count
}

// Clear unmarks an area's changed pixels.
func (m *Mask) Clear(area Box) {
	m.eachWord(area, func(at int, inside uint16) bool {
		m.Changed[at] &^= inside
		return true
	})
}

// First finds an area's first changed pixel, in reading order.
func (m *Mask) First(area Box) (x, y int, found bool) {
	m.eachWord(area, func(at int, inside uint16) bool {
		if marks := m.Changed[at] & inside; marks != 0 {
			x, y, found = at%m.Stride*tileSize+bits.TrailingZeros16(marks), at/m.Stride, true
		}
		return !found
	})
	return x, y, found
}
