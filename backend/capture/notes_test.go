package capture

import (
	"fmt"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/onionskin/onionskin/backend/manifest"
)

func TestStorableTextHoldsNoSecret(t *testing.T) {
	for text, want := range map[string]string{
		"HTTP 404: http://localhost/a.png?v=1":        "HTTP 404: /a.png?v=",
		`GET "https://a.test/?key=x&=y&flag" failed`:  `GET "https://a.test/?key=&=&flag" failed`,
		"https://u:p@ss@a.test/@scope/b":              "https://a.test/@scope/b",
		"https://a.test/#access_token=x&state=y":      "https://a.test/#access_token=&state=",
		"\x1b[31mexpected\x1b[39m a = b, in #root \n": "expected a = b, in #root",
	} {
		if got := storable(text, 100); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	if got := storable("日本語です", 3); got != "日本語…" {
		t.Error(got)
	}
}

func TestTidyNotesDoNotDependOnOrder(t *testing.T) {
	notes := []manifest.Note{{Kind: "webgl", Text: "lost"}}
	for i := range 4 * maxNotes {
		notes = append(notes, manifest.Note{Kind: "request", Text: fmt.Sprintf("/%d?t=%d", i/2, i)})
	}
	want := tidy(notes)
	if len(want) != maxNotes+1 || !slices.Contains(want, notes[0]) {
		t.Fatalf("got %v", want)
	}
	rapid.Check(t, func(t *rapid.T) {
		if got := tidy(rapid.Permutation(notes).Draw(t, "notes")); !slices.Equal(got, want) {
			t.Fatalf("got %v", got)
		}
	})
}
