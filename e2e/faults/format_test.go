//go:build linux

package faults

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"image"
	"image/draw"
	"image/png"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/onionskin/onionskin/backend/manifest"
	"github.com/onionskin/onionskin/backend/verify"
)

// format1 was written by the first version. Users have stores like it, so when a test of it fails,
// the program is what to mend. A new format gets a store of its own beside it.
const format1 = root + "/testdata/stores/format-1"

func sum(name string) string { return fmt.Sprintf("%x", sha256.Sum256(must(os.ReadFile(name)))) }

func TestTheFormat1StoreIsUntouched(t *testing.T) {
	all := sha256.New()
	for _, name := range slices.Sorted(slices.Values(files(format1))) {
		fmt.Fprintf(all, "%s  %s\n", sum(filepath.Join(format1, name)), name)
	}
	if fmt.Sprintf("%x", all.Sum(nil)) != "2627068f5cc1179a35e745a9fbfb00c83b071b5ce01f2ea6fcc2fad2d0c937a7" {
		t.Error("testdata/stores/format-1 was changed: restore it with git")
	}
}

// holds checks pairs of a gjson path and the JSON that is there.
func (u user) holds(document gjson.Result, pairs ...string) {
	u.Helper()
	for pair := range slices.Chunk(pairs, 2) {
		if got := document.Get(pair[0]).Raw; got != pair[1] {
			u.Errorf("%s is %s, want %s", pair[0], got, pair[1])
		}
	}
}

// square is what the store's imported PNGs show, in another encoding.
func square(side int) []byte {
	m := image.NewRGBA(image.Rect(0, 0, 24, 16))
	draw.Draw(m, m.Rect, image.White, image.Point{}, draw.Src)
	draw.Draw(m, image.Rect(2, 2, 2+side, 2+side), image.Black, image.Point{}, draw.Src)
	var file bytes.Buffer
	check(png.Encode(&file, m))
	return file.Bytes()
}

func TestTheFormat1StoreOpensWhole(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	check(os.CopyFS(folder, os.DirFS(format1)))
	w := world{user: newUser(t).with("ONIONSKIN_REPO=acme/web")}.at(inFolder(folder))
	prints := func(code int, line string, pairs ...string) {
		t.Helper()
		w.holds(w.exits(code, line+" --json").Result, pairs...)
	}
	readsWhole := func() {
		t.Helper()
		prints(1, "onionskin compare main roomy",
			"base", `"20270102-182855887-5xexeih6"`, "head", `"20270102-182904060-wm3ptccv"`,
			"shots.#.[key,status,verdict,changedPixels]",
			`[["/button.html@1100x80","changed","accepted",1360],["/long.html@1100x80","changed","rejected",22000],["/spinner.html@1100x80","unchanged","",0]]`,
			"shots.0.causes.#.[element,property,from,to]", `[["div.button","padding","4px","10px"]]`,
			"shots.1.causes.#.[element,property,from,to]", `[["div.footer","background-color","rgb(0, 128, 0)","rgb(255, 0, 0)"]]`)
		prints(0, "onionskin compare v1 v2 --project native", "shots.#.[key,verdict,changedPixels]", `[["card.png","accepted",48],["icons/menu.png","",0]]`)
		w.exits(0, "onionskin doctor --verify")
	}

	prints(0, "onionskin builds",
		"builds.#.project", `["native","native","native","native","banner","banner"]`, "builds.#.label", `["v2","v1"]`,
		"builds.#.counts.captured", `[0,2,0,2,1,1,2,3]`, "builds.6.[branch,subject,run.pull]", `["roomy","Pad the button",7]`, "unreadable", "")
	readsWhole()
	if report := must(verify.Store(t.Context(), w.catalog(), verify.Options{})); report.Builds != 8 || report.Blobs != 32 {
		t.Errorf("verified %+v", report)
	}

	w.exits(0, "onionskin export roomy out")
	for name, want := range map[string]string{
		"button.html@1100x80.png":  "8e447fd555d8352ae7de553626d316d4985eb6106ea5dfff15ea5e7faa046f18",
		"long.html@1100x80.png":    "55995c47a27f9f529e854f96f9fd794a946be05e2da513cb41a3c9b800b75a96",
		"spinner.html@1100x80.png": "84add8a66687235629d996fd8d359c30276ba2f5586f208663d8a6911b953382",
	} {
		if sum(w.checkout+"/out/"+name) != want {
			t.Errorf("the export of %s differs", name)
		}
	}
	for line, wants := range map[string][]string{
		"onionskin history": {"1 run", "/banner.html@1100x80"},
		"onionskin history card.png --project native --branch main": {"20270102-182911474-wvdcuofv", "20270102-182911224-qr7uuh4c", "48 pixels in 8x8 at 2,2"},
	} {
		if o := w.exits(0, line); slices.ContainsFunc(wants, func(want string) bool { return !o.mentions(want) }) {
			t.Errorf("%s lacks one of %q:\n%s", line, wants, o.log)
		}
	}

	// Only a capture in a browser reads these.
	repo := w.catalog().Repo("acme/web")
	if logo := must(repo.Frozen(t.Context(), "http://cdn.example.test/logo.png")); logo.ContentType != "image/png" || len(logo.Body) != 81 {
		t.Errorf("the frozen resource is %+v", logo)
	}
	latest := must(repo.Pointer(t.Context(), manifest.PointerName{Kind: manifest.Latest, Branch: "main"}))
	check(repo.RestoreFiles(t.Context(), must(repo.Build(t.Context(), latest.Build)).Files, w.temp))
	if kept := files(w.temp); !slices.Equal(kept, []string{".onionskin-settings.json", "button.html", "long.html", "spinner.html"}) {
		t.Errorf("the kept files are %v", kept)
	}

	check(os.Remove(folder + "/acme--web/index.json"))
	prints(0, "indexer", "[repos,builds,results,approvals,unreadable]", "[1,8,1,3,[]]")
	w.holds(gjson.ParseBytes(must(os.ReadFile(folder+"/acme--web/index.json"))),
		"results.0.[pull.number,gate.required,gate.repository,owners]", `[7,true,"https://git.example.test/acme/web",["@acme/design","@acme/web"]]`)

	// With the widest limit, gc must know what names each object: it trashes none, and empties the trash back.
	w.age()
	prints(0, "onionskin gc --keep-days 36500", "repos.0.[kept,restored,trashed,purged].#.[builds,results,blobs]", "[[8,1,36],[1,0,1],[0,0,0],[0,0,0]]")
	prints(1, "onionskin compare v2 20200101-000000000-x5aqhofz --project native", "shots.0.[key,changedPixels]", `["card.png",57]`)
	readsWhole()

	write(w.checkout+"/shots/onionskin.environment.json", []byte(`{"environment": {"browser": "Firefox 1"}}`))
	write(w.checkout+"/shots/icons/menu.png", square(6))
	const checking = "onionskin check shots --project native --branch main"
	write(w.checkout+"/shots/card.png", square(8))
	prints(0, checking, "[base,unchanged]", `["20270102-182911602-6nwu6mgj",2]`)
	write(w.checkout+"/shots/card.png", square(9))
	prints(1, checking, "shots.0.[key,changedPixels]", `["card.png",17]`)
	w.exits(0, "onionskin approve --project native --branch main")
	w.exits(0, checking)
}
