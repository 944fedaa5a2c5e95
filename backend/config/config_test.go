package config

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"
)

func load(t *testing.T, text string) (Config, []string, error) {
	t.Chdir(t.TempDir())
	if err := os.WriteFile("c.json", []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	c := Default()
	warnings, err := c.Load("c.json")
	return c, warnings, err
}

func TestAFileReadsTheSameHoweverItWasSaved(t *testing.T) {
	const plain = "{\n\"repo\": \"café\",\n\"viewports\": [375, \"800 × 600\", {\"width\": 90, \"height\": 80}],\n\"frozen\": {\"enabled\": false}\n}"
	want := Default()
	want.Repo, want.Viewports, want.Frozen.Enabled = "café", []Viewport{{375, 720}, {800, 600}, {90, 80}}, false
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(plain)
	for name, text := range map[string]string{
		"plain": plain, "BOM": "\uFEFF" + plain, "UTF-16": wide,
		"CRLF":            strings.ReplaceAll(plain, "\n", "\r\n"),
		"comments":        "/* ours */" + strings.ReplaceAll(plain, "\n", " // why\n") + " // end",
		"trailing commas": strings.NewReplacer("]", ",]", "}", ",}").Replace(plain),
		"padding":         strings.Replace(plain, `"café"`, "\" café\u00a0\"", 1),
		"odd case":        strings.Replace(plain, "repo", "Repo", 1),
		"2.0":             strings.Replace(plain, "{", `{"workers": 0.0,`, 1),
		"escapes":         strings.Replace(plain, "×", `\u00d7`, 1),
	} {
		if got, warnings, err := load(t, text); err != nil || warnings != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, %q, %v", name, got, warnings, err)
		}
	}
}

func TestAnUnknownOptionIsNamedWithTheNearest(t *testing.T) {
	c, warnings, err := load(t, `{"viewport": 1, "workers": 2, "modes": {"any": {"thing": 1}},
		"site": {"pages": [{"match": "*", "waitfr": "a"}]}}`)
	want := []string{
		`c.json:1: unknown option "viewport" is ignored; the nearest name is "viewports"`,
		`c.json:2: unknown option "waitfr" is ignored; the nearest name is "waitFor"`,
	}
	if err != nil || c.Workers != 2 || !slices.Equal(warnings, want) {
		t.Errorf("got %d workers, %q, %v", c.Workers, warnings, err)
	}
}

func TestAMisplacedOptionIsNamedWithOurs(t *testing.T) {
	for member, want := range map[string]string{
		`"maxChars": 1`:                               `the nearest name is "comment.maxChars"`,
		`"treshold": 1`:                               `the nearest name is "rules.threshold"`,
		`"hosting.url": ""`:                           `the nearest name is "hosting.url"`,
		`"hosting": {"uri": ""}`:                      `the nearest name is "url"`,
		`"storybookStatus": null`:                     `"storybookStatus" is ignored; the equivalent of found-pixel's is "hosting.status"`,
		`"comment": {"viewerUrl": ""}`:                `"comment.viewerUrl" is ignored; the equivalent of found-pixel's is "viewerUrl"`,
		`"visualRegression": {"maxChangedPixels": 0}`: `is "rules.maxChanged"`,
		`"screenshots": {"s3": {"bucket": "b"}}`:      `"screenshots.s3.bucket" is ignored; the equivalent of found-pixel's is "store"`,
		`"visualRegression": {}`:                      `unknown option "visualRegression" is ignored`,
	} {
		if _, warnings, err := load(t, "{"+member+"}"); err != nil || len(warnings) != 1 || !strings.Contains(warnings[0], want) {
			t.Errorf("%s: got %q, %v", member, warnings, err)
		}
	}
}

func TestAFaultIsNamedWithItsLine(t *testing.T) {
	for member, want := range map[string]string{
		`"workers": "4"`:                          "c.json:3: workers must be a whole number, not a string",
		`"delay": 1.5`:                            "c.json:3: delay must be a whole number",
		`"offline": 1`:                            "c.json:3: offline must be true or false",
		`"mask": ".ad"`:                           "c.json:3: mask must be a list, not a string",
		`"rules": {"tolerance": []}`:              "c.json:3: rules.tolerance must be a whole number, not a list",
		`"site": {"headers": {"A": true}}`:        "c.json:3: site.headers.A must be a string, not true",
		`"site": {"pages": [{"delay": "1"}]}`:     "c.json:3: site.pages[0].delay must be",
		`"modes": {"dark": "yes"}`:                "c.json:3: modes.dark must be an object",
		"\"viewports\": [375,\n\"wide\"]":         `c.json:4: "wide" is not a viewport`,
		`"viewports": [{"width": 9000}]`:          `c.json:3: "9000x720" is not a viewport`,
		`"viewports": [null]`:                     `c.json:3: "null" is not a viewport`,
		"\"mask\": [\"a\"],\n\"mask\": [\"b\"]":   "c.json:4: mask is set twice",
		"\"scale\": \"2\",\n\"crop\": \"please\"": "c.json:4: crop must be",
		`"defaultBranch": " "`:                    "c.json:3: defaultBranch is empty",
		`"defaultBranch": "origin/main"`:          `c.json:3: defaultBranch is a branch's own name: write "main"`,
		`"defaultBranch": "main, master"`:         "c.json:3: defaultBranch must name one branch",
		`"outputDir": "dist\new"`:                 "c.json:3: outputDir holds an escape",
		"\"repo\": \"caf\xe9\"":                   "c.json:3: the text is in another encoding",
		"\"\x00r\x00":                             "c.json:3: the text is in another encoding",
		`workers: 2`:                              "line 3",
	} {
		if _, _, err := load(t, "{\r\n// é\r\n"+member+"\r\n}"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", member, err, want)
		}
	}
	if _, _, err := load(t, "[]"); err == nil || !strings.Contains(err.Error(), "content must be an object") {
		t.Errorf("a list: got %v", err)
	}
}

func TestOnlyTypedTextAndExpressionsKeepTheirSpaces(t *testing.T) {
	c, _, err := load(t, `{"defaultBranch": "main ", "steps": [{"type": " input", "text": " a "}], "frozen": {"match": [" $"]}}`)
	if err != nil || c.DefaultBranch != "main" || c.Steps[0] != (Step{Type: "input", Text: " a "}) || c.Frozen.Match[0] != " $" {
		t.Errorf("got %+v, %v", c, err)
	}
}

func TestAValueOutOfRangeGetsItsLineUnlessAFlagSetIt(t *testing.T) {
	c, _, _ := load(t, "{\n\"scale\": 9,\n\"date\": \"1/2/2025\",\n\"rules\": {\n\"threshold\": 7}}")
	c.Scale = 8
	got := "\n" + Locate("c.json", c.Validate()).Error()
	for _, want := range []string{"\nscale must be", "\nc.json:3: date must be", "\nc.json:5: rules: "} {
		if !strings.Contains(got, want) {
			t.Errorf("got %s\nwant %s", got, want)
		}
	}
}

func TestFindTakesTheFirstOfTheUsualPlaces(t *testing.T) {
	dir, want := t.TempDir(), ""
	for _, folder := range []string{"tools/storybook", ".github", ".storybook", ".", "other"} {
		if got := Find(dir); got != want {
			t.Fatalf("got %q, want %q", got, want)
		}
		want = filepath.Join(dir, folder, FileName)
		if os.MkdirAll(filepath.Dir(want), 0o700) != nil || os.WriteFile(want, nil, 0o600) != nil {
			t.Fatal("cannot write", want)
		}
	}
}

func TestAViewportIsValidExactlyWithinItsLimits(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		side := rapid.IntRange(-1, MaxViewportSide+1)
		want := Viewport{side.Draw(t, "width"), side.Draw(t, "height")}
		form := rapid.SampledFrom([]string{`"%dx%d"`, `"%d X %d"`, `{"width": %d, "height": %d}`}).Draw(t, "form")
		var got Viewport
		err := json.Unmarshal(fmt.Appendf(nil, form, want.Width, want.Height), &got)
		valid := min(want.Width, want.Height) > 0 && max(want.Width, want.Height) <= MaxViewportSide
		if valid != (err == nil) || valid && got != want {
			t.Fatalf("got %v, %v", got, err)
		}
	})
}

func TestValidate(t *testing.T) {
	if err := new(DefaultCapture()).Validate(); err != nil {
		t.Fatal(err)
	}
	for want, spoil := range map[string]func(*Capture){
		"viewports":   func(c *Capture) { c.Viewports = nil },
		"workers":     func(c *Capture) { c.Workers = -1 },
		"timeout":     func(c *Capture) { c.Timeout = math.Inf(1) },
		"scale":       func(c *Capture) { c.Scale = math.NaN() },
		"delay":       func(c *Capture) { c.Delay = -1 },
		"colorScheme": func(c *Capture) { c.ColorScheme = "night" },
		"date":        func(c *Capture) { c.Date = "01/02/2024" },
		"glob":        func(c *Capture) { c.Exclude = []string{"[a"} },
		"RE2":         func(c *Capture) { c.Frozen.Match = []string{"!(?=a)"} },
		"match":       func(c *Capture) { c.Site.Pages = []Page{{}} },
		"exactly one": func(c *Capture) { c.Steps = []Step{{Click: "a", Hover: "b"}} },
	} {
		c := DefaultCapture()
		spoil(&c)
		if err := c.Validate(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", want, err)
		}
	}
}

func TestTheMigrationGuideListsEveryEquivalent(t *testing.T) {
	guide, err := os.ReadFile("../../docs/migrating.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, e := range FoundPixel() {
		if row := fmt.Sprintf("| `%s` | `%s` |", e.Theirs, e.Ours); !strings.Contains(string(guide), row) {
			t.Errorf("docs/migrating.md has no row %s", row)
		}
	}
}
