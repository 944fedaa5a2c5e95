//go:build go1.27 && goexperiment.simd && (amd64 || arm64 || wasm)

package pixel

import "simd/archsimd"

type (
	byteLanes = archsimd.Uint8x16
	intLanes  = archsimd.Int32x4
)

const (
	// lanes is how many pixels a vector holds.
	lanes      = 4
	vectorSize = 16
)

// vectorKernel is a kernel for opaque rows, four pixels at a time. It hands translucent rows,
// the border and close calls to the portable code.
type vectorKernel struct {
	*kernel
	slopes slopeCache
}

func fastest(k *kernel) scanner {
	if !Vectorised() {
		return k
	}
	return &vectorKernel{kernel: k}
}

// tileBytes are the pixels of an opaque tile and what follows them, so that a vector can be
// loaded at any pixel.
type tileBytes [overread]byte

func (r *row) tile(tile int) *tileBytes {
	start := tile * tileSize * rgb
	return (*tileBytes)(r.pix[start : start+overread])
}

func (t *tileBytes) load(offset int) byteLanes {
	return archsimd.LoadUint8x16Array((*[vectorSize]byte)(t[offset : offset+vectorSize]))
}

// Shuffles that spread four RGB pixels over four lanes. A negative index gives zero.
var (
	pickRed   = [vectorSize]int8{0, -1, -1, -1, 3, -1, -1, -1, 6, -1, -1, -1, 9, -1, -1, -1}
	pickGreen = [vectorSize]int8{1, -1, -1, -1, 4, -1, -1, -1, 7, -1, -1, -1, 10, -1, -1, -1}
	pickBlue  = [vectorSize]int8{2, -1, -1, -1, 5, -1, -1, -1, 8, -1, -1, -1, 11, -1, -1, -1}
	pickAll   = [vectorSize]int8{0, 1, 2, -1, 3, 4, 5, -1, 6, 7, 8, -1, 9, 10, 11, -1}
)

func pick(pixels byteLanes, indices *[vectorSize]int8) intLanes {
	return spread(pixels, archsimd.LoadInt8x16Array(indices))
}

func spread(pixels byteLanes, indices archsimd.Int8x16) intLanes {
	return shuffle(pixels.BitsToInt8(), indices).ToBits().ReshapeToUint32s().BitsToInt32()
}

var pixelBits = [tileSize]int32{
	1 << 0, 1 << 1, 1 << 2, 1 << 3, 1 << 4, 1 << 5, 1 << 6, 1 << 7,
	1 << 8, 1 << 9, 1 << 10, 1 << 11, 1 << 12, 1 << 13, 1 << 14, 1 << 15,
}

// bitsOf turns a mask for the four pixels from x into their bits of a tile's word.
func bitsOf(mask archsimd.Mask32x4, x int) intLanes {
	return mask.ToInt32x4().And(archsimd.LoadInt32x4(pixelBits[x : x+lanes]))
}

// word joins what bitsOf gave.
func word(v intLanes) uint16 {
	halves := v.ToBits().ReshapeToUint64s()
	both := halves.GetElem(0) | halves.GetElem(1)
	return uint16(both | both>>32)
}

func isZero(v byteLanes) bool {
	halves := v.ReshapeToUint64s()
	return halves.GetElem(0)|halves.GetElem(1) == 0
}

func gap(a, b byteLanes) byteLanes { return a.SubSaturated(b).Or(b.SubSaturated(a)) }
