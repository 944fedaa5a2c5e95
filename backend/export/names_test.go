package export

import (
	"flag"
	"io/fs"
	"path"
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// TestMain fixes the seed, so that a run repeats. Pass -rapid.seed=0 for new cases.
func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	m.Run()
}

var digest = regexp.MustCompile(`=[0-9a-f]{12}\.png$`)

func TestNames(t *testing.T) {
	cases := [][2]string{
		{"button--primary@1280x720+dark", "button--primary@1280x720+dark.png"},
		{"/docs/a.html@1280x720", "docs/a.html@1280x720.png"},
		{"/@1280x720", "@1280x720.png"},
		{"Icons/ボタン 2.PNG", "Icons/ボタン 2.PNG"},
		{"a/b", "a/b.png"},
		{"a_b", "a_b.png"},
		{"a|b", "a_b=.png"},
		{"Page", "Page=.png"},
		{"page", "page=.png"},
		{"caf\u00e9", "caf\u00e9=.png"},
		{"cafe\u0301", "cafe\u0301=.png"},
		{"../../etc/x", "_/_/etc/x=.png"},
		{`C:\x?<b>"#%` + "\x1b\n", "C__x__b______=.png"},
		{"nul.html/COM1", "_nul.html/_COM1=.png"},
		{"x.png", "x.png"},
		{"x.png/y.png", "x.png_/y=.png"},
		{strings.Repeat("語", 300), strings.Repeat("語", 50) + "=.png"},
	}
	var keys []string
	for _, c := range cases {
		keys = append(keys, c[0])
	}
	for i, name := range Names(keys) {
		if got := digest.ReplaceAllString(name, "=.png"); got != cases[i][1] {
			t.Errorf("%q: got %q, want %q", keys[i], got, cases[i][1])
		}
	}
}

func TestNamesAreSafeAndNeverMeet(t *testing.T) {
	part := rapid.SampledFrom([]string{"a", "A", "/", ".", ".png", ".PNG", " ", "_", "|", "=", "\\", "é", "e\u0301", strings.Repeat("long", 40)})
	key := rapid.Map(rapid.SliceOfN(part, 1, 4), func(parts []string) string { return strings.Join(parts, "") })
	rapid.Check(t, func(t *rapid.T) {
		names := Names(rapid.SliceOfNDistinct(key, 20, 60, rapid.ID).Draw(t, "keys"))
		files := map[string]bool{}
		for _, name := range names {
			if !fs.ValidPath(name) || len(name) > 255 || strings.ContainsAny(name, `\|`) || files[fold(name)] {
				t.Fatalf("%q is unsafe or taken", name)
			}
			files[fold(name)] = true
		}
		for _, name := range names {
			for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
				if files[fold(dir)] {
					t.Fatalf("%q is both a file and a folder", dir)
				}
			}
		}
	})
}
