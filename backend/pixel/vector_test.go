//go:build go1.27 && goexperiment.simd && (amd64 || arm64 || wasm)

package pixel

import (
	"cmp"
	"testing"
)

func TestKeysOrderColoursAsBrightnessDoes(t *testing.T) {
	// Both grow with blue, so they agree everywhere if they agree around the key's change of sign.
	for red := -255; red <= 255; red++ {
		for green := -255; green <= 255; green++ {
			partial := red*keyRed + green*keyGreen
			crossing := min(max(-partial/keyBlue, -254), 254)
			for blue := crossing - 1; blue <= crossing+1; blue++ {
				key, brightness := partial+blue*keyBlue, shift{float64(red), float64(green), float64(blue)}.brightness()
				if cmp.Compare(key, 0) != cmp.Compare(brightness, 0) || (key == 0) != (red|green|blue == 0) {
					t.Fatalf("shift %d,%d,%d: key %d, brightness %g", red, green, blue, key, brightness)
				}
			}
		}
	}
}
