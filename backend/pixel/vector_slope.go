//go:build go1.27 && goexperiment.simd && (amd64 || arm64 || wasm)

package pixel

import "simd/archsimd"

// A pixel's key is a whole number that orders opaque colours exactly as their brightness does.
// No two colours share one, so it also tells whether pixels are equal.
const keyRed, keyGreen, keyBlue = 61877, 121442, 23700

// A pixel's rank is its key over five low bits. Since they include a neighbour's turn, the
// minimum or maximum of ranks breaks ties as onSlope does, and brings the winner's flags along.
const (
	flatInBoth = 1 << 0
	flatHere   = 1 << 1
	turn       = 1 << 2
	keyUnit    = 1 << 5
)

// plane holds a number for each pixel of one row of both images. There is a spare entry at each
// end, so pixel x is at x+1.
type plane struct{ base, head []int32 }

// strip is a tile of a plane with one more pixel at each end.
type strip [tileSize + 2]int32

func stripOf(numbers []int32, tile int) *strip {
	return (*strip)(numbers[tile*tileSize : (tile+1)*tileSize+2])
}

// quad is four pixels of a strip with one more pixel at each end. Its fixed size spares bounds checks.
type quad [lanes + 2]int32

func (s *strip) quad(x int) *quad { return (*quad)(s[x : x+len(quad{})]) }

func (q *quad) left() intLanes   { return archsimd.LoadInt32x4Array((*[lanes]int32)(q[0:])) }
func (q *quad) centre() intLanes { return archsimd.LoadInt32x4Array((*[lanes]int32)(q[1:])) }
func (q *quad) right() intLanes  { return archsimd.LoadInt32x4Array((*[lanes]int32)(q[2:])) }
func (q *quad) set(v intLanes)   { v.StoreArray((*[lanes]int32)(q[1:])) }

// slopeCache keeps keys and ranks for the rows near the one being judged, since each is needed
// by all its neighbours. They are filled on demand, a tile at a time, and rows are judged downwards.
type slopeCache struct {
	keys, ranks [len(window{})]plane
	// keyedTo and rankedTo are, for each tile, the row after the last that was filled.
	keyedTo, rankedTo []int
}

func ring(planes *[len(window{})]plane, y int) *plane { return &planes[uint(y)%uint(len(planes))] }

func (c *slopeCache) allocate(tiles int) {
	c.keyedTo, c.rankedTo = make([]int, tiles), make([]int, tiles)
	for i := range c.keys {
		for _, p := range []*plane{&c.keys[i], &c.ranks[i]} {
			*p = plane{make([]int32, tiles*tileSize+2), make([]int32, tiles*tileSize+2)}
		}
	}
}

// The images in which a tile may have slopes.
const (
	inBase = 1 << iota
	inHead
)

// excuse works in passes over runs of tiles. In WASM, a call for each tile would cost as much as its work.
func (k *vectorKernel) excuse(y int, changed, excused bitRow) {
	if !k.opaqueAround(y) {
		k.kernel.excuse(y, changed, excused)
		return
	}
	// Until a tile is judged, excused holds the images to look in.
	clear(excused)
	flagUneven(&k.base, y, changed, excused, inBase)
	flagUneven(&k.head, y, changed, excused, inHead)
	for from := 0; from < len(excused); from++ {
		if excused[from] == 0 {
			continue
		}
		to := from + 1
		for to < len(excused) && excused[to] != 0 {
			to++
		}
		if k.slopes.keyedTo == nil {
			k.slopes.allocate(len(changed))
		}
		// A pixel needs its neighbours' ranks, and a rank needs its neighbours' keys.
		k.fill(k.slopes.keyedTo, from-2, to+2, y-reach, y+reach+1, (*vectorKernel).writeKeys)
		k.fill(k.slopes.rankedTo, from-1, to+1, y-1, y+2, (*vectorKernel).writeRanks)
		k.judge(from, to, y, changed, excused)
		from = to
	}
}

// fill writes what tiles [from, to) lack of rows [top, bottom). Neighbours that lack the same go together.
func (k *vectorKernel) fill(filledTo []int, from, to, top, bottom int, write func(k *vectorKernel, from, to, y int)) {
	filledTo = filledTo[:min(to, len(filledTo))]
	for tile := max(from, 0); tile < len(filledTo); {
		first, start := tile, max(filledTo[tile], top)
		for ; tile < len(filledTo) && max(filledTo[tile], top) == start; tile++ {
			filledTo[tile] = bottom
		}
		for y := start; y < bottom; y++ {
			write(k, first, tile, y)
		}
	}
}

func (k *vectorKernel) judge(from, to, y int, changed, excused bitRow) {
	above, here, below := ring(&k.slopes.ranks, y-1), ring(&k.slopes.ranks, y), ring(&k.slopes.ranks, y+1)
	for tile := from; tile < to; tile++ {
		var found uint16
		among, images := changed[tile], excused[tile]
		if images&inBase != 0 {
			found = onSlopes(stripOf(above.base, tile), stripOf(here.base, tile), stripOf(below.base, tile))
		}
		if images&inHead != 0 && among&^found != 0 {
			found |= onSlopes(stripOf(above.head, tile), stripOf(here.head, tile), stripOf(below.head, tile))
		}
		if tile == 0 || tile == len(changed)-1 {
			inner := span(tile, 1, k.width-1)
			found = found&inner | k.antiAliased(tile, y, among&^inner)
		}
		excused[tile] = found & among
	}
}

// opaqueAround reports whether all rows within reach of y exist and are opaque.
func (k *vectorKernel) opaqueAround(y int) bool {
	if y < reach || y >= k.height-reach {
		return false
	}
	for ny := y - reach; ny <= y+reach; ny++ {
		if k.base.row(ny).step != rgb || k.head.row(ny).step != rgb {
			return false
		}
	}
	return true
}

// flagUneven flags the changed tiles of an image that are not even. In an even one each pixel
// equals those above, below and to its right, and so is flat: a recoloured background needs no keys.
func flagUneven(image *window, y int, changed, flags bitRow, flag uint16) {
	top, middle, bottom := *image.row(y - 1), *image.row(y), *image.row(y + 1)
	flags = flags[:len(changed)]
	for tile, among := range changed {
		if among == 0 {
			continue
		}
		above, here, below := top.tile(tile), middle.tile(tile), bottom.tile(tile)
		unequal := func(i int) byteLanes {
			v := here.load(i)
			return v.Xor(above.load(i)).Or(v.Xor(below.load(i))).Or(v.Xor(here.load(i + rgb)))
		}
		if !isZero(unequal(0).Or(unequal(vectorSize)).Or(unequal(2 * vectorSize))) {
			flags[tile] |= flag
		}
	}
}

func (k *vectorKernel) writeKeys(from, to, y int) {
	keys := ring(&k.slopes.keys, y)
	keysOf(keys.base, *k.base.row(y), from, to)
	keysOf(keys.head, *k.head.row(y), from, to)
}

func keysOf(keys []int32, pixels row, from, to int) {
	red := archsimd.BroadcastInt32x4(keyRed * keyUnit)
	green := archsimd.BroadcastInt32x4(keyGreen * keyUnit)
	blue := archsimd.BroadcastInt32x4(keyBlue * keyUnit)
	reds, greens, blues := archsimd.LoadInt8x16Array(&pickRed), archsimd.LoadInt8x16Array(&pickGreen), archsimd.LoadInt8x16Array(&pickBlue)
	key := func(p byteLanes) intLanes {
		return spread(p, reds).Mul(red).Add(spread(p, greens).Mul(green)).Add(spread(p, blues).Mul(blue))
	}
	for tile := from; tile < to; tile++ {
		s, p := stripOf(keys, tile), pixels.tile(tile)
		s.quad(0).set(key(p.load(0)))
		s.quad(lanes).set(key(p.load(lanes * rgb)))
		s.quad(2 * lanes).set(key(p.load(2 * lanes * rgb)))
		s.quad(3 * lanes).set(key(p.load(3 * lanes * rgb)))
	}
}

func (k *vectorKernel) writeRanks(from, to, y int) {
	ranks := ring(&k.slopes.ranks, y)
	above, here, below := ring(&k.slopes.keys, y-1), ring(&k.slopes.keys, y), ring(&k.slopes.keys, y+1)
	flag, notYet := archsimd.BroadcastInt32x4(flatHere), archsimd.BroadcastInt32x4(1-flatFrom)
	for tile := from; tile < to; tile++ {
		base, head := stripOf(ranks.base, tile), stripOf(ranks.head, tile)
		baseAbove, baseHere, baseBelow := stripOf(above.base, tile), stripOf(here.base, tile), stripOf(below.base, tile)
		headAbove, headHere, headBelow := stripOf(above.head, tile), stripOf(here.head, tile), stripOf(below.head, tile)
		for x := 0; x <= tileSize-lanes; x += lanes {
			a, b := baseHere.quad(x).centre(), headHere.quad(x).centre()
			sameA := baseAbove.quad(x).matches(a).Add(baseHere.quad(x).sideMatches(a)).Add(baseBelow.quad(x).matches(a))
			sameB := headAbove.quad(x).matches(b).Add(headHere.quad(x).sideMatches(b)).Add(headBelow.quad(x).matches(b))
			flatA, flatB := notYet.Greater(sameA).ToInt32x4(), notYet.Greater(sameB).ToInt32x4()
			// A true lane is -1, so subtracting it adds flatInBoth.
			both := flatA.And(flatB)
			base.quad(x).set(a.Or(flatA.And(flag)).Sub(both))
			head.quad(x).set(b.Or(flatB.And(flag)).Sub(both))
		}
	}

	// On the border, the vectors have counted neighbours that do not exist.
	for _, x := range [...]int{0, k.width - 1} {
		if x >= from*tileSize && x < to*tileSize {
			var both int32
			if k.flatInBoth(x, y) {
				both = flatInBoth
			}
			ranks.base[x+1], ranks.head[x+1] = here.base[x+1]|both, here.head[x+1]|both
		}
	}
}

// sideMatches counts the keys to the left and right that equal these, and matches also the one
// between. A true lane is -1, so both count downwards.
func (q *quad) sideMatches(keys intLanes) intLanes {
	return keys.Equal(q.left()).ToInt32x4().Add(keys.Equal(q.right()).ToInt32x4())
}

func (q *quad) matches(keys intLanes) intLanes {
	return q.sideMatches(keys).Add(keys.Equal(q.centre()).ToInt32x4())
}

// onSlopes is onSlope for a tile of one image.
func onSlopes(above, here, below *strip) uint16 {
	step, low := archsimd.BroadcastInt32x4(turn), archsimd.BroadcastInt32x4(keyUnit-1)
	flat, flatBoth := archsimd.BroadcastInt32x4(flatHere), archsimd.BroadcastInt32x4(flatInBoth)
	lastTurn := archsimd.BroadcastInt32x4(7 * turn)
	var found intLanes
	for x := 0; x <= tileSize-lanes; x += lanes {
		up, mid, down := above.quad(x), here.quad(x), below.quad(x)
		// Neighbours come in reverse order, and each puts those seen so far a turn further behind.
		darkest := down.right()
		brightest := darkest.Or(lastTurn)
		visit := func(rank intLanes) {
			darkest, brightest = darkest.Add(step).Min(rank), brightest.Sub(step).Max(rank.Or(lastTurn))
		}
		visit(mid.right())
		visit(up.right())
		visit(down.centre())
		visit(up.centre())
		visit(down.left())
		visit(mid.left())
		visit(up.left())

		centre := mid.centre()
		between := centre.Greater(darkest.Or(low)).And(brightest.Greater(centre.Or(low)))
		// Either's flatInBoth is 1, which exceeds the centre's flatHere only if that is 0.
		anchored := darkest.Or(brightest).And(flatBoth).Greater(centre.And(flat))
		found = found.Or(bitsOf(between.And(anchored), x))
	}
	return word(found)
}
