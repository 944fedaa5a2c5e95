package config

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/text/encoding/unicode"
)

func TestSidecars(t *testing.T) {
	const saved = "{\r\n// pinned\r\n\"environment\": {\"os\": {\"name\": \"Linux\"}, \"scale\": 2, \"fonts\": [\"a\", \"b\"], \"gpu\": null,},\r\n\"run\": 412,\r\n}"
	const meant = `{map[fonts:["a","b"] os.name:Linux scale:2] 412}`
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(saved)
	for text, want := range map[string]string{
		saved: meant, "\ufeff" + saved: meant, wide: meant,
		"":                                     "is empty",
		"[]":                                   ":1: it must be an object",
		`{"run": "1"}`:                         `"environment" is missing or empty`,
		"{\n\"browser\": \"x\"}":               `:2: unknown name "browser"`,
		`{"environment": "x"}`:                 `"environment" must be an object`,
		`{"environment": {"a": 1}, "run": ""}`: `"run" must be a text`,
		`{"environment": {"a": 1, "a": 2}}`:    `"a" is given twice`,
		strings.Repeat(" ", maxSidecarBytes+1): "larger than the limit",
	} {
		sidecar, err := ReadSidecar(fstest.MapFS{SidecarName: {Data: []byte(text)}})
		if got := fmt.Sprint(sidecar, err); !strings.Contains(got, want) || (err == nil) != (want == meant) {
			t.Errorf("%.60q: %s, want %s", text, got, want)
		}
	}
}
