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

// plane holds a number for each pixel of one row of both images. Tiles are filled on demand.
type plane struct {
	// base and head have a spare entry at each end, so pixel x is at x+1.
	base, head []int32
	// holds is, for each tile, the number of the row that it was filled from, plus 1.
	holds []int32
}

// claim marks a tile as holding row y, and reports whether it has yet to be filled.
func (p *plane) claim(tile, y int) bool {
	stale := p.holds[tile] != int32(y+1)
	p.holds[tile] = int32(y + 1)
	return stale
}

// strip is a tile of a plane with one more pixel at each end.
type strip [tileSize + 2]int32

func stripOf(numbers []int32, tile int) *strip {
	return (*strip)(numbers[tile*tileSize : (tile+1)*tileSize+2])
}

// quad is four pixels of a strip with one more pixel at each end. Its fixed size spares bounds checks.
type quad [lanes + 2]int32

func (s *strip) quad(x int) *quad { return (*quad)(s[x : x+len(quad{})]) }

func (q *quad) left() intLanes   { return archsimd.LoadInt32x4(q[0:]) }
func (q *quad) centre() intLanes { return archsimd.LoadInt32x4(q[1:]) }
func (q *quad) right() intLanes  { return archsimd.LoadInt32x4(q[2:]) }
func (q *quad) set(v intLanes)   { v.Store(q[1:]) }

// slopeCache keeps keys and ranks for the rows near the one being judged, since each is needed
// by all its neighbours.
type slopeCache struct {
	keys, ranks [len(window{})]plane
}

func ring(planes *[len(window{})]plane, y int) *plane { return &planes[uint(y)%uint(len(planes))] }

func (c *slopeCache) allocate(tiles int) {
	for i := range c.keys {
		for _, p := range []*plane{&c.keys[i], &c.ranks[i]} {
			*p = plane{make([]int32, tiles*tileSize+2), make([]int32, tiles*tileSize+2), make([]int32, tiles)}
		}
	}
}

func (k *vectorKernel) excuse(y int, changed, excused bitRow) {
	if !k.opaqueAround(y) {
		k.kernel.excuse(y, changed, excused)
		return
	}
	above, here, below := ring(&k.slopes.ranks, y-1), ring(&k.slopes.ranks, y), ring(&k.slopes.ranks, y+1)
	keyed, ranked := 0, 0
	for tile, among := range changed {
		excused[tile] = 0
		if among == 0 {
			continue
		}
		inBase, inHead := !plain(&k.base, tile, y), !plain(&k.head, tile, y)
		if !inBase && !inHead {
			continue
		}
		// A pixel needs its neighbours' ranks, and a rank needs its neighbours' keys.
		for keyed = max(keyed, tile-2); keyed < min(tile+3, len(changed)); keyed++ {
			k.fillKeys(keyed, y)
		}
		for ranked = max(ranked, tile-1); ranked < min(tile+2, len(changed)); ranked++ {
			for ny := y - 1; ny <= y+1; ny++ {
				if ring(&k.slopes.ranks, ny).claim(ranked, ny) {
					k.fillRanks(ranked, ny)
				}
			}
		}
		var found uint16
		if inBase {
			found = onSlopes(stripOf(above.base, tile), stripOf(here.base, tile), stripOf(below.base, tile))
		}
		if inHead && among&^found != 0 {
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

// plain reports whether each pixel of a tile equals those above, below and to its right. That
// makes them all flat, so most of a recoloured background needs no keys.
func plain(image *window, tile, y int) bool {
	above, here, below := image.row(y-1).tile(tile), image.row(y).tile(tile), image.row(y+1).tile(tile)
	var unequal byteLanes
	for i := 0; i <= tileSize*rgb-vectorSize; i += vectorSize {
		v := here.load(i)
		unequal = unequal.Or(v.Xor(above.load(i))).Or(v.Xor(below.load(i))).Or(v.Xor(here.load(i + rgb)))
	}
	return isZero(unequal)
}

// fillKeys makes sure of a tile's keys in the rows within reach of y.
func (k *vectorKernel) fillKeys(tile, y int) {
	if k.slopes.keys[0].holds == nil {
		k.slopes.allocate(tilesIn(k.width))
	}
	for ny := y - reach; ny <= y+reach; ny++ {
		if keys := ring(&k.slopes.keys, ny); keys.claim(tile, ny) {
			writeKeys(stripOf(keys.base, tile), k.base.row(ny).tile(tile))
			writeKeys(stripOf(keys.head, tile), k.head.row(ny).tile(tile))
		}
	}
}

func (k *vectorKernel) fillRanks(tile, y int) {
	ranks := ring(&k.slopes.ranks, y)
	above, here, below := ring(&k.slopes.keys, y-1), ring(&k.slopes.keys, y), ring(&k.slopes.keys, y+1)
	base, head := stripOf(ranks.base, tile), stripOf(ranks.head, tile)
	flagFlat(base, stripOf(above.base, tile), stripOf(here.base, tile), stripOf(below.base, tile))
	flagFlat(head, stripOf(above.head, tile), stripOf(here.head, tile), stripOf(below.head, tile))
	flag := archsimd.BroadcastInt32x4(flatHere)
	for x := 0; x <= tileSize-lanes; x += lanes {
		a, b := base.quad(x), head.quad(x)
		both := a.centre().And(b.centre()).And(flag).ShiftAllRight(1)
		a.set(a.centre().Or(both))
		b.set(b.centre().Or(both))
	}

	// On the border, the vectors have counted neighbours that do not exist.
	for _, x := range [...]int{0, k.width - 1} {
		if x/tileSize == tile {
			var both int32
			if k.flatInBoth(x, y) {
				both = flatInBoth
			}
			ranks.base[x+1], ranks.head[x+1] = here.base[x+1]|both, here.head[x+1]|both
		}
	}
}

func writeKeys(keys *strip, pixels *tileBytes) {
	red := archsimd.BroadcastInt32x4(keyRed * keyUnit)
	green := archsimd.BroadcastInt32x4(keyGreen * keyUnit)
	blue := archsimd.BroadcastInt32x4(keyBlue * keyUnit)
	for x := 0; x <= tileSize-lanes; x += lanes {
		p := pixels.load(x * rgb)
		keys.quad(x).set(pick(p, &pickRed).Mul(red).Add(pick(p, &pickGreen).Mul(green)).Add(pick(p, &pickBlue).Mul(blue)))
	}
}

// flagFlat writes the keys of here to ranks, with flatHere where it holds.
func flagFlat(ranks, above, here, below *strip) {
	flag, notYet := archsimd.BroadcastInt32x4(flatHere), archsimd.BroadcastInt32x4(1-flatFrom)
	for x := 0; x <= tileSize-lanes; x += lanes {
		up, mid, down := above.quad(x), here.quad(x), below.quad(x)
		centre := mid.centre()
		// A true lane is -1, so this counts downwards.
		is := func(key intLanes) intLanes { return centre.Equal(key).ToInt32x4() }
		same := is(up.left()).Add(is(up.centre())).Add(is(up.right())).
			Add(is(mid.left())).Add(is(mid.right())).
			Add(is(down.left())).Add(is(down.centre())).Add(is(down.right()))
		ranks.quad(x).set(centre.Or(notYet.Greater(same).ToInt32x4().And(flag)))
	}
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
