package capture_test

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/onionskin/onionskin/backend/browser"
	"github.com/onionskin/onionskin/backend/capture"
	"github.com/onionskin/onionskin/backend/catalog"
	"github.com/onionskin/onionskin/backend/config"
	"github.com/onionskin/onionskin/backend/guard"
	"github.com/onionskin/onionskin/backend/manifest"
	"github.com/onionskin/onionskin/backend/pixel"
	"github.com/onionskin/onionskin/backend/source"
)

const prologue = "<!doctype html><meta charset=utf-8><style>body { margin: 0 }</style>\n"

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// need skips a test that lacks something, except in CI, which must have everything.
func need(t *testing.T, what string, missing error) {
	t.Helper()
	if missing != nil && os.Getenv("CI") != "" {
		t.Fatalf("%s: %v", what, missing)
	}
	if missing != nil {
		t.Skipf("make test provides %s: %v", what, missing)
	}
}

// rig captures into a store of its own.
type rig struct {
	*testing.T
	config.Capture
	info  manifest.BuildInfo
	bases []*manifest.Build
	guard *guard.Guard
	store string
	repo  *catalog.Repo
}

func newRig(t *testing.T) *rig {
	t.Helper()
	program, err := browser.Find(os.Getenv("ONIONSKIN_BROWSER"))
	need(t, "a browser", err)
	r := &rig{T: t, Capture: config.DefaultCapture(), store: t.TempDir(), info: manifest.BuildInfo{Tool: "test"}}
	// The limit only ends a hang, however busy the machine is.
	r.Browser, r.Offline, r.Timeout = program, true, 60
	r.Full = true
	r.repo = must(catalog.Open(t.Context(), catalog.Location{URL: r.store})).Repo("test")
	return r
}

func (r *rig) try(location string) (*manifest.Build, error) {
	src, err := source.Open(r.Context(), location, source.Options{Headers: r.Site.Headers, Cookies: r.Site.Cookies, Locale: r.Locale})
	if err != nil {
		return nil, err
	}
	defer src.Close()
	return capture.Run(r.Context(), capture.Request{Source: src, Settings: r.Capture, Rules: pixel.DefaultRules(), Repo: r.repo, Info: r.info, Bases: r.bases, Guard: r.guard})
}

func (r *rig) capture(location string) build {
	r.Helper()
	stored, err := r.try(location)
	if err != nil {
		r.Fatal(err)
	}
	return build{r, stored}
}

// site writes pages beside the test images, and returns the folder.
func (r *rig) site(files map[string]string) string {
	dir := r.TempDir()
	if err := os.CopyFS(dir, os.DirFS("testdata/assets")); err != nil {
		r.Fatal(err)
	}
	for name, content := range files {
		if strings.HasSuffix(name, ".html") {
			content = prologue + content
		}
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			r.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
			r.Fatal(err)
		}
	}
	return dir
}

func (r *rig) serve(handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	r.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	return server.URL
}

// list writes a list of URLs, and returns its file.
func (r *rig) list(lines ...string) string {
	return filepath.Join(r.site(map[string]string{"urls.txt": strings.Join(lines, "\n")}), "urls.txt")
}

// storedText is all that the store holds.
func (r *rig) storedText() string {
	var all bytes.Buffer
	for _, object := range must(must(catalog.Open(r.Context(), catalog.Location{URL: r.store})).Store().List(r.Context(), r.repo.Dir())) {
		all.Write(must(os.ReadFile(filepath.Join(r.store, object.Key))))
	}
	return all.String()
}

type build struct {
	r *rig
	*manifest.Build
}

// shot finds a shot by its key, or by its id if it has one variant.
func (b build) shot(name string) manifest.Shot {
	b.r.Helper()
	found := slices.DeleteFunc(slices.Clone(b.Shots), func(s manifest.Shot) bool { return s.Key != name && s.ID != name })
	if len(found) != 1 {
		b.r.Fatalf("%d shots are called %s", len(found), name)
	}
	return found[0]
}

func (b build) keys(id string) (keys []string) {
	for _, shot := range b.Shots {
		if shot.ID == id {
			keys = append(keys, strings.TrimPrefix(shot.Key, id+"@"))
		}
	}
	return keys
}

func (b build) hash(name string) string {
	b.r.Helper()
	shot := b.shot(name)
	if shot.Status != manifest.Captured {
		b.r.Errorf("%s is %s: %s", name, shot.Status, shot.Error)
	}
	return shot.PixelHash
}

func (b build) blob(blob manifest.Blob) []byte {
	body := must(b.r.repo.OpenBlob(b.r.Context(), blob))
	defer body.Close()
	return must(io.ReadAll(body))
}

func (b build) image(name string) image.Image {
	b.r.Helper()
	if b.hash(name) == "" {
		b.r.FailNow()
	}
	return must(png.Decode(bytes.NewReader(b.blob(b.shot(name).Image))))
}

func (b build) wantSame(name, twin string) {
	b.r.Helper()
	if b.hash(name) != b.hash(twin) && b.shot(name).Image != "" && b.shot(twin).Image != "" {
		diff, _ := pixel.Compare(pixel.Input{PNG: b.blob(b.shot(name).Image)}, pixel.Input{PNG: b.blob(b.shot(twin).Image)}, pixel.Rules{IncludeAntiAliasing: true}, nil)
		b.r.Errorf("%s differs from %s: %+v", name, twin, diff)
	}
}

func (b build) wantColour(name string, x, y int, want color.RGBA) {
	b.r.Helper()
	if got := color.RGBAModel.Convert(b.image(name).At(x, y)); got != want {
		b.r.Errorf("%s is %v at %d,%d, want %v", name, got, x, y, want)
	}
}

func (b build) wantSize(name string, width, height int) {
	b.r.Helper()
	if shot := b.shot(name); b.hash(name) != "" && (shot.Width != width || shot.Height != height) {
		b.r.Errorf("%s is %dx%d, want %dx%d", name, shot.Width, shot.Height, width, height)
	}
}

func (b build) wantNote(name, text string) {
	b.r.Helper()
	if notes := b.shot(name).Notes; !slices.ContainsFunc(notes, func(n manifest.Note) bool { return strings.Contains(n.Text, text) }) {
		b.r.Errorf("%s has no note of %q among %v", name, text, notes)
	}
}

func (b build) wantStatus(name string, status manifest.ShotStatus, reason string) {
	b.r.Helper()
	if shot := b.shot(name); shot.Status != status || !strings.Contains(shot.Error, reason) {
		b.r.Errorf("%s is %s (%s), want %s (%s)", name, shot.Status, shot.Error, status, reason)
	}
}

var (
	red   = color.RGBA{0xcc, 0x22, 0x00, 0xff}
	blue  = color.RGBA{0x00, 0x44, 0xcc, 0xff}
	grey  = color.RGBA{0x80, 0x80, 0x80, 0xff}
	white = color.RGBA{0xff, 0xff, 0xff, 0xff}
)
