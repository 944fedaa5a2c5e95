package pixel

import (
	"math/bits"
	"slices"
)

// stillness holds, for each column that both images have, the first row at which they differ in
// place. Above it nothing has moved or changed, as in a fixed sidebar, whatever the rows beside it did.
type stillness []int

func stillnessOf(inPlace *Mask, width, height int) stillness {
	still := slices.Repeat(stillness{height}, width)
	seen := make(bitRow, tilesIn(width))
	for y := range height {
		for tile := range seen {
			i := y*inPlace.Stride + tile
			fresh := (inPlace.Changed[i] | inPlace.AntiAliased[i]) &^ seen[tile] & span(tile, 0, width)
			for seen[tile] |= fresh; fresh != 0; fresh &= fresh - 1 {
				still[tile*tileSize+bits.TrailingZeros16(fresh)] = y
			}
		}
	}
	return still
}

// unmark clears the columns that are still down to row y.
func (s stillness) unmark(marks bitRow, y int) {
	for tile, left := range marks {
		for ; left != 0; left &= left - 1 {
			if x := tile*tileSize + bits.TrailingZeros16(left); x < len(s) && y < s[x] {
				marks[tile] &^= left & -left
			}
		}
	}
}
