package manifest

import (
	"net/url"
	"path"
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// These spellings are part of the stored format.
func TestSegmentSpelling(t *testing.T) {
	for name, want := range map[string]string{
		"":                "_",
		"web":             "web",
		"acme/design-kit": "acme--design-kit",
		"acme/my_app.js":  "acme--my_app.js",
		"Acme/Web":        "acme-web---c1d119184f93fcf6",
		"日本語":             "x---ee9ee2b5c854ef87",
	} {
		if got := Segment(name); got != want {
			t.Errorf("%q: got %q, want %q", name, got, want)
		}
	}
}

var (
	portable = regexp.MustCompile(`^[a-z0-9]([a-z0-9._-]{0,62}[a-z0-9])?$`)
	reserved = regexp.MustCompile(`^(index\.json|format\.json|index\.html|_viewer|(con|prn|aux|nul|com\d|lpt\d)(\..*)?)$`)
)

func TestAnyNameIsOnePortableSegment(t *testing.T) {
	piece := rapid.OneOf(rapid.String(), rapid.SampledFrom([]string{
		"index", "format", ".json", ".html", "_viewer", "con", "nul", "com1", "/", ".", "..", "-", "a", `|:#%+"<b>`, "\xff", strings.Repeat("x", 300),
	}))
	rapid.Check(t, func(t *rapid.T) {
		name := strings.Join(rapid.SliceOfN(piece, 1, 3).Draw(t, "pieces"), "")
		if got := Segment(name); name != "" && (!portable.MatchString(got) || reserved.MatchString(got) || url.PathEscape(got) != got) {
			t.Fatalf("%q became %q", name, got)
		}
	})
}

func TestNamesStayDistinct(t *testing.T) {
	long := strings.Repeat("x", 300)
	names := []string{"", long + "a", long + "b", "é", "e\u0301", "index.json", "index/json", Segment("A")}
	// Every name of up to six of the characters that the spelling treats specially.
	for level := []string{""}; len(level[0]) < 6; {
		var next []string
		for _, name := range level {
			for _, c := range "aA/-._" {
				next = append(next, name+string(c))
			}
		}
		names, level = append(names, next...), next
	}
	seen := map[string]string{}
	for _, name := range names {
		if other, taken := seen[Segment(name)]; taken {
			t.Fatalf("%q and %q are both %q", name, other, Segment(name))
		}
		seen[Segment(name)] = name
	}
}

func TestPointerKeysStayInTheirFolder(t *testing.T) {
	key := PointerKey("repo", PointerName{Kind: Approved, Project: "..", Branch: "../../x"})
	if path.Clean(key) != key || !strings.HasPrefix(key, "repo/baselines/approved/") || strings.Count(key, "/") != 5 {
		t.Errorf("got %q", key)
	}
}
