package pixel

import (
	"os"
	"path/filepath"
	"testing"
)

// screenshots are Chromium's, each with what pixelmatch counts against card.png.
var screenshots = []struct {
	name      string
	threshold float64
	includeAA bool
	count     int
}{
	{"card-small", 0.01, false, 0},
	{"card-small", 0.1, false, 0},
	{"card-small", 0.01, true, 0},
	{"padded", 0.01, false, 223},
	{"padded", 0.1, false, 188},
	{"padded", 0.01, true, 509},
	{"recoloured", 0.01, false, 41484},
	{"recoloured", 0.1, false, 573},
	{"recoloured", 0.01, true, 43612},
	{"shifted", 0.01, false, 5430},
	{"shifted", 0.1, false, 2890},
	{"shifted", 0.01, true, 7042},
}

func screenshot(name string) []byte {
	return must(os.ReadFile(filepath.Join("testdata", name+".png")))
}

func TestScreenshots(t *testing.T) {
	for _, s := range screenshots {
		rules := Rules{Threshold: s.threshold, IncludeAntiAliasing: s.includeAA}
		diff := must(Compare(Input{PNG: screenshot("card")}, Input{PNG: screenshot(s.name)}, rules, nil))
		if diff.ChangedPixels != s.count {
			t.Errorf("%+v: got %d", s, diff.ChangedPixels)
		}
	}
}
