package verify_test

import (
	"bytes"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/onionskin/onionskin/backend/catalog"
	"github.com/onionskin/onionskin/backend/manifest"
	"github.com/onionskin/onionskin/backend/pixel"
	"github.com/onionskin/onionskin/backend/verify"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestEachKindOfDamageIsFound(t *testing.T) {
	var picture bytes.Buffer
	_ = png.Encode(&picture, image.NewGray(image.Rect(0, 0, 4, 4)))
	// Each damage is given the paths of the image, a kept file and the manifest.
	for want, damage := range map[string]func(image, file, build string) error{
		"":                   func(image, _, _ string) error { return os.Rename(image, strings.Replace(image, "blobs", "trash", 1)) },
		"its hash differs":   func(image, _, _ string) error { return os.WriteFile(image, []byte("other"), 0o666) },
		"/one.json needs it": func(_, file, _ string) error { return os.Remove(file) },
		"baselines/":         func(_, _, build string) error { return os.Remove(build) },
		"JSON":               func(_, _, build string) error { return os.Truncate(build, 40) },
		"it belongs at":      func(_, _, build string) error { return os.Link(build, strings.Replace(build, "one.", "two.", 1)) },
		"its pixels are not": func(_, _, build string) error {
			return os.WriteFile(build, bytes.Replace(must(os.ReadFile(build)), []byte(`"pixelHash":"`), []byte(`"pixelHash":"0`), 1), 0o666)
		},
	} {
		ctx, folder := t.Context(), t.TempDir()
		cat := must(catalog.Open(ctx, catalog.Location{URL: folder}))
		repo := cat.Repo("Acme/Web")
		build := &manifest.Build{Rules: pixel.DefaultRules(), Files: must(repo.PutFiles(ctx, fstest.MapFS{"a": {Data: []byte("a")}}, []string{"a"}, nil))}
		build.ID, build.Shots = "one", []manifest.Shot{{
			Key: "a", ID: "a", Status: manifest.Captured, Image: must(repo.PutBlob(ctx, picture.Bytes(), ".png")), PixelHash: must(pixel.Fingerprint(picture.Bytes())).Hash,
		}}
		if err := repo.PutBuild(ctx, build); err != nil {
			t.Fatal(err)
		}
		path := func(key string) string { return filepath.Join(folder, key) }
		for _, err := range []error{
			repo.MovePointer(ctx, manifest.PointerName{Kind: manifest.Approved}, "", "one"), os.MkdirAll(path(repo.Dir()+"/trash"), 0o777),
			damage(path(repo.BlobKey(build.Shots[0].Image)), path(repo.BlobKey(must(repo.Files(ctx, build.Files))["a"])), path(manifest.BuildKey(repo.Dir(), "one"))),
		} {
			if err != nil {
				t.Fatal(err)
			}
		}
		report := must(verify.Store(ctx, cat, verify.Options{}))
		if want == "" && (len(report.Problems) > 0 || report.Blobs != 3) || want != "" && (len(report.Problems) != 1 || !strings.Contains(report.Problems[0].Error, want)) {
			t.Errorf("want %q, got %+v", want, report)
		}
	}
}
