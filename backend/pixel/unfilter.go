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
		for i := step; i < len(line); i++ {
			line[i] += line[i-step]
		}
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

func unfilterPaeth(line, above []byte, step int) {
	for channel := range step {
		left, corner := 0, 0
		for i := channel; i < len(line); i += step {
			up := int(above[i])
			left = (int(line[i]) + paeth(left, up, corner)) & 0xff
			line[i], corner = byte(left), up
		}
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
