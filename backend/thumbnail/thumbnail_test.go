package thumbnail

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"runtime"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/onionskin/onionskin/backend/catalog"
	"github.com/onionskin/onionskin/backend/compare"
	"github.com/onionskin/onionskin/backend/manifest"
	"github.com/onionskin/onionskin/backend/pixel"
	"github.com/onionskin/onionskin/backend/review"
	"github.com/onionskin/onionskin/backend/store"
	"github.com/onionskin/onionskin/backend/store/storetest"
)

const public = "https://cdn.example.com/shots"

var red, blue = color.RGBA{255, 0, 0, 255}, color.RGBA{0, 0, 255, 255}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// page is white with one box.
func page(width, height int, box image.Rectangle, c color.Color) []byte {
	m := image.NewRGBA(image.Rect(0, 0, width, height))
	draw.Draw(m, m.Rect, image.White, image.Point{}, draw.Src)
	draw.Draw(m, box, image.NewUniform(c), image.Point{}, draw.Src)
	var out bytes.Buffer
	must(0, (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&out, m))
	return out.Bytes()
}

// compared keeps the base in another repo than the head.
func compared(t *testing.T, base, head map[string][]byte) (*catalog.Catalog, *compare.Comparison) {
	cat := must(catalog.Open(t.Context(), catalog.Location{URL: t.TempDir()}))
	build := func(repo string, files map[string][]byte) *manifest.Build {
		b := &manifest.Build{Rules: pixel.DefaultRules()}
		for key, file := range files {
			p := must(pixel.Fingerprint(file))
			b.Shots = append(b.Shots, manifest.Shot{Key: key, ID: key, Status: manifest.Captured, Width: p.Width, Height: p.Height,
				PixelHash: p.Hash, Image: must(cat.Repo(repo).PutBlob(t.Context(), file, ".png"))})
		}
		must(0, cat.Repo(repo).PutBuild(t.Context(), b))
		return b
	}
	return cat, must(review.Builds(t.Context(), cat, build("acme/old", base), build("acme/web", head)))
}

func TestPublish(t *testing.T) {
	box := image.Rect(900, 1500, 940, 1520)
	cat, c := compared(t,
		map[string][]byte{"changed": page(1280, 2000, box, red), "removed": page(1280, 720, image.Rect(10, 10, 1270, 710), red), "same": page(9, 9, box, red)},
		map[string][]byte{"changed": page(1280, 2000, box, blue), "added": page(1280, 720, image.Rect(600, 300, 680, 340), blue), "same": page(9, 9, box, red)})
	got := must(Publish(t.Context(), cat, c, "result-1", public+"/"))
	if len(got) != 3 || got["added"].Before != "" || got["removed"].After != "" || got["changed"].Width != maxWidth {
		t.Fatalf("got %+v", got)
	}
	for _, want := range []struct {
		url    string
		size   image.Point
		centre color.RGBA
	}{
		{got["changed"].Before, image.Pt(360, 120), red}, {got["changed"].After, image.Pt(360, 120), blue},
		{got["added"].After, image.Pt(360, 120), blue}, {got["removed"].Before, image.Pt(640, 360), red},
	} {
		key := strings.TrimPrefix(want.url, public+"/")
		if dir, result, ok := manifest.SplitThumbnailKey(key); !ok || dir != "acme--web" || result != "result-1" {
			t.Fatalf("the address is %s", want.url)
		}
		data, _, err := store.Read(t.Context(), cat.Store(), key, 1<<20)
		m := must(png.Decode(bytes.NewReader(must(data, err))))
		if centre := color.RGBAModel.Convert(m.At(want.size.X/2, want.size.Y/2)); m.Bounds().Size() != want.size || centre != want.centre {
			t.Errorf("got %v with %v at its centre, want %+v", m.Bounds(), centre, want)
		}
	}
	if again := must(Publish(t.Context(), cat, c, "result-1", public)); again["added"] == got["added"] {
		t.Error("a name can be guessed from the shot")
	}
}

func TestPublishGoesOnPastAMissingImage(t *testing.T) {
	head := map[string][]byte{}
	for i := range perStatus + 5 {
		head[fmt.Sprintf("shot-%02d", i)] = page(20+i, 20, image.Rect(5, 5, 9, 9), red)
	}
	cat, c := compared(t, nil, head)
	if got, err := Publish(t.Context(), cat, c, "r", ""); len(got) > 0 || err != nil || storetest.Keys(t, cat.Store(), manifest.ThumbnailsFolder) != nil {
		t.Fatalf("without a public address: %v, %v", got, err)
	}
	if _, err := Publish(t.Context(), cat, c, "../r", public); err == nil {
		t.Error("a path was taken for a result's id")
	}
	c.Shots[0].Verdict = manifest.Accepted
	must(0, cat.Store().Delete(t.Context(), cat.Repo("acme/web").BlobKey(c.Shots[1].Head.Image)))
	got, err := Publish(t.Context(), cat, c, "r", public)
	if err == nil || !strings.Contains(err.Error(), "shot-01") || !strings.Contains(err.Error(), "missing") {
		t.Errorf("the error is %v", err)
	}
	if len(got) != perStatus-1 || got["shot-00"] != (URLs{}) {
		t.Errorf("got %d thumbnails, and for the accepted shot %v", len(got), got["shot-00"])
	}
}

func TestATallShotIsNeverHeldWhole(t *testing.T) {
	const width, height = 800, 12_000
	m := image.NewRGBA(image.Rect(0, 0, width, height))
	for y := range height {
		m.SetRGBA(y%width, y, red)
	}
	var file bytes.Buffer
	must(0, (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&file, m))
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	must(shrink(file.Bytes(), must(aroundContent(file.Bytes(), width, height))))
	must(shrink(file.Bytes(), aroundChange([]pixel.Box{{Y: height - 10, Width: width, Height: 10}}, width, height)))
	runtime.ReadMemStats(&after)
	if used := after.TotalAlloc - before.TotalAlloc; used > uint64(len(m.Pix)/8) {
		t.Errorf("took %d bytes for an image of %d", used, len(m.Pix))
	}
}

func TestTheCropShowsAChangeWithinTheImage(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		width, height := rapid.IntRange(1, 4000).Draw(t, "width"), rapid.IntRange(1, 100_000).Draw(t, "height")
		var regions []pixel.Box
		for y := 0; y < height && len(regions) < 5; {
			box := pixel.Box{X: rapid.IntRange(0, width-1).Draw(t, "x"), Y: rapid.IntRange(y, height-1).Draw(t, "y")}
			box.Width, box.Height = rapid.IntRange(1, width-box.X).Draw(t, "across"), rapid.IntRange(1, height-box.Y).Draw(t, "down")
			regions, y = append(regions, box), box.Y+box.Height
		}
		area := aroundChange(regions, width, height)
		largest := slices.MaxFunc(regions, func(a, b pixel.Box) int { return a.Width*a.Height - b.Width*b.Height })
		crop := image.Rect(area.X, area.Y, area.X+area.Width, area.Y+area.Height)
		if !crop.In(image.Rect(0, 0, width, height)) || !image.Pt(largest.X, largest.Y).In(crop) || area.Height > max(width, maxHeight)+2*margin {
			t.Fatalf("the crop is %v", crop)
		}
	})
}

func TestAShotLittleTallerThanItsCropIsShownWhole(t *testing.T) {
	if area := aroundChange([]pixel.Box{{X: 30, Y: 82, Width: 90, Height: 32}}, 282, 145); area != (pixel.Box{Width: 282, Height: 145}) {
		t.Errorf("the crop is %+v", area)
	}
}

func TestShrinkKeepsEdgesAndTransparency(t *testing.T) {
	// The last block is one column wide, and the area ends below the image, as for a shot that grew.
	m := must(shrink(page(1001, 10, image.Rect(1000, 0, 1001, 10), blue), pixel.Box{Width: 1001, Height: 13}))
	if m.Rect.Size() != image.Pt(501, 7) || m.RGBAAt(500, 4) != blue || m.RGBAAt(0, 6) != (color.RGBA{}) {
		t.Errorf("got %v, %v at the edge and %v below", m.Rect, m.RGBAAt(500, 4), m.RGBAAt(0, 6))
	}
}
