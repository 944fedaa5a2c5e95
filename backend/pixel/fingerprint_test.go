package pixel

import (
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"image/color"
	"testing"

	"github.com/zeebo/xxh3"
)

// Stores hold these values. If this test fails, the change breaks every stored build.
func TestFingerprintFormat(t *testing.T) {
	m := canvas(2, 2, color.NRGBA{R: 1, G: 2, B: 3, A: 255})
	m.SetNRGBA(0, 1, color.NRGBA{R: 4, G: 5, B: 6, A: 7})
	m.SetNRGBA(1, 1, color.NRGBA{R: 8, G: 9, B: 10})
	got := must(Fingerprint(encode(t, m)))

	rows := binary.BigEndian.AppendUint64(nil, xxh3.Hash([]byte{1, 2, 3, 1, 2, 3}))
	rows = binary.BigEndian.AppendUint64(rows, xxh3.Hash([]byte{4, 5, 6, 7, 0, 0, 0, 0}))
	sum := xxh3.Hash128(append([]byte{0, 0, 0, 2, 0, 0, 0, 2}, rows...))
	for _, c := range []struct{ name, got, want string }{
		{"rows by definition", string(got.Rows), string(rows)},
		{"hash by definition", got.Hash, fmt.Sprintf("%016x%016x", sum.Hi, sum.Lo)},
		{"rows", hex.EncodeToString(got.Rows), "6da79ce1861c153d677ba2e1440a88a4"},
		{"hash", got.Hash, "6aa772f00aaf57de48900b60af65abeb"},
	} {
		if c.got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, c.got, c.want)
		}
	}
}

func TestFingerprintOfBothChromiumEncodings(t *testing.T) {
	for _, name := range []string{"card", "card-small"} {
		if got := must(Fingerprint(screenshot(name))); got.Hash != "4e234b86d47f51244a8a9b8e5fbfbe12" || got.Width != 330 || got.Height != 140 {
			t.Errorf("%s: %dx%d, hash %s", name, got.Width, got.Height, got.Hash)
		}
	}
}

func TestFingerprintSeesSize(t *testing.T) {
	// Both are one row of twelve zero bytes.
	a, b := canvas(4, 1, black), canvas(3, 1, color.NRGBA{})
	if must(Fingerprint(encode(t, a))).Hash == must(Fingerprint(encode(t, b))).Hash {
		t.Error("images of different sizes share a hash")
	}
}
