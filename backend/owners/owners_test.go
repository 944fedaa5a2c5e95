package owners

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/bmatcuk/doublestar/v4"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"
)

func parse(t rapid.TB, text string) *Rules {
	t.Helper()
	rules, warnings := Parse([]byte(text))
	if len(warnings) > 0 {
		t.Fatalf("%q: %q", text, warnings)
	}
	return rules
}

func TestPatterns(t *testing.T) {
	for _, c := range []struct{ pattern, owned, others string }{
		{"*", "a|a/b/c|.hidden|./src/a.ts", "|.|../a"},
		{"*.js", "a.js|x/y/.js|lib.js/a.ts", "a.jsx|a.JS"},
		{"/build/logs/", "build/logs/a|build/logs/x/a", "build/logs|x/build/logs/a"},
		{"docs/*", "docs/a.md", "docs/x/a.md|x/docs/a.md|docs"},
		{"/*", "a", "a/b"},
		{"apps/", "apps/a|x/apps/y/a", "apps|myapps/a|Apps/a"},
		{"/apps/web", "apps/web|apps/web/x/a", "apps/website|x/apps/web"},
		{"**/logs", "logs/a|x/y/logs/z/a|x/logs", "blogs/a"},
		{"src/**", "src/a|src/x/a", "src|x/src/a"},
		{"src/**/", "src/x/a|src/x/y/a", "src/a"},
		{"src/*/", "src/x/a|src/x/y/a", "src/a"},
		{"a/**/b.ts", "a/b.ts|a/x/y/b.ts", "a/xb.ts|b.ts"},
		{"a**b", "ab|x/a-b", "a/b"},
		{"?.ts", "a.ts|日.ts", "ab.ts"},
		{`my\ docs/`, "my docs/a", "my/a"},
		{`/app/\[id\]/`, "app/[id]/page.tsx", "app/i/page.tsx"},
		{`\*.ts`, "*.ts", "a.ts"},
		{"{a,b}.ts", "{a,b}.ts", "a.ts"},
		{"c#/", "c#/a", "c/a"},
	} {
		rules := parse(t, c.pattern+" @owner")
		for want, files := range []string{c.others, c.owned} {
			for file := range strings.SplitSeq(files, "|") {
				if got := rules.Of(file); len(got) != want {
					t.Errorf("%s gives %q the owners %q", c.pattern, file, got)
				}
			}
		}
	}
}

func TestTheLastMatchWinsHoweverTheFileIsSaved(t *testing.T) {
	const text = "* @all\n# Teams\n\n  /apps/\t@org/web  dev+ui@example.com #not @this\n/apps/free\n*.css @user_corp\n"
	windows := strings.ReplaceAll(text, "\n", "\r\n")
	little, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(windows)
	big, _ := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(text)
	for _, saved := range []string{text, strings.TrimSpace(text), "\uFEFF" + windows, little, big, text + "# caf\xe9"} {
		rules := parse(t, saved)
		for file, want := range map[string]string{"a": "@all", "apps/a": "@org/web dev+ui@example.com", "apps/free/a": "", "apps/free/a.css": "@user_corp"} {
			if got := strings.Join(rules.Of(file), " "); got != want {
				t.Errorf("%q gives %s to %q, want %q", saved, file, got, want)
			}
		}
	}
}

func TestInvalidLinesAreSkipped(t *testing.T) {
	for line, cause := range map[string]string{
		"!a @x": "no negation", "[ab] @x": "no ranges", `\#a @x`: "does not support", `a\`: `ends with \`, "/ @x": "empty name",
		"a x": `"x" is not`, "a @x, @y": `"@x," is not`, "a @org/": "is not", "a @a/b/c": "is not", "a @x-->": "is not", "a me@host": "is not",
	} {
		rules, warnings := Parse([]byte("* @all\n" + line + "\nb @next"))
		if len(warnings) != 1 || !strings.Contains(warnings[0], "line 2") || !strings.Contains(warnings[0], cause) {
			t.Errorf("%s: %q, want %q", line, warnings, cause)
		}
		if got := slices.Concat(rules.Of("a"), rules.Of("b")); !slices.Equal(got, []string{"@all", "@next"}) {
			t.Errorf("%s: the other lines give %q", line, got)
		}
	}
}

func TestNoRules(t *testing.T) {
	rules, warnings := Parse([]byte("* @all\n" + strings.Repeat("#", maxBytes)))
	if rules.Of("a") != nil || len(warnings) != 1 || !strings.Contains(warnings[0], "3 MB") {
		t.Errorf("a large file gives %q, %q", rules.Of("a"), warnings)
	}
	if got := (*Rules)(nil).Of("a"); got != nil {
		t.Errorf("no file gives %q", got)
	}
}

func TestMatchingAgreesWithGlobs(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		parts := rapid.SliceOfN(rapid.SampledFrom([]string{"a", "b", "*", "**", "a*", "?"}), 0, 4).Draw(t, "parts")
		glob := strings.Join(append(parts, "b"), "/")
		rules := parse(t, "/"+glob+" @x")
		for _, names := range rapid.SliceOfN(rapid.SliceOfN(rapid.SampledFrom([]string{"a", "b", "ab"}), 1, 6), 20, 20).Draw(t, "files") {
			want := false
			for i := range names {
				want = want || doublestar.MatchUnvalidated(glob, strings.Join(names[:i+1], "/"))
			}
			if got := rules.Of(strings.Join(names, "/")) != nil; got != want {
				t.Fatalf("%s on %q: %v", glob, names, got)
			}
		}
	})
}

func TestLinesMayEndWithACarriageReturnAlone(t *testing.T) {
	if rules, warnings := Parse([]byte("# Owners\r* @all\r/a @ann\r")); warnings != nil || fmt.Sprint(rules.Of("a"), rules.Of("b")) != "[@ann] [@all]" {
		t.Errorf("got %+v, %q", rules, warnings)
	}
}

func FuzzParse(f *testing.F) {
	f.Add([]byte("* @a\n/x\\ y/**/ a@b.c # d\n![\\"), "x y/z/a")
	f.Add([]byte("\xff\xfe*\x00 \x00@\x00a\x00"), "a")
	f.Add([]byte(strings.Repeat("**/a/", 40)+"b @a"), strings.Repeat("a/", 200))
	f.Fuzz(func(t *testing.T, text []byte, file string) {
		rules, warnings := Parse(text)
		for _, owner := range rules.Of(file) {
			if !strings.Contains(owner, "@") || strings.ContainsAny(owner, " \t\r\n,<>") {
				t.Fatalf("%q is an owner", owner)
			}
		}
		if printed := fmt.Sprint(warnings); strings.ContainsAny(printed, "\r\n\x1b") {
			t.Fatalf("a warning has a control character: %q", printed)
		}
	})
}
