package report

import (
	"fmt"
	"strings"
	"testing"

	"github.com/onionskin/onionskin/backend/compare"
	"github.com/onionskin/onionskin/backend/manifest"
)

func TestTextCannotDriveATerminal(t *testing.T) {
	got := Text("ボタン <b> \x1b[2J\r\n\t\u009b\u202e\xff")
	if want := `ボタン <b> \x1b[2J\r\n\t\u009b\u202e` + "\ufffd"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestComparisonAlignsAndEscapes(t *testing.T) {
	head := &manifest.Build{Environment: map[string]string{"browser": "141\a"}, Shots: []manifest.Shot{
		{Key: "a\x1b", Status: manifest.Failed, Error: "boom\n  at stack"},
		{Key: "ボタン", Status: manifest.Failed, Error: "\x1b]0;title"},
	}}
	got := Comparison(compare.Builds(&manifest.Build{Environment: map[string]string{"browser": "140"}}, head))
	want := `failed   a\x1b   boom
failed   ボタン  \x1b]0;title

The environment differs in browser: 140 to 141\a
2 failed
`
	if got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}

func TestLongListsAreCutForEachStatus(t *testing.T) {
	head := &manifest.Build{Shots: []manifest.Shot{{Key: "z", Status: manifest.Failed, Error: "boom"}}}
	for i := range maxRows + 3 {
		head.Shots = append(head.Shots, manifest.Shot{Key: fmt.Sprintf("%02d", i), Status: manifest.Captured})
	}
	got := Comparison(compare.Builds(&manifest.Build{}, head))
	if !strings.HasSuffix(got, "added    49\nadded    and 3 more: --json lists them all\nfailed   z   boom\n\n53 added, 1 failed\n") {
		t.Error(got)
	}
}
