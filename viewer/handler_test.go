package viewer

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/onionskin/onionskin/backend/catalog"
	"github.com/onionskin/onionskin/backend/manifest"
	"github.com/onionskin/onionskin/backend/report"
	"github.com/onionskin/onionskin/backend/store/storetest"
)

func must[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func openFolder(t *testing.T, folder string) *catalog.Catalog {
	t.Helper()
	return must(catalog.Open(t.Context(), catalog.Location{URL: folder}))(t)
}

func putBuild(t *testing.T, repo *catalog.Repo) *manifest.Build {
	t.Helper()
	build := &manifest.Build{Shots: []manifest.Shot{{Key: "a", ID: "a", Status: manifest.Skipped}}}
	if err := repo.PutBuild(t.Context(), build); err != nil {
		t.Fatal(err)
	}
	return build
}

func get(handler http.Handler, target string) *httptest.ResponseRecorder {
	response := httptest.NewRecorder()
	handler.ServeHTTP(response, httptest.NewRequest(http.MethodGet, target, nil))
	return response
}

func TestPageLoadsOnlyFilesThatAreServed(t *testing.T) {
	handler := Handler(nil, Desktop)
	body := get(handler, "/?r=a").Body.String()
	links := regexp.MustCompile(`(?:src|href)="([^"]+)"`).FindAllStringSubmatch(body, -1)
	if len(links) != 3 || !strings.Contains(body, `data-host="desktop"`) {
		t.Fatalf("the page is:\n%s", body)
	}
	for _, link := range links {
		if r := get(handler, "/"+link[1]); r.Code != http.StatusOK || r.Header().Get("Content-Type") == "" {
			t.Errorf("%s: status %d, headers %v", link[1], r.Code, r.Header())
		}
	}
}

func TestIndexesAreLive(t *testing.T) {
	c := openFolder(t, t.TempDir())
	handler := Handler(c, Live)
	if index := must(manifest.DecodeIndex(get(handler, "/index.json").Body.Bytes()))(t); len(index.Repos) != 0 {
		t.Errorf("an empty store lists %v", index.Repos)
	}
	for _, name := range []string{"acme/web", "Design System/日本語"} {
		repo := c.Repo(name)
		target := "/" + manifest.RepoIndexKey(repo.Dir())
		if code := get(handler, target).Code; code != http.StatusNotFound {
			t.Errorf("%s before its first build: status %d", name, code)
		}
		build := putBuild(t, repo)
		if index := must(manifest.DecodeRepoIndex(get(handler, target).Body.Bytes()))(t); len(index.Builds) != 1 || index.Builds[0].ID != build.ID {
			t.Errorf("%s lists %v", name, index.Builds)
		}
		if got := must(manifest.DecodeBuild(get(handler, "/"+manifest.BuildKey(repo.Dir(), build.ID)).Body.Bytes()))(t); got.Repo != name {
			t.Errorf("the build of %s belongs to %s", name, got.Repo)
		}
	}
}

func TestBlobsNeverRun(t *testing.T) {
	c := openFolder(t, t.TempDir())
	repo := c.Repo("web")
	const markup = "<!doctype html><script>alert(1)</script>"
	for ext, want := range map[string][2]string{"": {"application/octet-stream", "attachment"}, ".png": {"image/png", ""}} {
		blob := must(repo.PutBlob(t.Context(), []byte(markup), ext))(t)
		r := get(Handler(c, Live), "/"+repo.BlobKey(blob))
		h := r.Header()
		if r.Body.String() != markup || [2]string{h.Get("Content-Type"), h.Get("Content-Disposition")} != want ||
			h.Get("X-Content-Type-Options") != "nosniff" || !strings.Contains(h.Get("Content-Security-Policy"), "sandbox") {
			t.Errorf("blob%s: body %q, headers %v", ext, r.Body, h)
		}
	}
}

func TestServesNothingButTheModel(t *testing.T) {
	parent := t.TempDir()
	c := openFolder(t, filepath.Join(parent, "store"))
	for _, key := range []string{"notes.txt", "web/builds/notes.html", "web/blobs/notes.svg", "web/private/a.json", "web/deep/builds/a.json"} {
		storetest.Put(t, c.Store(), key, "secret")
	}
	storetest.Put(t, openFolder(t, parent).Store(), "builds/a.json", "secret")
	if err := os.Symlink(filepath.Join(parent, "builds/a.json"), filepath.Join(parent, "store/web/builds/link.json")); err != nil {
		t.Fatal(err)
	}
	for _, target := range []string{
		"/notes.txt", "/web/builds/notes.html", "/web/blobs/notes.svg", "/web/private/a.json", "/web%2Fdeep/builds/a.json",
		"/../builds/a.json", "/%2E%2E/builds/a.json", "/web/builds/link.json", "/web/", "/web/builds/",
	} {
		if r := get(Handler(c, Live), target); r.Code == http.StatusOK || strings.Contains(r.Body.String(), "secret") {
			t.Errorf("%s: status %d, body %q", target, r.Code, r.Body)
		}
	}
}

func TestServeAnswersOnlyToLoopbackNames(t *testing.T) {
	listener := must(Listen(":0"))(t)
	c := openFolder(t, t.TempDir())
	ctx, stop := context.WithCancel(t.Context())
	ended := make(chan error)
	go func() { ended <- Serve(ctx, listener, c) }()

	for host, want := range map[string]int{
		listener.Addr().String(): http.StatusOK, "localhost:9000": http.StatusOK, "[::1]:9000": http.StatusOK,
		"example.com": http.StatusForbidden, "localhost.example.com:80": http.StatusForbidden,
	} {
		request := must(http.NewRequest(http.MethodGet, "http://"+listener.Addr().String()+"/index.json", nil))(t)
		request.Host = host
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		_, _ = io.Copy(io.Discard, response.Body)
		response.Body.Close()
		if response.StatusCode != want {
			t.Errorf("Host %s: status %d, want %d", host, response.StatusCode, want)
		}
	}
	stop()
	if err := <-ended; err != nil {
		t.Errorf("stopping is not an error, but got %v", err)
	}
}

func TestListenRefusesOtherAddresses(t *testing.T) {
	for _, addr := range []string{"0.0.0.0:0", "[::]:0"} {
		if _, err := Listen(addr); err == nil || !strings.Contains(err.Error(), "onionskin publish") {
			t.Errorf("%s: %v", addr, err)
		}
	}
}

func TestLinkKeepsNamesAsText(t *testing.T) {
	got := report.Link{Repo: "acme/web", Base: "a&b=c", Head: "50% #1+"}.At("/")
	if want := "/?r=acme%2Fweb&a=a%26b%3Dc&b=50%25+%231%2B"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
