package capture_test

import (
	"bytes"
	"fmt"
	"image/color"
	"image/gif"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/onionskin/onionskin/backend/config"
	"github.com/onionskin/onionskin/backend/manifest"
)

func twinSite(r *rig) string {
	files := map[string]string{}
	for _, file := range must(txtar.ParseFile("testdata/twins.txtar")).Files {
		files[file.Name] = string(file.Data)
	}
	r.Mask = []string{".volatile"}
	return r.site(files)
}

func TestPagesMatchTheirTwins(t *testing.T) {
	r := newRig(t)
	b := r.capture(twinSite(r))
	pairs := 0
	for _, shot := range b.Shots {
		if name, ok := strings.CutSuffix(shot.ID, ".twin.html"); ok {
			b.wantSame(name+".html", shot.ID)
			pairs++
		}
	}
	if pairs < 25 {
		t.Fatalf("only %d pairs were compared", pairs)
	}
	b.wantSize("/hero.html", 1280, 2720)
	b.wantNote("/dialogs.html", "dismissed alert: Hello")
	b.wantNote("/toast.html", "dismisses itself")
	b.wantNote("/redirect.html", "ended up at /loader.html")
	if masks := b.shot("/nested.html").Masks; len(masks) != 2 {
		t.Errorf("masks = %v, want one in the shadow root and one in the frame", masks)
	}
}

func TestTenCapturesOfAMovingPageMatch(t *testing.T) {
	r := newRig(t)
	files := map[string]string{}
	for i := range 10 {
		files[fmt.Sprint(i, ".html")] = `<img src=moving.gif><img src=moving.svg><video autoplay muted loop controls src=moving.webm></video><video controls width=320 src=moving.webm></video>
			<svg><rect width=9 height=9><animate attributeName=x to=90 dur=.7s repeatCount=indefinite /></rect></svg>
			<progress></progress><input autofocus><canvas id=c></canvas><p id=out></p>
			<script>
				setInterval(() => (out.textContent = Date.now() + crypto.randomUUID()), 70);
				requestAnimationFrame(function draw(now) {
					c.getContext("2d").fillRect(Math.random() * 300, now % 150, 5, 5);
					requestAnimationFrame(draw);
				});
			</script>`
	}
	b := r.capture(r.site(files))
	for name := range files {
		b.wantSame("/"+name, "/0.html")
	}
}

func TestEveryBandOfATallPageIsRight(t *testing.T) {
	band := func(i int) color.RGBA { return color.RGBA{uint8(i), uint8(i / 2), uint8(255 - i), 0xff} }
	var page strings.Builder
	for i := range 400 {
		fmt.Fprintf(&page, `<div style="height: 100px; background: rgb(%d %d %d)"></div>`, band(i).R, band(i).G, band(i).B)
	}
	for _, scale := range []int{1, 2} {
		r := newRig(t)
		r.Scale, r.Viewports = float64(scale), []config.Viewport{{Width: 800, Height: 600}}
		b := r.capture(r.site(map[string]string{"index.html": page.String()}))
		b.wantSize("/index.html", 800*scale, 40_000*scale)
		shot := b.image("/index.html")
		for y := range 40_000 * scale {
			for _, x := range []int{0, 800*scale - 1} {
				if got := color.RGBAModel.Convert(shot.At(x, y)); got != band(y/scale/100) {
					t.Fatalf("at scale %d, %d,%d is %v, want %v", scale, x, y, got, band(y/scale/100))
				}
			}
		}
	}
}

func TestScreenSettingsReachThePage(t *testing.T) {
	r := newRig(t)
	r.Viewports = []config.Viewport{{Width: 375, Height: 667}, {Width: 768, Height: 600}}
	r.ColorScheme, r.Locale, r.TimeZone, r.Date = "dark", "de-DE", "Asia/Tokyo", "2030-06-01T00:00:00Z"
	b := r.capture(r.site(map[string]string{
		"index.html": `<meta name=viewport content="width=device-width"><script>
			throw new Error([innerWidth, "ontouchstart" in window, matchMedia("(pointer: coarse)").matches,
				matchMedia("(prefers-color-scheme: dark)").matches, navigator.language, new Date().toLocaleString(),
				navigator.userAgentData.platform !== ""].join(" "))</script>`,
		"drawer.html": `<meta name=viewport content="width=device-width"><body style="overflow-x: hidden"><p style="position: absolute; left: 100%; width: 300px">Menu`,
		"wide.html":   `<div style="height: 40px; background: #c20"></div>`,
	}))
	b.wantNote("/index.html@375x667", "375 true true true de-DE 1.6.2030, 09:00:00 true")
	b.wantNote("/index.html@768x600", "768 false false true")
	b.wantSize("/index.html@375x667", 375, 667)
	b.wantSize("/drawer.html@375x667", 375, 667)
	// A phone shows a page without a viewport tag zoomed out.
	b.wantColour("/wide.html@375x667", b.shot("/wide.html@375x667").Width-2, 2, red)
	for _, component := range []string{"browser", "browserKind", "platform", "scale", "fonts", "flags", "method"} {
		if b.Environment[component] == "" {
			t.Errorf("the environment lacks %s: %v", component, b.Environment)
		}
	}
	if b.Environment["timeZone"] != "Asia/Tokyo" {
		t.Errorf("environment = %v", b.Environment)
	}
}

func TestSteps(t *testing.T) {
	r := newRig(t)
	r.Workers = 1
	const form = `<style>* { outline: 0 } #far:hover { background: #c20 } #far { height: 40px } a:hover { color: red }</style>
		<input id=field><button id=send onclick="setTimeout(() => out.textContent = field.value, 900)">Send</button><p id=out></p>
		<div style="height: 3000px"></div><div id=far onmouseenter="this.textContent = 'in'" onmouseleave="this.textContent = 'out'"></div>`
	r.Site.Pages = []config.Page{
		{Match: "/form.html", Treatment: config.Treatment{Steps: []config.Step{{Type: "#field", Text: "héllo"}, {Click: "#send"}, {Hover: "#far"}}}},
		{Match: "link.html", Treatment: config.Treatment{Steps: []config.Step{{Click: "a"}}}},
		{Match: "late.html", Treatment: config.Treatment{WaitFor: "#ready"}},
		{Match: "never.html", Treatment: config.Treatment{Steps: []config.Step{{Click: "[["}}}},
	}
	b := r.capture(r.site(map[string]string{
		"form.html":      form,
		"form.twin.html": form + `<script>out.textContent = field.value = "héllo"; far.textContent = "in"; far.style.background = "#c20"</script>`,
		"link.html":      `<a href=plain.html>Go</a>`,
		"plain.html":     `<p id=ready>Ready</p>`,
		"late.html":      `<script>setTimeout(() => (document.body.innerHTML = "<p id=ready>Ready</p>"), 8000)</script>`,
		"never.html":     ``,
	}))
	b.wantSame("/form.html", "/form.twin.html")
	b.wantSame("/link.html", "/plain.html")
	b.wantSame("/late.html", "/plain.html")
	b.wantStatus("/never.html", manifest.Failed, `step 1: "[[" is not a valid CSS selector`)
}

func TestLeftOutPagesAreListedAsSkipped(t *testing.T) {
	r := newRig(t)
	r.Exclude, r.Site.Sample = []string{"/drafts/**"}, []string{"/blog/*"}
	site := r.site(map[string]string{
		"index.html": "<html lang=en>", "de/index.html": "<html lang=de>", "js/index.html": "<html lang=en>",
		"blog/a.html": "a", "blog/b.html": "b", "drafts/x/y.html": "y",
	})
	b := r.capture(site)
	b.wantStatus("/blog/b.html", manifest.Skipped, "sample")
	b.wantStatus("/drafts/x/y.html", manifest.Skipped, "excluded")
	b.wantStatus("/de/index.html", manifest.Skipped, "translation")
	if b.Counts.Captured != 3 || b.Filtered {
		t.Errorf("counts = %+v, filtered = %v; want three captured, and a build that stands for its commit", b.Counts, b.Filtered)
	}

	r.Only, r.Site.AllLocales = []string{"de/*"}, true
	b = r.capture(site)
	b.wantStatus("/de/index.html", manifest.Captured, "")
	if b.Counts.Skipped != 5 || !b.Filtered {
		t.Errorf("counts = %+v, filtered = %v", b.Counts, b.Filtered)
	}
}

func TestPagesWithAwkwardNamesStayDistinct(t *testing.T) {
	r := newRig(t)
	files := map[string]string{}
	for _, name := range []string{"a/b", "a_b", "a b", "50% #1+?", "日本語", `"<b>'|:`, strings.Repeat("long/", 60) + "x", "a@1280x720"} {
		files[name+".html"] = fmt.Sprintf("%x", name)
	}
	probe := r.site(map[string]string{"a": ""})
	if _, err := os.Stat(filepath.Join(probe, "A")); err != nil {
		files["A_B.html"] = "upper"
	}
	b := r.capture(r.site(files))
	hashes := map[string]bool{}
	for name := range files {
		hashes[b.hash("/"+name)] = true
	}
	if len(hashes) != len(files) {
		t.Errorf("%d pages gave %d images", len(files), len(hashes))
	}
}

func TestAFolderBuiltForASubPathIsServedThere(t *testing.T) {
	r := newRig(t)
	b := r.capture(r.site(map[string]string{
		"index.html": `<link rel=stylesheet href=/team/app/css/main.css><img src=/team/app/missing/red.png>`, "css/main.css": "html { background: #c20 }",
	}))
	b.wantColour("/index.html", 500, 500, red)
	b.wantNote("/index.html", "HTTP 404: /team/app/missing/red.png")
}

func TestALostWebGLContextIsNoted(t *testing.T) {
	r := newRig(t)
	b := r.capture(r.site(map[string]string{
		"index.html": `<canvas id=scene></canvas><script>scene.getContext("webgl").getExtension("WEBGL_lose_context").loseContext()</script>`,
	}))
	b.wantNote("/index.html", "canvas#scene lost its WebGL context")
}

func TestMotionIsRecordedWithItsTiming(t *testing.T) {
	r := newRig(t)
	r.Motion, r.Viewports = true, []config.Viewport{{Width: 800, Height: 100}}
	b := r.capture(r.site(map[string]string{
		"slide.html": `<style>@keyframes go { to { margin-left: 500px } }</style><div style="width: 20px; height: 20px; background: #c20; animation: go 1s linear forwards"></div>`,
		"loop.html":  `<canvas id=scene></canvas><script>requestAnimationFrame(function draw(t) { scene.getContext("2d").fillRect(t / 30, 0, 2, 9); requestAnimationFrame(draw) })</script>`,
		"still.html": `Still`,
	}))
	b.wantColour("/slide.html", 510, 10, red)
	film := must(gif.DecodeAll(bytes.NewReader(b.blob(b.shot("/slide.html").Motion))))
	if want := append(slices.Repeat([]int{10}, 10), 100); !slices.Equal(film.Delay, want) {
		t.Fatalf("delays = %v, want %v", film.Delay, want)
	}
	if got := color.RGBAModel.Convert(film.Image[5].At(260, 10)); got != red {
		t.Errorf("half-way through, the box is not half-way along: %v", got)
	}
	b.wantNote("/loop.html", "never settled: canvas#scene")
	if shot := b.shot("/still.html"); shot.Motion != "" || len(b.shot("/slide.html").Notes) > 0 {
		t.Errorf("a still page has a recording, or a settled one has notes")
	}
}

func TestAFolderOfImagesBecomesABuild(t *testing.T) {
	r := newRig(t)
	r.Browser = "no browser is needed"
	b := r.capture(r.site(map[string]string{"suite/Pointer.PNG": "version https://git-lfs.github.com/spec/v1\n"}))
	b.wantColour("red.png", 0, 0, red)
	b.wantStatus("suite/Pointer.PNG", manifest.Failed, "suite/Pointer.PNG: ")
	b.wantStatus("suite/Pointer.PNG", manifest.Failed, "Git LFS")
	if b.Source != "images" || b.Counts.Captured != 2 || b.shot("red.png").Key != "red.png" {
		t.Errorf("build = %+v", b.Build)
	}
}
