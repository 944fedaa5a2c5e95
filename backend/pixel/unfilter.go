package pixel

import (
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

// stretch is a whole number of pixels, with or without alpha, and of words.
const stretch = 48

// unfilterPaeth passes quickly over what a screenshot mostly is: stretches whose bytes are all 0,
// so that the prediction is the pixel.
func unfilterPaeth(line, above []byte, step int) {
	for i := range step {
		line[i] += above[i]
	}
	var zeros [stretch]byte
	for from := step; from < len(line); from += stretch {
		to := min(from+stretch, len(line))
		if equal(line[from:to], zeros[:]) {
			// Where left equals corner, the prediction is up. That makes them equal at the next pixel too.
			if equal(line[from-step:from], above[from-step:from]) {
				copy(line[from:to], above[from:to])
				continue
			}
			// Where up equals corner, it is left.
			if equal(above[from:to], above[from-step:to-step]) {
				unfilterSub(line[from-step:to], step)
				continue
			}
		}
		for first := from - step; first < from; first++ {
			left, corner := int(line[first]), int(above[first])
			for i := first + step; i < to; i += step {
				up := int(above[i])
				left = (int(line[i]) + paeth(left, up, corner)) & 0xff
				line[i], corner = byte(left), up
			}
		}
	}
}

func unfilterSub(line []byte, step int) {
	left, rest := line[:len(line)-step], line[step:]
	for i := range rest {
		rest[i] += left[i]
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
