package hosting

import (
	"errors"
	"io/fs"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"testing/fstest"
	"time"

	"pgregory.net/rapid"

	"github.com/onionskin/onionskin/backend/catalog"
	"github.com/onionskin/onionskin/backend/config"
	"github.com/onionskin/onionskin/backend/manifest"
	"github.com/onionskin/onionskin/backend/source"
	"github.com/onionskin/onionskin/backend/store"
	"github.com/onionskin/onionskin/backend/store/storetest"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

type files = map[string]string

func storybook(content files) *source.Source {
	folder := fstest.MapFS{}
	for name, text := range content {
		folder[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return &source.Source{Kind: source.Storybook, Files: folder}
}

func inFolder(t *testing.T) *Host {
	return must(Open(t.Context(), config.Hosting{Store: t.TempDir(), URL: "https://books.example/"}, catalog.Location{URL: "s3://shots"}))
}

func spied(h *Host, before func(method, key string) error) *Host {
	return &Host{store: storetest.Spy{Store: h.store, Before: before}, root: h.root}
}

func place(branch, commit string) Place {
	return Place{Repo: "acme/web", Branch: branch, Commit: commit, MoveBranch: true}
}

func contents(t *testing.T, h *Host, s site) files {
	all := files{}
	for _, key := range storetest.Keys(t, h.store, s.key("")) {
		all[strings.TrimPrefix(key, s.key("")+"/")], _ = storetest.Get(t, h.store, key)
	}
	return all
}

func TestOpenKeepsScriptsFromTheViewer(t *testing.T) {
	folder := t.TempDir()
	for _, c := range [][4]string{
		{"s3://shots/books", "https://books.example", "s3://shots/ui", "shares the main store's"},
		{filepath.Join(folder, "books"), "https://books.example", folder, "shares the main store's"},
		{folder, "https://books.example", filepath.Join(folder, "shots"), "shares the main store's"},
		{folder, "https://VIEWER.example:443/books", "s3://shots", "the viewer's origin"},
		{folder, "books.example", "s3://shots", "hosting.url must be"},
	} {
		_, err := Open(t.Context(), config.Hosting{Store: c[0], URL: c[1]}, catalog.Location{URL: c[2]}, "", "https://viewer.example/ui")
		if err == nil || !strings.Contains(err.Error(), c[3]) {
			t.Errorf("%v: got %v", c, err)
		}
	}
	if h, err := Open(t.Context(), config.Hosting{}, catalog.Location{}); h != nil || err != nil {
		t.Errorf("hosting that is off gave %v, %v", h, err)
	}
}

func TestABucketGetsOnlyWhatChanged(t *testing.T) {
	server := storetest.MinIO(t)
	server.AllowAnonymousReads(t)
	main := server.Config("")
	main.URL = t.TempDir()
	h := must(Open(t.Context(), config.Hosting{Store: server.Config("books").URL, URL: server.Endpoint + "/" + storetest.Bucket + "/books"}, main))
	book := files{"index.html": "1", "assets/a-Bx3_k9Qz.js": "a", "assets/theme-defaults.css": "b", "a b+c.woff2": "c"}
	var last Published
	for _, step := range []struct {
		at   Place
		home string
		want [3]int
	}{
		{place("a/b", "c1"), "1", [3]int{4, 4, 0}},
		{place("a/b", "c1"), "1", [3]int{0, 0, 8}},
		{place("a/b", "c2"), "2", [3]int{1, 4, 3}},
		{place("a-b", "c3"), "3", [3]int{1, 7, 0}},
	} {
		book["index.html"] = step.home
		if last = must(h.Publish(t.Context(), storybook(book), step.at)); [3]int{last.Sent, last.Copied, last.Kept} != step.want {
			t.Errorf("%+v: got %+v, want %v", step.at, last, step.want)
		}
	}
	for name, want := range map[string][2]string{
		"index.html":                {"text/html; charset=utf-8", store.Revalidate},
		"assets/a-Bx3_k9Qz.js":      {"text/javascript; charset=utf-8", store.Immutable},
		"assets/theme-defaults.css": {"text/css; charset=utf-8", store.Revalidate},
		"a%20b%2Bc.woff2":           {"font/woff2", store.Revalidate},
	} {
		response, err := http.DefaultClient.Do(must(http.NewRequestWithContext(t.Context(), http.MethodHead, strings.TrimSuffix(last.BranchURL, homePage)+name, nil)))
		if err != nil {
			t.Fatal(err)
		}
		_ = response.Body.Close()
		if got := [2]string{response.Header.Get("Content-Type"), response.Header.Get("Cache-Control")}; got != want {
			t.Errorf("%s: got %v", name, got)
		}
	}
}

func TestCopiesSurviveInterruptions(t *testing.T) {
	h := inFolder(t)
	rapid.Check(t, func(r *rapid.T) {
		book := rapid.MapOf(rapid.SampledFrom([]string{"a.js", "b/c.css", "iframe.html"}), rapid.SampledFrom([]string{"1", "2"})).Draw(r, "files")
		book[homePage] = "home"
		at := place(rapid.SampledFrom([]string{"a/b", "a-b"}).Draw(r, "branch"), rapid.StringMatching("[0-3]").Draw(r, "commit"))
		var left atomic.Int32
		left.Store(rapid.Int32Range(0, 60).Draw(r, "requests"))
		_, err := spied(h, func(string, string) error {
			if left.Add(-1) < 0 {
				return errors.New("cut off")
			}
			return nil
		}).Publish(t.Context(), storybook(book), at)
		if err != nil && left.Load() >= 0 {
			r.Fatal(err)
		}
		for _, s := range []site{at.commit(), at.branch()} {
			if got := contents(t, h, s); err == nil && !maps.Equal(got, book) {
				r.Fatalf("%v holds %v", s, got)
			}
		}
	})
}

func TestPagesGoLastAndStaleFilesAfterThem(t *testing.T) {
	h, at := inFolder(t), place("main", "c2")
	must(h.Publish(t.Context(), storybook(files{homePage: "1", "old.js": "1"}), place("main", "c1")))
	must(spied(h, func(method, key string) error {
		if method == "Put" && key == at.commit().key(homePage) && len(contents(t, h, at.commit())) != 2 {
			t.Error("the home page went before other files")
		}
		if method == "Put" && key == at.branch().markerKey() && contents(t, h, at.branch())["old.js"] == "" {
			t.Error("a stale file left before the copy was whole")
		}
		return nil
	}).Publish(t.Context(), storybook(files{homePage: "2", "iframe.html": "2", "z.js": "2"}), at))

	older := place("main", "c0")
	older.MoveBranch = false
	published := must(h.Publish(t.Context(), storybook(files{homePage: "0"}), older))
	if published.BranchURL != "" || published.CommitURL != "https://books.example/acme--web/_/commit/c0/index.html" || contents(t, h, at.branch())[homePage] != "2" {
		t.Errorf("an older run gave %+v", published)
	}
}

func TestAnOvertakenRunMendsTheBranch(t *testing.T) {
	h, at, newer := inFolder(t), place("main", "c1"), files{homePage: "2", "b.js": "2"}
	writes := 0
	must(spied(h, func(method, key string) error {
		// This run has claimed the branch, and is about to write its first file there.
		if method == "Get" && key == at.commit().markerKey() && writes == 1 {
			writes++
			must(h.Publish(t.Context(), storybook(newer), place("main", "c2")))
		}
		if method == "Put" && key == at.branch().markerKey() {
			writes++
		}
		return nil
	}).Publish(t.Context(), storybook(files{homePage: "1", "a.js": "1"}), at))
	if got := contents(t, h, at.branch()); !maps.Equal(got, newer) {
		t.Errorf("the branch holds %v", got)
	}
}

func TestHiddenFilesAndOutsideLinksStayHome(t *testing.T) {
	h, folder := inFolder(t), t.TempDir()
	err := errors.Join(
		os.CopyFS(folder, storybook(files{"secret": "s", "book/index.html": "1", "book/.env": "s", "book/.git/config": "s"}).Files),
		os.Symlink(filepath.Join("..", "secret"), filepath.Join(folder, "book", "link")))
	if err != nil {
		t.Fatal(err)
	}
	src := must(source.Open(t.Context(), filepath.Join(folder, "book"), source.Options{}))
	defer src.Close()
	if _, err := h.Publish(t.Context(), src, place("main", "c1")); err == nil {
		t.Error("a site was published")
	}
	src.Kind = source.Storybook
	must(h.Publish(t.Context(), src, place("main", "c1")))
	if got := contents(t, h, place("", "c1").commit()); len(got) != 1 {
		t.Errorf("published %v", got)
	}
}

func TestPruneKeepsWhatBuildsName(t *testing.T) {
	h := inFolder(t)
	for _, at := range []Place{place("main", "c1"), place("main", "c2"), place("gone", "c3")} {
		must(h.Publish(t.Context(), storybook(files{homePage: at.Commit}), at))
	}
	options := Pruning{Repo: "acme/web", Before: time.Now().Add(-time.Hour), Builds: []manifest.BuildInfo{
		{Branch: "main", Commit: "c1"}, {Commit: "merge", LiveURL: h.URL(place("", "c2"))}, {Project: "other", Branch: "gone", Commit: "c3"},
	}}
	if removed := must(h.Prune(t.Context(), options)); removed != nil {
		t.Errorf("young copies went: %v", removed)
	}
	options.Before = time.Now().Add(time.Hour)
	for _, options.DryRun = range []bool{true, false} {
		if removed := must(h.Prune(t.Context(), options)); !slices.Equal(removed, []string{"acme--web/_/branch/gone", "acme--web/_/commit/c3"}) {
			t.Errorf("removed %v", removed)
		}
	}
	if _, err := h.store.Stat(t.Context(), place("", "c3").commit().key(homePage)); !errors.Is(err, fs.ErrNotExist) || len(storetest.Keys(t, h.store, "")) != 6 {
		t.Errorf("left %v", storetest.Keys(t, h.store, ""))
	}
}
