package capture_test

import (
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"github.com/onionskin/onionskin/backend/catalog"
	"github.com/onionskin/onionskin/backend/manifest"
)

func TestAnEditShootsOnlyThePagesConcerned(t *testing.T) {
	t.Parallel()
	p := newProject(t, plainSite)
	first := p.shoot()
	p.shoot().wantShot()
	p.replace("css/partial.css", "#909091", "#cc2200")
	p.replace("img/logo.svg", "#b0b0b0", "#cc2200")
	second := p.shoot()
	second.wantShot("/card.html", "/frame.html", "/logo.html")
	p.write("absent.svg", square("#cc2200"))
	// No known bundler wrote the script that works out this file's name.
	p.replace("js/late.js", "#808080", "#cc2200")
	p.shoot().wantShot("/gap.html", "/lazy.html")
	p.replace("colour.json", "#404040", "#cc2200")
	p.replace("img/tile.svg", "#a0a0a0", "#cc2200")
	last := p.shoot()
	last.wantShot("/data.html", "/tile.html", "/tiles.html")
	last.wantPixelsOf(p.full())
	for name, origin := range map[string]build{"/index.html": first, "/logo.html": second} {
		if from := last.shot(name).From; from != origin.ID {
			t.Errorf("%s is from %s, want %s, where it was shot", name, from, origin.ID)
		}
	}
}

func TestAFileInTheMemoryCacheIsCreditedToEachPage(t *testing.T) {
	t.Parallel()
	fonts := filepath.Join(workloads, "node_modules/@fontsource/roboto/files")
	_, err := os.Stat(fonts)
	need(t, "a font", err)
	font := func(weight string) string {
		return string(must(os.ReadFile(filepath.Join(fonts, "roboto-latin-"+weight+"-normal.woff2"))))
	}
	const sheet = "<link rel=stylesheet href=all.css>"
	p := siteProject(t, map[string]string{
		"all.css":  "@import 'more.css'; @font-face { font-family: F; src: url(f.woff2) } p { font-family: F } div { height: 9px; background: url(tile.svg) }",
		"more.css": "html { background: #fff }", "f.woff2": font("400"), "tile.svg": square("#cc2200"),
		"a.html": sheet + "<p>a<div></div>", "b.html": sheet + "<p>b<div></div>", "c.html": sheet + "<p>c", "d.html": sheet + "<div></div>",
	})
	p.shoot()
	p.write("tile.svg", square("#0044cc"))
	p.shoot().wantShot("/a.html", "/b.html", "/d.html")
	p.write("f.woff2", font("900"))
	// The browser also reports a cached stylesheet's fonts for a page that has no text in them.
	b := p.shoot()
	for _, page := range []string{"/a.html", "/b.html", "/c.html"} {
		b.wantReason(page, "/f.woff2 changed")
	}
	p.write("more.css", "html { background: #eee }")
	p.shoot().wantAllShot("/more.css changed")
}

func TestAServiceWorkerCounts(t *testing.T) {
	t.Parallel()
	const page = `<div style="height: 9px"></div><script type=module>
		navigator.serviceWorker.register("worker.js");
		if (!navigator.serviceWorker.controller) await new Promise((done) => navigator.serviceWorker.oncontrollerchange = done);
		const box = document.querySelector("div");
		box.style.background = await (await fetch("colour")).text();
		box.id = "done";
	</script>`
	p := siteProject(t, map[string]string{
		"a.html": page, "b.html": page, "shade.js": `const shade = "22"`, "end.txt": "00",
		"worker.js": `importScripts("shade.js");
			onactivate = () => clients.claim();
			onfetch = (e) => e.request.url.endsWith("colour") && e.respondWith(fetch("end.txt").then(async (r) => new Response("#cc" + shade + await r.text())));`,
	})
	p.WaitFor = "#done"
	p.shoot().wantColour("/b.html", 5, 5, red)
	p.shoot().wantShot()
	for _, edit := range [][3]string{{"worker.js", "#cc", "#00"}, {"shade.js", "22", "44"}, {"end.txt", "00", "cc"}} {
		p.replace(edit[0], edit[1], edit[2])
		p.shoot().wantAllShot(edit[0] + " changed")
	}
}

func TestANameThatAPageShowsCounts(t *testing.T) {
	t.Parallel()
	p := siteProject(t, map[string]string{
		"asset.html": `<script>document.write("report-20240101.txt")</script>`, "report-20240101.txt": "same", "report-20250101.txt": "same",
		"code.html": "Load tool-0a1b2c3d.js", "tool-0a1b2c3d.js": "", "tool-1a1b2c3d.js": "",
		"map.html": "Open bundle-one.js.map",
	})
	p.shoot()
	p.replace("asset.html", "2024", "2025")
	p.replace("code.html", "0a1b", "1a1b")
	p.replace("map.html", "one", "two")
	p.shoot().wantAllShot("changed")
}

func TestAPageThatMovesIsShot(t *testing.T) {
	t.Parallel()
	p := siteProject(t, map[string]string{"a.html": "<script>document.write(location.pathname)</script>", "index.html": "", "app.js": ""})
	before := p.shoot()
	p.write("index.html", `<script src="/docs/app.js"></script>`)
	if p.shoot().hash("/a.html") == before.hash("/a.html") {
		t.Error("the page did not move under /docs")
	}
}

func TestWhatCannotBeVouchedForIsShot(t *testing.T) {
	t.Parallel()
	p := siteProject(t, map[string]string{"a.html": "a", "b.html": "b"})
	first := p.shoot()
	amended := func(amend func(*manifest.Build)) build {
		base := must(p.repo.Build(t.Context(), first.ID))
		base.Environment = maps.Clone(base.Environment)
		amend(base)
		p.bases = []*manifest.Build{base}
		return p.shoot()
	}
	amended(func(b *manifest.Build) { b.Environment["browser"] = "another" }).wantAllShot("the environment differs in browser")
	amended(func(b *manifest.Build) { b.Shots[0].Inputs = b.Shots[0].Image }).wantAllShot("cannot be read")
	b := amended(func(b *manifest.Build) { b.Shots[0].Status = manifest.Failed })
	b.wantShot(first.Shots[0].ID)
	b.wantReason(first.Shots[0].ID, "it failed last time")

	p.bases = []*manifest.Build{first.Build}
	p.check(os.Remove(filepath.Join(p.store, p.repo.BlobKey(first.shot("/b.html").Image))))
	b = p.shoot()
	b.wantShot("/b.html")
	b.wantReason("/b.html", "its image is missing")
	b.image("/b.html")

	p.Timeout, p.Workers = p.Timeout+1, 2
	p.shoot().wantShot()
	p.Mask = []string{"body"}
	p.shoot().wantAllShot("the options")
}

func TestOnlyAFrozenResourceIsInherited(t *testing.T) {
	t.Parallel()
	p := siteProject(t, map[string]string{"own.html": "own"})
	cdn := p.serve(func(w http.ResponseWriter, _ *http.Request) { serveAsset(w, "red.png") })
	p.write("user.html", prologue+"<img src="+cdn+"/a.png>")
	p.Offline, p.info.Branch, p.info.DefaultBranch = false, "feature", "main"
	p.shoot()
	b := p.shoot()
	b.wantShot("/user.html")
	b.wantReason("/user.html", "which is not frozen")
	p.info.Branch = "main"
	p.shoot().wantShot("/user.html")
	p.shoot().wantShot()
}

func TestABlockedResourceIsShotOnceFrozen(t *testing.T) {
	t.Parallel()
	p := siteProject(t, map[string]string{"own.html": "own"})
	url := p.serve(http.NotFound) + "/a.png"
	p.write("user.html", prologue+"<img src="+url+">")
	p.shoot()
	p.shoot().wantShot()
	must(p.repo.Freeze(t.Context(), url, catalog.Resource{ContentType: "image/png", Body: []byte(p.read("blue.png"))}))
	b := p.shoot()
	b.wantShot("/user.html")
	b.wantColour("/user.html", 5, 5, blue)
}
