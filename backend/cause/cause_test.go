package cause

import (
	"bytes"
	"compress/flate"
	"encoding/json"
	"fmt"
	"image"
	"image/png"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/onionskin/onionskin/backend/pixel"
)

func deflated(text []byte) []byte {
	var out bytes.Buffer
	w, _ := flate.NewWriter(&out, flate.BestSpeed)
	_, _ = w.Write(text)
	_ = w.Close()
	return out.Bytes()
}

// list is the record of a page with one row of text under another.
func list(rows []string) []byte {
	elements := []any{map[string]any{"parent": -1, "tag": "html", "box": []int{0, 0, 64, 10 * len(rows)}}}
	for i, row := range rows {
		box := []int{0, 10 * i, 64, 10}
		elements = append(elements, map[string]any{"parent": 0, "tag": "li", "box": box}, map[string]any{"parent": len(elements), "tag": textTag, "box": box, "text": row})
	}
	text, _ := json.Marshal(map[string]any{"scale": 1, "elements": elements})
	return text
}

func blank(like *pixel.Mask) Images {
	return func() ([]*pixel.Image, error) {
		var file bytes.Buffer
		_ = png.Encode(&file, image.NewGray(image.Rect(0, 0, like.Width, like.Height)))
		return pixel.DecodeAll(pixel.Input{PNG: file.Bytes()}, pixel.Input{PNG: file.Bytes()})
	}
}

// explainRows marks a pixel in each row that differs.
func explainRows(base, head []string) Finding {
	mask := pixel.NewMask(64, 10*max(len(base), len(head)))
	for i := range max(len(base), len(head)) {
		if i >= min(len(base), len(head)) || base[i] != head[i] {
			mask.Changed[(10*i+5)*mask.Stride] = 1
		}
	}
	return Explain(deflated(list(base)), deflated(list(head)), mask, pixel.Box{Width: 64, Height: 10 * min(len(base), len(head))}, blank(mask))
}

func TestOneEditToAListIsItsOnlyCause(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		base := rapid.SliceOfNDistinct(rapid.StringMatching(`[a-z]{1,8}`), 2, 300, rapid.ID).Draw(t, "rows")
		at, head := rapid.IntRange(0, len(base)-1).Draw(t, "at"), slices.Clone(base)
		var want string
		switch rapid.IntRange(0, 2).Draw(t, "edit") {
		case 0:
			head[at], want = "New", fmt.Sprintf("li: text “%s” → “New”", base[at])
		case 1:
			head, want = slices.Insert(head, at, "New"), "li: added “New”"
		default:
			head, want = slices.Delete(head, at, at+1), fmt.Sprintf("li: removed “%s”", base[at])
		}
		if f := explainRows(base, head); f.Explanation() != want || f.Group == "" {
			t.Fatalf("got %s, want %s", f.Explanation(), want)
		}
	})
}

func TestAPageAtTheLimitWithEveryRowChanged(t *testing.T) {
	var base, head []string
	for i := range 15_000 {
		base, head = append(base, fmt.Sprint("a", i)), append(head, fmt.Sprint("b", i))
	}
	if f := explainRows(base, head); len(f.Causes) != MaxCauses || f.Causes[0].Property != "text" || f.Unexplained {
		t.Error(f.Explanation())
	}
}

func TestGeneratedNamesAreLeftOut(t *testing.T) {
	for class, want := range map[string]string{
		"btn btn-primary active":                       "a.btn.btn-primary",
		"MuiButton-root css-1hw9j7s":                   "a.MuiButton-root",
		"MuiPaper-root MuiPaper-rounded MuiAlert-root": "a.MuiAlert-root",
		"_r_1_-label":                                  "a",
		"sc-bdVaJa kXyzAb":                             "a",
		"Button_root__x1Y2z":                           "a.Button_root",
		"_title_1x2y3_12":                              "a.title",
		"card__title card__title--large":               "a.card__title.card__title--large",
		"navItem svelte-1a2b3c":                        "a.navItem",
		"col-md-6 h1":                                  "a.col-md-6.h1",
		"px-4 py-2 hover:bg-blue-500 rounded-md ":      "a",
		"header-3f9a2c":                                "a.header",
	} {
		if got := ownName(&node{Tag: "a", Class: class, ID: ":r1:"}); got != want {
			t.Errorf("%q is %s, want %s", class, got, want)
		}
	}
}

func FuzzExplain(f *testing.F) {
	page := list([]string{"a", "b"})
	styled := `{"scale":2,"images":[{"name":"a","hash":"1"}],"styles":["color:red\npadding:1px 2px\nbackground-image:url(0)\n"],"elements":[` +
		`{"parent":-1,"tag":"html","box":[0,0,9,9],"style":0},{"parent":0,"tag":"svg","box":[0,0,9,9],"image":"1"},{"parent":1,"tag":"::before","box":[0,0,9,9],"style":0}]}`
	f.Add(page, list([]string{"b", "c", "a"}))
	f.Add([]byte(styled), []byte(strings.NewReplacer("2px", "3px", `"1"`, `"2"`).Replace(styled)))
	f.Add(page, bytes.ReplaceAll(page, []byte("html"), []byte(textTag)))
	f.Add(page, bytes.ReplaceAll(page, []byte(`"parent":0`), []byte(`"parent":7`)))
	f.Fuzz(func(t *testing.T, base, head []byte) {
		mask := pixel.NewMask(64, 64)
		mask.Changed[0] = 1
		if f := Explain(deflated(base), deflated(head), mask, pixel.Box{Width: 64, Height: 64}, blank(mask)); f.Unexplained == (f.Group != "") {
			t.Errorf("%+v", f)
		}
	})
}
