package source

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

func serve(t *testing.T, handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func host(t *testing.T, content files) string {
	return serve(t, func(w http.ResponseWriter, r *http.Request) {
		text, ok := content[r.URL.Path]
		if !ok {
			w.WriteHeader(http.StatusNotFound)
		}
		if strings.HasPrefix(r.URL.Path, "/encoded") {
			w.Header().Set("Content-Encoding", "gzip")
		}
		_, _ = io.WriteString(w, text)
	})
}

func TestAURLIsKnownByItsContent(t *testing.T) {
	// Nothing may be fetched from the production host, which is a closed port.
	const production = "http://127.0.0.1:1"
	index := func(path string) string {
		return "<sitemapindex><sitemap><loc>" + production + path + "</loc></sitemap></sitemapindex>"
	}
	origin := host(t, files{
		"/sb/iframe.html": previewPage, "/sb/index.json": storyIndex,
		"/old/iframe.html": previewPage, "/old/index.json": "<html>",
		"/page": "<p>", "/urls.txt": "/a\n/b", "/fallback.xml": "<html></html>",
		"/index.xml": index("/pages.xml.gz"), "/loop.xml": index("/loop.xml"), "/broken.xml": index("/fallback.xml"),
		"/pages.xml.gz":   packed(urlset(production+"/a", production+"/b")),
		"/encoded.xml.gz": packed(urlset(production + "/a")),
		"/mixed.xml":      urlset("http://127.0.0.1:2/blog", production+"/a", production+"/b"),
	})
	for path, want := range map[string]string{
		"/sb": "storybook a--b", "/sb/?path=/story/a--b": "storybook a--b", "/sb/iframe.html": "storybook a--b", "/old/": "storybook",
		"/page": "site /page", "/urls.txt": "site /a /b", "/index.xml": "site /a /b", "/encoded.xml.gz": "site /a",
		"/mixed.xml": "site http://127.0.0.1:2/blog /a /b",
	} {
		s := open(t, origin+path, Options{})
		if got := summary(s); got != want || s.Origin != origin || s.Kind == Storybook && !strings.HasPrefix(s.Preview, origin) {
			t.Errorf("%s: got %q at %s, want %q", path, got, s.Origin, want)
		}
	}
	for path, want := range map[string]string{
		"/gone?key=s3cret": "HTTP 404", "/loop.xml": "nest deeper than the limit", "/fallback.xml": "not a sitemap", "/broken.xml": "/fallback.xml: the server's answer",
	} {
		wantError(t, origin+path, Options{}, want)
	}
}

func TestCredentialsGoOnlyToTheSourcesOrigin(t *testing.T) {
	credentials := func(r *http.Request) string {
		return r.Header.Get("X-Key") + r.Header.Get("Cookie") + r.Header.Get("Authorization")
	}
	other := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if got := credentials(r); got != "" {
			t.Errorf("another origin got %q", got)
		}
		_, _ = io.WriteString(w, "/a")
	})
	origin := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if credentials(r) != `s3cretid={"a":1}Basic dTpw` {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		http.Redirect(w, r, other, http.StatusFound)
	})
	t.Setenv("KEY", "s3cret")
	options := Options{Headers: files{"x-key": "${KEY}"}, Cookies: files{"id": `{"a":1}`}}
	s := open(t, strings.Replace(origin, "//", "//u:p@", 1)+"/urls.txt", options)
	if s.Subjects[0].URL != origin+"/a" || s.LiveURL != origin {
		t.Errorf("got %s and %s", s.Subjects[0].URL, s.LiveURL)
	}
	wantError(t, origin, Options{}, "log in with --header or --cookie")
	wantError(t, origin, Options{Headers: files{"A": "${NO_SUCH_KEY}"}}, "NO_SUCH_KEY, which is not set")
	wantError(t, origin, Options{Headers: files{"A": "s3cret\nB: c"}}, `the header "A"`)
	wantError(t, origin, Options{Cookies: files{"a": "s3cret; b=c"}}, `the cookie "a"`)
}
