package pixel

import (
	"testing"

	"pgregory.net/rapid"
)

// Random bytes would never reach the short cuts for flat areas, so here few bytes are not 0.
func TestStreamDecodesFlatAreas(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p := newPainter(rapid.Uint64().Draw(t, "seed"), false)
		width, height, kind, rarity := 1+p.IntN(200), 1+p.IntN(8), p.IntN(2), 10+p.IntN(400)
		stride := 1 + width*(rgb+kind)
		lines := make([]byte, height*stride)
		for i := range lines {
			switch {
			case i%stride == 0:
				lines[i] = []byte{filterSub, filterUp, filterAverage, filterPaeth, filterPaeth}[p.IntN(5)]
			case i%stride <= rgb+kind && p.IntN(2) == 0, p.IntN(rarity) == 0:
				lines[i] = byte(p.Uint32())
			}
		}
		decodesAsStandard(t, assemble(header(uint32(width), uint32(height), []byte{trueColour, trueColourAlpha}[kind], 0), chunk("IDAT", deflated(lines))))
	})
}
