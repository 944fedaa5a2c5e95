package doctor

import (
	"context"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/onionskin/onionskin/backend/browser"
	"github.com/onionskin/onionskin/backend/catalog"
	"github.com/onionskin/onionskin/backend/config"
	"github.com/onionskin/onionskin/backend/store/storetest"
)

func want(t *testing.T, checks []Check, name string, status Status, remedy string) {
	t.Helper()
	for _, check := range checks {
		if check.Name == name && check.Status == status && strings.Contains(check.Remedy, remedy) {
			return
		}
	}
	t.Errorf("%s is not %s with the remedy %q: %+v", name, status, remedy, checks)
}

func at(location catalog.Location) Patient {
	p := Patient{Config: config.Default(), Open: func(ctx context.Context) (*catalog.Catalog, error) { return catalog.Open(ctx, location) }}
	p.Config.Store, p.Config.Browser = location.URL, os.Getenv("ONIONSKIN_BROWSER")
	return p
}

func TestBuckets(t *testing.T) {
	minio := storetest.MinIO(t)
	checks := at(minio.Config("ui")).store(t.Context())
	want(t, checks, "store", OK, "")
	want(t, checks, "conditional writes", OK, "")
	if keys := storetest.Keys(t, minio.Open(t, "ui"), ""); len(keys) > 0 {
		t.Errorf("%v were left behind", keys)
	}
	wrongKey := minio.Config("ui")
	wrongKey.SecretKey = "wrong"
	want(t, at(wrongKey).store(t.Context()), "store", Failure, "credentials")

	through := func(serve func(w http.ResponseWriter, r *http.Request) (answered bool)) Patient {
		return at(storetest.FakeS3(t, func(next http.Handler) http.Handler {
			return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				if !serve(w, r) {
					next.ServeHTTP(w, r)
				}
			})
		}).Config("ui"))
	}
	careless := through(func(_ http.ResponseWriter, r *http.Request) bool {
		r.Header.Del("If-Match")
		return false
	})
	want(t, careless.store(t.Context()), "conditional writes", Warning, "indexer")
	readOnly := through(func(w http.ResponseWriter, r *http.Request) bool {
		if r.Method == http.MethodPut {
			w.WriteHeader(http.StatusForbidden)
			_, _ = io.WriteString(w, "<Error><Code>AccessDenied</Code></Error>")
		}
		return r.Method == http.MethodPut
	})
	want(t, readOnly.store(t.Context()), "store", Warning, "allow writing")

	shared := through(func(w http.ResponseWriter, r *http.Request) bool {
		if r.Header.Get("Origin") == "https://viewer.test" {
			w.Header().Set("Access-Control-Allow-Origin", "https://viewer.test")
		}
		return r.Header.Get("Origin") != ""
	})
	shared.Origin = "https://viewer.test/page"
	want(t, shared.store(t.Context()), "CORS", OK, "")
	shared.Origin = "https://other.test"
	want(t, shared.store(t.Context()), "CORS", Failure, `"AllowedOrigins": ["https://other.test"]`)
}

func TestAFolderIsNotMadeByLookingAtIt(t *testing.T) {
	parent := t.TempDir()
	want(t, at(catalog.Location{URL: filepath.Join(parent, "a", "b")}).store(t.Context()), "store", OK, "")
	if entries, _ := os.ReadDir(parent); len(entries) > 0 {
		t.Errorf("%v were left behind", entries)
	}
}

func TestBrowsers(t *testing.T) {
	p := at(catalog.Location{})
	if _, err := browser.Find(p.Config.Browser); runtime.GOOS != "linux" || err != nil && os.Getenv("CI") == "" {
		t.Skip("this needs a browser, and fontconfig")
	}
	checks := p.browser(t.Context())
	if want(t, checks, "browser", OK, ""); !Passed(checks) {
		t.Errorf("%+v", checks)
	}

	folder := t.TempDir()
	write := func(name, text string) string {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o777); err != nil {
			t.Fatal(err)
		}
		return filepath.Join(folder, name)
	}
	t.Setenv("FONTCONFIG_FILE", write("fonts.conf", "<fontconfig><dir>/usr/share/fonts/truetype/liberation</dir><cachedir>"+folder+"</cachedir></fontconfig>"))
	want(t, p.browser(t.Context()), "fonts", Warning, "fonts-noto-cjk")

	p.Config.Browser = write("browser", "#!/bin/sh\necho 'No usable sandbox!' >&2\n")
	want(t, p.browser(t.Context()), "sandbox", Failure, "user namespaces")
	p.Config.Browser = "no-such-browser"
	want(t, p.browser(t.Context()), "browser", Failure, "onionskin browser install")
}

func TestAShallowCloneMustBeAbleToFetch(t *testing.T) {
	t.Chdir(t.TempDir())
	p := at(catalog.Location{})
	want(t, p.git(t.Context()), "git depth", Skipped, "")
	sh := func(script string) {
		if out, err := exec.Command("sh", "-ec", script).CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, out)
		}
	}
	sh(`git init -q -b main origin
		for n in 1 2; do git -C origin -c user.name=a -c user.email=a@example.test commit -q --allow-empty -m $n; done
		git clone -q --depth=1 "file://$PWD/origin" clone`)
	t.Chdir("clone")
	want(t, p.git(t.Context()), "git depth", OK, "")
	sh("git remote set-url origin ../gone")
	want(t, p.git(t.Context()), "git depth", Warning, "--unshallow")
}
