package pixel

import (
	"cmp"
	"math/bits"
	"slices"
)

// MaxRegions is the most regions that a Diff has. Past it, neighbours in reading order are joined.
const MaxRegions = 256

// cell is a square of tileSize pixels, with a bit for each column and row that has a change.
type cell struct{ columns, rows uint16 }

// grid counts changed pixels and groups them: changes in cells that touch are one region.
type grid struct {
	across, down int
	cells        []cell
	count        int
}

func (g *grid) add(y int, changed bitRow) {
	for tile, columns := range changed {
		if columns == 0 {
			continue
		}
		if g.cells == nil {
			g.cells = make([]cell, g.across*g.down)
		}
		c := &g.cells[y/tileSize*g.across+tile]
		c.columns |= columns
		c.rows |= 1 << (y % tileSize)
		g.count += bits.OnesCount16(columns)
	}
}

// regions empties the grid into boxes that do not overlap, in reading order.
func (g *grid) regions() []Box {
	var found []Box
	for i := range g.cells {
		if g.cells[i].columns != 0 {
			found = append(found, g.flood(i))
		}
	}
	boxes := []Box{}
	for group := range slices.Chunk(found, max(1, (len(found)+MaxRegions-1)/MaxRegions)) {
		var joined Box
		for _, box := range group {
			joined = joined.union(box)
		}
		boxes = absorb(boxes, joined)
	}
	return inReadingOrder(boxes)
}

func inReadingOrder(boxes []Box) []Box {
	slices.SortFunc(boxes, func(a, b Box) int { return cmp.Or(a.Y-b.Y, a.X-b.X) })
	return boxes
}

// flood clears the cells connected to one, and returns the bounds of their changes.
func (g *grid) flood(start int) Box {
	var bounds Box
	var queue []int
	take := func(i int) {
		c, x, y := g.cells[i], i%g.across*tileSize, i/g.across*tileSize
		bounds = bounds.union(boxBetween(
			x+bits.TrailingZeros16(c.columns), y+bits.TrailingZeros16(c.rows),
			x+bits.Len16(c.columns), y+bits.Len16(c.rows)))
		g.cells[i] = cell{}
		queue = append(queue, i)
	}
	for take(start); len(queue) > 0; queue = queue[1:] {
		x, y := queue[0]%g.across, queue[0]/g.across
		for ny := max(y-1, 0); ny <= min(y+1, g.down-1); ny++ {
			for nx := max(x-1, 0); nx <= min(x+1, g.across-1); nx++ {
				if i := ny*g.across + nx; g.cells[i].columns != 0 {
					take(i)
				}
			}
		}
	}
	return bounds
}

// absorb adds a box to boxes that do not overlap, joining it with any that it meets.
func absorb(boxes []Box, box Box) []Box {
	for {
		i := slices.IndexFunc(boxes, func(other Box) bool { return !other.intersect(box).empty() })
		if i < 0 {
			return append(boxes, box)
		}
		box = box.union(boxes[i])
		boxes = slices.Delete(boxes, i, i+1)
	}
}
