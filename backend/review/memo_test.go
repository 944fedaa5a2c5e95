package review_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"image"
	"image/png"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/onionskin/onionskin/backend/catalog"
	"github.com/onionskin/onionskin/backend/manifest"
	"github.com/onionskin/onionskin/backend/pixel"
	"github.com/onionskin/onionskin/backend/review"
	"github.com/onionskin/onionskin/backend/store/storetest"
)

func TestAMemoReadsOnlyWhatItHasNotJudged(t *testing.T) {
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	var reads atomic.Int32
	var down atomic.Bool
	folder, err := catalog.Open(t.Context(), catalog.Location{URL: t.TempDir()})
	must(err)
	cat, err := catalog.New(t.Context(), storetest.Spy{Store: folder.Store(), Before: func(method, key string) error {
		if method == "Get" && strings.HasSuffix(key, ".png") {
			if reads.Add(1); down.Load() {
				return errors.New("the store is down")
			}
		}
		return nil
	}})
	must(err)
	build := func(shade byte) *manifest.Build {
		var file bytes.Buffer
		must(png.Encode(&file, &image.Gray{Pix: bytes.Repeat([]byte{shade}, 64), Stride: 8, Rect: image.Rect(0, 0, 8, 8)}))
		blob, err := cat.Repo("web").PutBlob(t.Context(), file.Bytes(), ".png")
		must(err)
		shot := manifest.Shot{Key: "a", ID: "a", Status: manifest.Captured, Width: 8, Height: 8, Image: blob, PixelHash: string(blob)}
		return &manifest.Build{BuildInfo: manifest.BuildInfo{Repo: "web"}, Rules: pixel.DefaultRules(), Shots: []manifest.Shot{shot}}
	}
	base, head, lenient := build(0), build(100), build(100)
	lenient.Rules.Threshold = 0.9

	var memo review.Memo
	for _, step := range []struct {
		name  string
		head  *manifest.Build
		down  bool
		reads int32
	}{{"unreadable", head, true, 2}, {"readable", head, false, 2}, {"again", head, false, 0}, {"other rules", lenient, false, 2}, {"another image", build(200), false, 2}} {
		down.Store(step.down)
		plain, err := review.Builds(t.Context(), cat, base, step.head)
		must(err)
		reads.Store(0)
		remembered, err := memo.Builds(t.Context(), cat, base, step.head)
		must(err)
		want, _ := json.Marshal(plain)
		if got, _ := json.Marshal(remembered); !bytes.Equal(got, want) || reads.Load() != step.reads {
			t.Errorf("%s: %d reads gave %s, want %d and %s", step.name, reads.Load(), got, step.reads, want)
		}
	}
}
