package pixel

import "encoding/binary"

const (
	rgb  = 3
	rgba = 4
	// overread is the capacity that every row has past its end, so that vector code can load a
	// whole tile at the right edge.
	overread = 64
)

// row is a line of pixels in canonical form: RGB if all are opaque, else RGBA that is not
// premultiplied and has no colour under zero alpha. Rows that look the same have the same bytes.
type row struct {
	pix []byte
	// step is the size of a pixel, rgb or rgba.
	step int
}

// canonical rewrites a line of RGBA pixels in place.
func canonical(pix []byte) row {
	alpha := byte(0xff)
	for i := 0; i+rgba <= len(pix); i += rgba {
		alpha &= pix[i+3]
		if pix[i+3] == 0 {
			binary.LittleEndian.PutUint32(pix[i:], 0)
		}
	}
	if alpha != 0xff {
		return row{pix, rgba}
	}
	return pack(pix, RedFirst)
}

// pack rewrites a line of 4-byte pixels in place as RGB.
func pack(pix []byte, layout Layout) row {
	red, blue := 0, 2
	if layout == BlueFirst {
		red, blue = blue, red
	}
	width := len(pix) / rgba
	for x := packTiles(pix, layout); x < width; x++ {
		from, to := (*[rgba]byte)(pix[x*rgba:]), (*[rgb]byte)(pix[x*rgb:])
		to[0], to[1], to[2] = from[red], from[1], from[blue]
	}
	return row{pix[:width*rgb], rgb}
}

// colour holds red in its low byte, then green, blue and alpha.
type colour uint32

const opaque colour = 0xff << 24

func (c colour) channels() (r, g, b, a int) {
	return int(c & 0xff), int(c >> 8 & 0xff), int(c >> 16 & 0xff), int(c >> 24)
}

func (r *row) at(x int) colour {
	i := x * r.step
	c := colour(binary.LittleEndian.Uint32(r.pix[i : i+rgba]))
	if r.step == rgb {
		c |= opaque
	}
	return c
}

// sameSpan reports whether two rows are known to hold the same pixels in columns [from, to).
func sameSpan(a, b *row, from, to int) bool {
	return a.step == b.step && equal(a.pix[from*a.step:to*a.step], b.pix[from*a.step:to*a.step])
}
