package browser

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// fakeRelease is the pinned release with an archive of its own, and an empty cache to go into.
func fakeRelease(t *testing.T) (release Release, program string, archive []byte) {
	for _, variable := range []string{"XDG_CACHE_HOME", "HOME", "LocalAppData"} {
		t.Setenv(variable, t.TempDir())
	}
	release, err := Pinned()
	if err != nil {
		t.Skip(err)
	}
	program, _ = release.program()
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	header := &zip.FileHeader{Name: release.name() + "/" + filepath.Base(program)}
	header.SetMode(0o755)
	file, _ := w.CreateHeader(header)
	_, _ = file.Write(make([]byte, 3<<19))
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	release.SHA256 = fmt.Sprintf("%x", sha256.Sum256(out.Bytes()))
	return release, program, out.Bytes()
}

func TestAnInstalledBrowserIsPreferredAndNotFetchedAgain(t *testing.T) {
	release, want, archive := fakeRelease(t)
	mirror := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == fmt.Sprintf("/%s/%s/chrome-headless-shell-%[2]s.zip", release.Version, release.Platform) {
			_, _ = w.Write(archive)
		}
	}))
	other := filepath.Join(t.TempDir(), "chromium-headless-shell"+filepath.Ext(want))
	if err := os.WriteFile(other, nil, 0o700); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", filepath.Dir(other))
	if found, err := Find(""); found != other {
		t.Fatalf("before: found %q, %v", found, err)
	}
	for range 2 {
		if got, err := release.Install(t.Context(), mirror.URL+"/", func(int, int) {}); got != want || err != nil {
			t.Fatalf("got %q, %v", got, err)
		}
		mirror.Close()
	}
	// Find takes only what is executable.
	for name, want := range map[string]string{"": want, other: other} {
		if found, err := Find(name); found != want {
			t.Errorf("Find(%q) = %q, %v", name, found, err)
		}
	}
}

func TestAFailedInstallLeavesNothing(t *testing.T) {
	release, program, archive := fakeRelease(t)
	for want, answer := range map[string]http.HandlerFunc{
		"HTTP 404": http.NotFound,
		"SHA-256":  func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(archive[1:]) },
		"unexpected EOF": func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Length", strconv.Itoa(len(archive)))
			_, _ = w.Write(archive[:len(archive)/2])
		},
	} {
		mirror := httptest.NewServer(answer)
		_, err := release.Install(t.Context(), mirror.URL, func(int, int) {})
		mirror.Close()
		left, _ := os.ReadDir(filepath.Dir(filepath.Dir(program)))
		if err == nil || !strings.Contains(err.Error(), want) || len(left) > 0 {
			t.Errorf("%s: got %v, and %v is left", want, err, left)
		}
	}
}

func TestAMissingBrowserComesWithTheRemedy(t *testing.T) {
	if _, err := Find("no-such-browser"); err == nil || !strings.Contains(err.Error(), "onionskin browser install") {
		t.Error(err)
	}
}

func TestCandidatesOnMacOSAndWindows(t *testing.T) {
	env := map[string]string{"HOME": "/Users/u", "ProgramFiles(x86)": "C:/x86", "LocalAppData": "C:/local"}
	for goos, wanted := range map[string][]string{
		"darwin":  {"/Applications/Google Chrome.app/Contents/MacOS/Google Chrome", "/Users/u/Applications/Chromium.app/Contents/MacOS/Chromium"},
		"windows": {"C:/x86/Microsoft/Edge/Application/msedge.exe", "C:/local/Google/Chrome/Application/chrome.exe"},
	} {
		got := candidates(goos, func(name string) string { return env[name] })
		for _, want := range wanted {
			if !slices.Contains(got, filepath.FromSlash(want)) {
				t.Errorf("%s lacks %s", goos, want)
			}
		}
		for _, place := range candidates(goos, func(string) string { return "" })[len(programs):] {
			if !strings.HasPrefix(filepath.ToSlash(place), "/") {
				t.Errorf("%s would be looked for in the working folder", place)
			}
		}
	}
}
