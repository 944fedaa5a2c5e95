package pixel

import (
	"bytes"
	"encoding/binary"
	"fmt"
)

// The PNG filter types.
const (
	filterNone = iota
	filterSub
	filterUp
	filterAverage
	filterPaeth
)

// unfilter restores a line in place, given the restored line above it.
func unfilter(filter byte, line, above []byte, step int) error {
	above = above[:len(line)]
	switch filter {
	case filterNone:
	case filterSub:
		unfilterSub(line, step)
	case filterUp:
		addBytes(line, above)
	case filterAverage:
		for i := range step {
			line[i] += above[i] / 2
		}
		for i := step; i < len(line); i++ {
			line[i] += byte((int(line[i-step]) + int(above[i])) / 2)
		}
	case filterPaeth:
		unfilterPaeth(line, above, step)
	default:
		return fmt.Errorf("unknown filter type %d", filter)
	}
	return nil
}

// addWords adds src to dst byte by byte, eight at a time. The top bit of each byte is added
// apart from the rest, so that no carry crosses into the next.
func addWords(dst, src []byte) {
	const top = 0x8080808080808080
	for ; len(dst) >= 8 && len(src) >= 8; dst, src = dst[8:], src[8:] {
		a, b := binary.LittleEndian.Uint64(dst), binary.LittleEndian.Uint64(src)
		binary.LittleEndian.PutUint64(dst, (a&^top+b&^top)^((a^b)&top))
	}
	for i := range dst {
		dst[i] += src[i]
	}
}

// stretch is a whole number of pixels, with or without alpha, and of words. A screenshot is mostly
// stretches that the filter predicts exactly, so that all their bytes are 0.
const stretch = 24

var zeros [64 * stretch]byte

// alike returns the length of the whole stretches with which a and b both begin.
func alike(a, b []byte) (n int) {
	word := func(b []byte) uint64 { return binary.LittleEndian.Uint64(b) }
	for end := min(len(a), len(b)) - stretch; n <= end; n += stretch {
		p, q := (*[stretch]byte)(a[n:]), (*[stretch]byte)(b[n:])
		if (word(p[:])^word(q[:]))|(word(p[8:])^word(q[8:]))|(word(p[16:])^word(q[16:])) != 0 {
			break
		}
	}
	return n
}

// repeat fills pixels with the first of them.
func repeat(pixels []byte, step int) {
	for n := step; n < len(pixels); n *= 2 {
		copy(pixels[n:], pixels[:n])
	}
}

func unfilterSub(line []byte, step int) {
	for from := step; from < len(line); {
		if n := alike(line[from:], zeros[:]); n > 0 {
			repeat(line[from-step:from+n], step)
			from += n
			continue
		}
		for to := min(from+stretch, len(line)); from < to; from++ {
			line[from] += line[from-step]
		}
	}
}

func unfilterPaeth(line, above []byte, step int) {
	for i := range step {
		line[i] += above[i]
	}
	for from := step; from < len(line); {
		n := alike(line[from:], zeros[:])
		// Where left equals corner, the prediction is up. That makes them equal at the next pixel too.
		if n > 0 && bytes.Equal(line[from-step:from], above[from-step:from]) {
			from += copy(line[from:from+n], above[from:])
			continue
		}
		// Where up equals corner, it is left.
		if n = alike(above[from:from+n], above[from-step:]); n > 0 {
			repeat(line[from-step:from+n], step)
			from += n
			continue
		}
		to := min(from+stretch, len(line))
		for first := from - step; first < from; first++ {
			left, corner := int(line[first]), int(above[first])
			for i := first + step; i < to; i += step {
				up := int(above[i])
				left = (int(line[i]) + paeth(left, up, corner)) & 0xff
				line[i], corner = byte(left), up
			}
		}
		from = to
	}
}

// paeth predicts a byte as whichever neighbour is nearest to left + up - corner.
func paeth(left, up, corner int) int {
	best, distance := left, abs(up-corner)
	if d := abs(left - corner); d < distance {
		best, distance = up, d
	}
	if abs(left+up-2*corner) < distance {
		best = corner
	}
	return best
}

func abs(n int) int { return max(n, -n) }
