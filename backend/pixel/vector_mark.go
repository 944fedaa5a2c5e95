//go:build go1.27 && goexperiment.simd && (amd64 || arm64 || wasm)

package pixel

import "simd/archsimd"

// The YIQ distance multiplied out, as the weights of each product of two channels.
const (
	redRed     = yWeight*yRed*yRed + iWeight*iRed*iRed + qWeight*qRed*qRed
	greenGreen = yWeight*yGreen*yGreen + iWeight*iGreen*iGreen + qWeight*qGreen*qGreen
	blueBlue   = yWeight*yBlue*yBlue + iWeight*iBlue*iBlue + qWeight*qBlue*qBlue
	redGreen   = 2 * (yWeight*yRed*yGreen + iWeight*iRed*iGreen + qWeight*qRed*qGreen)
	redBlue    = 2 * (yWeight*yRed*yBlue + iWeight*iRed*iBlue + qWeight*qRed*qBlue)
	greenBlue  = 2 * (yWeight*yGreen*yBlue + iWeight*iGreen*iBlue + qWeight*qGreen*qBlue)
)

// closeCall is how near the limit a float32 distance is not trusted. Its own error is some
// hundred times smaller.
const closeCall = 1e-4

func (k *vectorKernel) mark(y int, changed bitRow) {
	base, head := k.base.row(y), k.head.row(y)
	if base.step != rgb || head.step != rgb {
		k.kernel.mark(y, changed)
		return
	}
	slack := archsimd.BroadcastUint8x16(uint8(k.slack))
	for tile := range changed {
		a, b := base.tile(tile), head.tile(tile)
		widest := gap(a.load(0), b.load(0)).
			Max(gap(a.load(vectorSize), b.load(vectorSize))).
			Max(gap(a.load(2*vectorSize), b.load(2*vectorSize)))
		switch {
		case isZero(widest.SubSaturated(slack)):
			changed[tile] = 0
		case tile > 0 && isZero(a.against(base.tile(tile-1)).Or(b.against(head.tile(tile-1)))):
			// Opaque pixels are judged by their colours alone, so a tile that repeats has the same answer.
			changed[tile] = changed[tile-1]
		case k.perChannel:
			changed[tile] = pastSlack(a, b, slack)
		default:
			over, near := pastLimit(a, b, k.limit)
			if near != 0 {
				over |= k.differing(tile, y, near&span(tile, 0, k.width))
			}
			changed[tile] = over
		}
	}
	last := len(changed) - 1
	changed[last] &= span(last, 0, k.width)
}

// against is zero if two tiles have the same pixels.
func (t *tileBytes) against(o *tileBytes) byteLanes {
	return t.xor(o, 0).Or(t.xor(o, vectorSize)).Or(t.xor(o, 2*vectorSize))
}

func (t *tileBytes) xor(o *tileBytes, offset int) byteLanes {
	return t.load(offset).Xor(o.load(offset))
}

func pastSlack(a, b *tileBytes, slack byteLanes) uint16 {
	var over, zero intLanes
	for x := 0; x <= tileSize-lanes; x += lanes {
		excess := gap(a.load(x*rgb), b.load(x*rgb)).SubSaturated(slack)
		over = over.Or(bitsOf(pick(excess, &pickAll).Greater(zero), x))
	}
	return word(over)
}

// pastLimit returns the pixels that are surely past the limit, and those too close to call.
func pastLimit(a, b *tileBytes, limit float64) (over, near uint16) {
	high, low := splat(float32(limit*(1+closeCall))), splat(float32(limit*(1-closeCall)))
	rr, rg, rb := splat(redRed), splat(redGreen), splat(redBlue)
	gg, gb, bb := splat(greenGreen), splat(greenBlue), splat(blueBlue)
	var sure, maybe intLanes
	for x := 0; x <= tileSize-lanes; x += lanes {
		p, q := a.load(x*rgb), b.load(x*rgb)
		red := pick(p, &pickRed).Sub(pick(q, &pickRed)).ConvertToFloat32()
		green := pick(p, &pickGreen).Sub(pick(q, &pickGreen)).ConvertToFloat32()
		blue := pick(p, &pickBlue).Sub(pick(q, &pickBlue)).ConvertToFloat32()
		distance := red.Mul(red.Mul(rr).Add(green.Mul(rg)).Add(blue.Mul(rb))).
			Add(green.Mul(green.Mul(gg).Add(blue.Mul(gb)))).
			Add(blue.Mul(blue.Mul(bb)))
		sure = sure.Or(bitsOf(distance.Greater(high), x))
		maybe = maybe.Or(bitsOf(distance.Greater(low), x))
	}
	over = word(sure)
	return over, word(maybe) &^ over
}

func splat(f float32) archsimd.Float32x4 { return archsimd.BroadcastFloat32x4(f) }
