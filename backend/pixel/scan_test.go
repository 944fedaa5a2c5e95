package pixel

import (
	"bytes"
	"testing"

	"pgregory.net/rapid"
)

func TestScanAgreesWithDecode(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		size, place := rapid.IntRange(1, 60), rapid.IntRange(-30, 70)
		scene, _ := newPainter(rapid.Uint64().Draw(t, "seed"), rapid.Bool().Draw(t, "translucent")).scene(size.Draw(t, "width"), size.Draw(t, "height"))
		file := encode(t, scene)
		area := Box{place.Draw(t, "x"), place.Draw(t, "y"), size.Draw(t, "across"), size.Draw(t, "down")}
		whole, err := Decode(file)
		if err != nil {
			t.Fatal(err)
		}
		want := make([]byte, area.Width*area.Height*rgba)
		whole.RGBA(want, area)
		var got []byte
		if err := Scan(file, area, func(line []byte) { got = append(got, line...) }); err != nil || !bytes.Equal(got, want) {
			t.Fatalf("the rows differ: %v", err)
		}
	})
}
