//go:build go1.27 && goexperiment.simd && (amd64 || arm64 || wasm)

package pixel

import "simd/archsimd"

// The loops here take four vectors a turn through arrays of a fixed size, since in WASM a turn
// and a bounds check each cost more than a vector's work.

func (t *tileBytes) store(offset int, v byteLanes) {
	v.StoreArray((*[vectorSize]byte)(t[offset : offset+vectorSize]))
}

func addBytes(dst, src []byte) {
	const size = len(tileBytes{})
	i := 0
	if Vectorised() {
		for src = src[:len(dst)]; i <= len(dst)-size; i += size {
			a, b := (*tileBytes)(dst[i:i+size]), (*tileBytes)(src[i:i+size])
			a.store(0, a.load(0).Add(b.load(0)))
			a.store(vectorSize, a.load(vectorSize).Add(b.load(vectorSize)))
			a.store(2*vectorSize, a.load(2*vectorSize).Add(b.load(2*vectorSize)))
			a.store(3*vectorSize, a.load(3*vectorSize).Add(b.load(3*vectorSize)))
		}
	}
	addWords(dst[i:], src[i:])
}

// equalPrefix returns a length for which a and b are known to be equal.
func equalPrefix(a, b []byte) (i int) {
	const half = len(tileBytes{})
	for b = b[:len(a)]; i <= len(a)-2*half; i += 2 * half {
		p, q := (*[2 * half]byte)(a[i:i+2*half]), (*[2 * half]byte)(b[i:i+2*half])
		p0, q0, p1, q1 := (*tileBytes)(p[:]), (*tileBytes)(q[:]), (*tileBytes)(p[half:]), (*tileBytes)(q[half:])
		if !isZero(p0.against(q0).Or(p0.xor(q0, 3*vectorSize)).Or(p1.against(q1)).Or(p1.xor(q1, 3*vectorSize))) {
			break
		}
	}
	return i
}

var packings = [...][vectorSize]int8{
	RedFirst:  {0, 1, 2, 4, 5, 6, 8, 9, 10, 12, 13, 14, -1, -1, -1, -1},
	BlueFirst: {2, 1, 0, 6, 5, 4, 10, 9, 8, 14, 13, 12, -1, -1, -1, -1},
}

// packTiles is pack for the whole tiles of a line, and returns how many pixels they hold.
// The four spare bytes of each store fall on pixels that have been read.
func packTiles(pix []byte, layout Layout) (x int) {
	if !Vectorised() {
		return 0
	}
	const size, packed = len(tileBytes{}), lanes * rgb
	order := archsimd.LoadInt8x16Array(&packings[layout])
	for ; (x+tileSize)*rgba <= len(pix); x += tileSize {
		from, to := (*tileBytes)(pix[x*rgba:x*rgba+size]), (*tileBytes)(pix[x*rgb:x*rgb+size])
		to.store(0, shuffle(from.load(0).BitsToInt8(), order).ToBits())
		to.store(packed, shuffle(from.load(vectorSize).BitsToInt8(), order).ToBits())
		to.store(2*packed, shuffle(from.load(2*vectorSize).BitsToInt8(), order).ToBits())
		to.store(3*packed, shuffle(from.load(3*vectorSize).BitsToInt8(), order).ToBits())
	}
	return x
}
