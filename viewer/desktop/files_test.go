package desktop

import (
	"bytes"
	"image"
	"image/png"
	"net/url"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/onionskin/onionskin/backend/manifest"
	"github.com/onionskin/onionskin/viewer/desktop/private"
)

func writePNG(t *testing.T, path string, width int) string {
	t.Helper()
	var data bytes.Buffer
	err := png.Encode(&data, image.NewGray(image.Rect(0, 0, width, 4)))
	if err == nil {
		err = private.WriteFile(path, data.Bytes())
	}
	if err != nil {
		t.Fatal(err)
	}
	return path
}

// shown fetches the builds that an opening names, as the page does.
func shown(t *testing.T, app *App, opening Opening) (base, head *manifest.Build) {
	t.Helper()
	query, _ := url.ParseQuery(opening.Query)
	fetch := func(id string) *manifest.Build {
		build, err := manifest.DecodeBuild(get(app, "/"+manifest.BuildKey(query.Get("r"), id)).Body.Bytes())
		if err != nil {
			t.Fatal(err)
		}
		return build
	}
	return fetch(query.Get("a")), fetch(query.Get("b"))
}

func TestTwoDroppedImagesPairUpWithTheOlderAsBase(t *testing.T) {
	app, folder := testApp(t), t.TempDir()
	newer, older := writePNG(t, filepath.Join(folder, "new.png"), 5), writePNG(t, filepath.Join(folder, "old.png"), 4)
	if err := os.Chtimes(older, time.Time{}, time.Unix(1, 0)); err != nil {
		t.Fatal(err)
	}
	opening, err := app.Drop([]string{newer, older})
	if err != nil {
		t.Fatal(err)
	}
	base, head := shown(t, app, opening)
	if a, b := base.Shots[0], head.Shots[0]; opening.Name != "old.png → new.png" || a.Key != b.Key || a.Width != 4 || b.Width != 5 {
		t.Errorf("%s compares %+v with %+v", opening.Name, a, b)
	}

	scratch := app.open.Load().scratch.Path
	if _, err := app.OpenPlace(library(t, app).Recents[0]); err != nil || isFolder(scratch) {
		t.Errorf("reopening failed, or left the first copies behind: %v", err)
	}
}

func TestFoldersAreImportedWithoutABrowser(t *testing.T) {
	app, folder := testApp(t), t.TempDir()
	t.Setenv("ONIONSKIN_BROWSER", filepath.Join(folder, "no-browser"))
	before, after := filepath.Join(folder, "before", "shots"), filepath.Join(folder, "after", "shots")
	lone := writePNG(t, filepath.Join(before, "a.png"), 4)
	writePNG(t, filepath.Join(after, "a.png"), 4)
	writePNG(t, filepath.Join(after, "deep", "b.png"), 4)
	page := writePNG(t, filepath.Join(after, "index.html"), 1)

	opening, err := app.compare(before, after)
	if err != nil {
		t.Fatal(err)
	}
	if base, head := shown(t, app, opening); base.Label != "before/shots" || len(base.Shots) != 1 || len(head.Shots) != 2 {
		t.Errorf("compared %+v with %+v", base, head)
	}
	for text, paths := range map[string][]string{
		"cannot be compared with a folder": {lone, after},
		"is not a PNG file":                {lone, page},
		"nothing of the kind images":       {before, t.TempDir()},
		"drop two PNGs":                    {lone},
	} {
		_, err := app.Drop(paths)
		wantError(t, err, text)
	}
	if app.Opening().Name != opening.Name {
		t.Error("a mistake closed the comparison")
	}
}
