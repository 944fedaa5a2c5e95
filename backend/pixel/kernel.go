package pixel

import "math/bits"

// reach is how many rows above and below a pixel bear on whether it is anti-aliasing.
const reach = 2

// window holds the latest rows of an image, each at its number modulo the window's length.
type window [8]row

func (w *window) row(y int) *row     { return &w[uint(y)%uint(len(w))] }
func (w *window) at(x, y int) colour { return w.row(y).at(x) }

// kernel judges two images of one size, a row at a time. Its own methods are the portable code,
// which defines the right answer; vector code only gets there sooner.
type kernel struct {
	width, height int
	base, head    window
	// limit is the YIQ distance past which a pixel differs, unless perChannel is set.
	limit      float64
	slack      int
	perChannel bool
}

// scanner does the work of a kernel on row y. The windows must hold the rows within reach of it.
type scanner interface {
	// mark sets changed to the pixels whose colours are too far apart.
	mark(y int, changed bitRow)
	// excuse sets excused to those changed pixels that are anti-aliasing.
	excuse(y int, changed, excused bitRow)
}

func newKernel(width, height int, rules Rules) *kernel {
	return &kernel{
		width: width, height: height,
		limit:      maxDistance * rules.Threshold * rules.Threshold,
		slack:      rules.channelSlack(),
		perChannel: rules.Tolerance != nil,
	}
}

func (k *kernel) mark(y int, changed bitRow) {
	base, head := k.base.row(y), k.head.row(y)
	for tile := range changed {
		changed[tile] = 0
		if !sameSpan(base, head, tile*tileSize, min((tile+1)*tileSize, k.width)) {
			changed[tile] = k.differing(tile, y, span(tile, 0, k.width))
		}
	}
}

// differing returns those of the given pixels of a tile whose colours are too far apart.
func (k *kernel) differing(tile, y int, among uint16) (found uint16) {
	base, head := k.base.row(y), k.head.row(y)
	for ; among != 0; among &= among - 1 {
		x := tile*tileSize + bits.TrailingZeros16(among)
		p, q := base.at(x), head.at(x)
		if p != q && k.differ(p, q, y*k.width+x) {
			found |= among & -among
		}
	}
	return found
}

func (k *kernel) differ(p, q colour, index int) bool {
	if k.perChannel {
		return widestGap(p, q) > k.slack
	}
	return shiftBetween(p, q, index).distance() > k.limit
}

func (k *kernel) excuse(y int, changed, excused bitRow) {
	for tile, among := range changed {
		excused[tile] = k.antiAliased(tile, y, among)
	}
}

// antiAliased returns those of the given pixels of a tile that are anti-aliasing in either image.
func (k *kernel) antiAliased(tile, y int, among uint16) (found uint16) {
	for ; among != 0; among &= among - 1 {
		x := tile*tileSize + bits.TrailingZeros16(among)
		if k.onSlope(&k.base, x, y) || k.onSlope(&k.head, x, y) {
			found |= among & -among
		}
	}
	return found
}

// flatFrom is how many equal neighbours put a pixel in a flat area. The border counts as one.
const flatFrom = 3

// around returns the bounds of a pixel's neighbours, and 1 if it lies on the border.
func (k *kernel) around(x, y int) (left, top, right, bottom, border int) {
	left, top, right, bottom = max(x-1, 0), max(y-1, 0), min(x+1, k.width-1), min(y+1, k.height-1)
	if right-left < 2 || bottom-top < 2 {
		border = 1
	}
	return left, top, right, bottom, border
}

// onSlope is Vysniauskas's test for anti-aliasing: the pixel lies between a darker and a brighter
// neighbour, and the darkest or the brightest is part of a flat area in both images.
// Neighbours are visited column by column, and the first wins a tie.
func (k *kernel) onSlope(image *window, x, y int) bool {
	type neighbour struct {
		x, y  int
		delta float64
	}
	var brightest, darkest neighbour
	centre := image.at(x, y)
	left, top, right, bottom, same := k.around(x, y)
	for nx := left; nx <= right; nx++ {
		for ny := top; ny <= bottom; ny++ {
			var delta float64
			if other := image.at(nx, ny); other != centre {
				delta = shiftBetween(centre, other, y*k.width+x).brightness()
			}
			switch {
			case delta < brightest.delta:
				brightest = neighbour{nx, ny, delta}
			case delta > darkest.delta:
				darkest = neighbour{nx, ny, delta}
			case delta == 0 && (nx != x || ny != y):
				if same++; same == flatFrom {
					return false
				}
			}
		}
	}
	return brightest.delta != 0 && darkest.delta != 0 &&
		(k.flatInBoth(brightest.x, brightest.y) || k.flatInBoth(darkest.x, darkest.y))
}

func (k *kernel) flatInBoth(x, y int) bool {
	return k.flat(&k.base, x, y) && k.flat(&k.head, x, y)
}

func (k *kernel) flat(image *window, x, y int) bool {
	centre := image.at(x, y)
	left, top, right, bottom, same := k.around(x, y)
	for ny := top; ny <= bottom; ny++ {
		r := image.row(ny)
		for nx := left; nx <= right; nx++ {
			if r.at(nx) == centre {
				same++
			}
		}
	}
	// The pixel has counted itself.
	return same > flatFrom
}
