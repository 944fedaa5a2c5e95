package source

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

const (
	previewPage = `<div class="sb-preparing-story"></div>`
	storyIndex  = `{"v": 5, "entries": {"a--docs": {"id": "a--docs", "type": "docs"}, "a--b": {"id": "a--b", "type": "story"}}}`
)

type files = map[string]string

func folder(t *testing.T, content files) string {
	dir := t.TempDir()
	for name, text := range content {
		name = filepath.Join(dir, name)
		if os.MkdirAll(filepath.Dir(name), 0o700) != nil || os.WriteFile(name, []byte(text), 0o600) != nil {
			t.Fatal("cannot write", name)
		}
	}
	return dir
}

func open(t *testing.T, location string, options Options) *Source {
	t.Helper()
	s, err := Open(t.Context(), location, options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.Close)
	return s
}

func wantError(t *testing.T, location string, options Options, want string) {
	t.Helper()
	if _, err := Open(t.Context(), location, options); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "s3cret") {
		t.Errorf("got %v, want %q and no secret", err, want)
	}
}

// summary is the kind and the ids, with a star on each translation.
func summary(s *Source) string {
	words := []string{string(s.Kind)}
	for _, subject := range s.Subjects {
		words = append(words, subject.ID+map[bool]string{true: "*"}[subject.Translation])
	}
	return strings.Join(words, " ")
}

func TestAFolderIsKnownByItsContent(t *testing.T) {
	for _, c := range []struct {
		files files
		kind  Kind
		want  string
	}{
		{files{"iframe.html": previewPage, "index.json": storyIndex, "index.html": ""}, "", "storybook a--b"},
		{files{"iframe.html": previewPage}, "", "storybook"},
		{files{"iframe.html": previewPage}, Site, "site /iframe.html"},
		{files{"iframe.html": "<p>", "a/B.HTM": "", "a.png": "", ".git/a.html": "", "node_modules/a.html": ""}, "", "site /a/B.HTM /iframe.html"},
		{files{"a/b.png": "", "C.PNG": "", "._C.PNG": "", "notes.txt": ""}, "", "images C.PNG a/b.png"},
		{files{"report.html": "", "a.png": ""}, Images, "images a.png"},
		{files{
			"a.html": "<html lang=en>", "js/a.html": "<html lang=en>", "pt-BR/a.html": "<html lang=pt-BR>", "pt-BR/only.html": "<html lang=pt>",
		}, "", "site /a.html /js/a.html /pt-BR/a.html* /pt-BR/only.html"},
		{files{"de/a.html": "<html lang=de>", "en/a.html": "<html lang=en>"}, "", "site /de/a.html* /en/a.html"},
	} {
		if got := summary(open(t, folder(t, c.files), Options{Kind: c.kind, Locale: "en-US"})); got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}

func TestAWrongFolderIsExplained(t *testing.T) {
	for want, content := range map[string]files{
		"no Storybook, no HTML page": {},
		"npx storybook build":        {"package.json": "", ".storybook/main.js": "", "index.html": ""},
		"not a Storybook index":      {"iframe.html": previewPage, "index.json": storyIndex[:40]},
		"has no stories":             {"iframe.html": previewPage, "index.json": `{"entries": {}}`},
	} {
		wantError(t, folder(t, content), Options{}, want)
	}
	site := folder(t, files{"a.html": "", "urls.txt": ""})
	wantError(t, site, Options{Kind: Storybook}, "nothing of the kind storybook")
	wantError(t, site, Options{Kind: "pdf"}, "storybook, site or images")
	wantError(t, site+"/a.html", Options{}, "give the folder")
	wantError(t, site+"/urls.txt", Options{Kind: Images}, "only list the pages of a site")
	wantError(t, site+"/missing", Options{}, "give a built Storybook")
}

func TestBasePath(t *testing.T) {
	for _, c := range []struct{ home, option, want string }{
		{`<script src="/js/main.js">`, "", "/"},
		{`<script src="js/main.js">`, "", "/"},
		{`<script src="//cdn.test/x/js/main.js"></script><script src="/a/b/js/main.js?v=1">`, "", "/a/b/"},
		{"", "docs", "/docs/"},
		{`<script src="/a/js/main.js">`, "/", "/"},
	} {
		s := open(t, folder(t, files{"index.html": c.home, "js/main.js": ""}), Options{BasePath: c.option})
		if _, name, _ := s.Lookup(c.want + "js/main.js"); s.Subjects[0].URL != FolderOrigin+c.want || name != "js/main.js" {
			t.Errorf("%+v: the home page is at %s, and the script is %q", c, s.Subjects[0].URL, name)
		}
	}
}

func TestLookupServesAsAStaticHost(t *testing.T) {
	s := open(t, folder(t, files{"index.html": "", "a.html": "", "b/index.html": ""}), Options{})
	for path, want := range map[string]string{"/": "index.html", "/a": "a.html", "/a/": "a.html", "/b/": "b/index.html", "/b": "b/index.html", "/c": ""} {
		if _, name, addSlash := s.Lookup(path); name != want || addSlash != (path == "/b") {
			t.Errorf("%s: got %q, %v", path, name, addSlash)
		}
	}
}

func TestLookupNeverLeavesTheFolder(t *testing.T) {
	dir := folder(t, files{"site/index.html": "in", "site/a/index.html": "in", "secret.html": "out", "index.html": "out"})
	if os.Symlink("..", dir+"/site/up") != nil || os.Symlink("../secret.html", dir+"/site/link") != nil {
		t.Skip("links cannot be made here")
	}
	s := open(t, dir+"/site", Options{})
	part := rapid.SampledFrom([]string{"..", ".", "", "a", "up", "link", "secret", "secret.html", `..\`, "\x00", dir})
	rapid.Check(t, func(t *rapid.T) {
		for _, parts := range rapid.SliceOfN(rapid.SliceOfN(part, 0, 3), 10, 10).Draw(t, "paths") {
			if info, name, _ := s.Lookup("/" + strings.Join(parts, "/")); info != nil {
				if text, _ := fs.ReadFile(s.Files, name); !slices.Equal(text, []byte("in")) {
					t.Fatalf("%q is outside", name)
				}
			}
		}
	})
}
