package config

import (
	"bytes"
	"encoding/json"
	"reflect"
	"strings"
	"testing"
	"testing/fstest"
	"unicode/utf8"
)

// Inspection must find every fault that decoding would, since only it knows the lines.
func FuzzDecode(f *testing.F) {
	f.Add(`{"repo": " a ", "workers": 2.0, /* c */ "viewports": [375, {"width": 9}], "rules": {"ignore": [{"x": 1}]},}`)
	f.Add(`{"Site": {"pages": [{"match": "*", "steps": [{"type": "a", "text": " "}]}], "headers": {"a": null}}, "modes": {"m": {"g": [1]}}}`)
	f.Add(`{"requireReview": true, "hosting": {"status": null}, "visualRegression": {"includeAA": 1}, "defaultBranch": ""}`)
	f.Fuzz(func(t *testing.T, text string) {
		plain, windows := Default(), Default()
		_, err := plain.Decode("c.json", []byte(text))
		if err != nil && strings.HasPrefix(err.Error(), "c.json: ") {
			t.Fatalf("a fault has no line: %v", err)
		}
		if !utf8.ValidString(text) || strings.HasPrefix(text, "\uFEFF") {
			return
		}
		_, other := windows.Decode("c.json", []byte("\uFEFF"+strings.ReplaceAll(text, "\n", "\r\n")))
		if (err == nil) != (other == nil) || !reflect.DeepEqual(plain, windows) {
			t.Fatalf("saved on Windows, it reads as %+v (%v), not %+v (%v)", windows, other, plain, err)
		}
	})
}

func FuzzViewport(f *testing.F) {
	for _, seed := range []string{"375", "800 × 600", "8192X1", "0x0", "-1x+2", "1x2x3"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		v, err := ParseViewport(text)
		if err != nil {
			return
		}
		var again Viewport
		written, _ := json.Marshal(v)
		if json.Unmarshal(written, &again) != nil || again != v || min(v.Width, v.Height) < 1 || max(v.Width, v.Height) > MaxViewportSide {
			t.Fatalf("%q is %v, and then %v", text, v, again)
		}
	})
}

func FuzzSidecar(f *testing.F) {
	f.Add([]byte(`{"environment": {"os": {"name": " a", "bits": 64}, "fonts": ["b", ], "gpu": null}, "Run": 4}`))
	read := func(text []byte) (Sidecar, error) { return ReadSidecar(fstest.MapFS{SidecarName: {Data: text}}) }
	f.Fuzz(func(t *testing.T, text []byte) {
		s, err := read(text)
		if err != nil {
			if !strings.Contains(err.Error(), SidecarName) {
				t.Fatalf("the file is not named: %v", err)
			}
			return
		}
		// A manifest must give back the same environment, or its fingerprint would not hold.
		var stored map[string]string
		written, _ := json.Marshal(s.Environment)
		if json.NewDecoder(bytes.NewReader(written)).Decode(&stored) != nil || len(stored) == 0 || !reflect.DeepEqual(stored, s.Environment) {
			t.Fatalf("%q is stored as %q", s.Environment, stored)
		}
	})
}
