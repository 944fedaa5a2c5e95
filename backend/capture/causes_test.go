package capture_test

import (
	"bytes"
	"compress/flate"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/onionskin/onionskin/backend/catalog"
	"github.com/onionskin/onionskin/backend/compare"
	"github.com/onionskin/onionskin/backend/review"
)

// sides spells out a page in which {{a|b}} is a in the base and b in the head.
func sides(page string) (base, head string) {
	before, rest, found := strings.Cut(page, "{{")
	if !found {
		return page, page
	}
	choice, after, _ := strings.Cut(rest, "}}")
	a, b, _ := strings.Cut(choice, "|")
	base, head = sides(after)
	return before + a + base, before + b + head
}

func (r *rig) explain(pages map[string]string) (*compare.Comparison, map[string]*compare.Pair) {
	r.Viewports[0].Width, r.Viewports[0].Height = 800, 400
	files := [2]map[string]string{{}, {}}
	for name, page := range pages {
		files[0][name], files[1][name] = sides(page)
	}
	base, head := r.capture(r.site(files[0])), r.capture(r.site(files[1]))
	c := must(review.Builds(r.Context(), must(catalog.Open(r.Context(), catalog.Location{URL: r.store})), base.Build, head.Build))
	pairs := map[string]*compare.Pair{}
	for _, pair := range c.Shots {
		pairs[strings.TrimPrefix(pair.ID, "/")] = pair
	}
	return c, pairs
}

const (
	card  = `<style>.card { width: 300px; margin: 20px; padding: 8px; border: 1px solid #888; border-radius: 6px; background: #eef }</style>`
	chart = `<canvas width=80 height=40></canvas><script>document.querySelector("canvas").getContext("2d").fillRect(0, 0, %s, 40)</script>`
)

func TestAChangeIsTracedToItsOrigin(t *testing.T) {
	cases := [][2]string{
		{card + `<div class="card css-{{1q2w3e|9z8y7x}}" style="padding: {{8|14}}px"><p>One</p></div><p>Below`, "div.card: padding 8px → 14px"},
		{card + `<div class=card style="padding-left: {{8|20}}px">One</div>`, "div.card: padding-left 8px → 20px"},
		{card + `<div class=card style="border-radius: {{6|12}}px">One</div>`, "div.card: border-radius 6px → 12px"},
		{`<main style="color: {{#111|#c00}}"><h1>Title</h1><p style="border: 1px solid">Some <b>bold</b> text</main>`, "main: color #111111 → #cc0000"},
		{`<main style="font-size: {{16|20}}px; line-height: 1.5"><h1>Title</h1><p>Text</main><footer>End</footer>`, "main: font-size 16px → 20px"},
		{`<div style="display: flex; gap: {{4|12}}px"><button>A</button><button>B</button></div>`, "div: gap 4px → 12px"},
		{`<nav style="display: {{block|flex}}"><a>One</a> <p>Two</p></nav>`, "nav: display block → flex"},
		{card + `<div class=card style="margin: 0 auto; width: {{200|240}}px"><div style="width: 50%; background: teal">One</div></div>`, "div.card: width 200px → 240px"},
		{`<button>{{Save|Save all}}</button><button>Cancel</button>`, "button: text “Save” → “Save all”"},
		{`<ul><li>One{{|<li>Extra}}<li>Two<li>Three</ul>`, "li: added “Extra”"},
		{`<ol><li>One{{<li class=Row_row__a1B2c>Two|}}<li>Three</ol>`, "li.Row_row: removed “Two”"},
		{`{{<p>One</p><p>Two</p>|<p>Two</p><p>One</p>}}`, "p: moved “"},
		{`<{{h2|h2 hidden}}>Title</h2><p>Text`, "h2: removed “Title”"},
		{`<img class=logo src=logo.svg>`, "img.logo: image logo.svg#"},
		{`<div id=hero style="height: 60px; background: url(logo.svg?token=secret)"></div>`, "div#hero: background-image url(logo.svg#"},
		{`<svg width=40 height=40><path d="M0 0H{{20|40}}V40Z"/></svg>`, "svg: image drawing#"},
		{`<a style="color: {{blue|red}}"><svg width=40 height=40 fill=currentColor><path d="M0 0H40V40Z"/></svg></a>`, "a: color #0000ff → #ff0000"},
		{`<style>h1::before { content: "★"; color: {{gold|teal}} }</style><h1>Title</h1>`, "h1::before: color #ffd700 → #008080"},
		{`<x-tag id=open><template shadowrootmode=open><b style="background: {{pink|lime}}"><slot></slot></b></template>New</x-tag>`, "x-tag#open b: background-color #ffc0cb → #00ff00"},
		{`<x-tag><template shadowrootmode=open><b><slot></slot></b></template>{{New|Old}}</x-tag>`, "x-tag: text “New” → “Old”"},
		{`<p>Above</p><iframe srcdoc="<h3 style='letter-spacing: {{0|2}}px'>Inside</h3>"></iframe>`, "h3: letter-spacing normal → 2px"},
		{`<label><input type=checkbox {{|checked}}> Agree</label>`, "input: checked false → true"},
		{`<input value="{{Ada|Grace}}">`, "input: text “Ada” → “Grace”"},
		{card + `<div class=card style="padding: {{8|30}}px; width: 160px; box-sizing: border-box; white-space: nowrap; overflow: hidden; text-overflow: ellipsis">A line that is much too long for its box</div>`, "div.card: padding 8px → 30px"},
		{`<div style="padding: {{0|10}}px">` + fmt.Sprintf(chart, "30") + `</div>`, "div: padding 0px → 10px"},
		{fmt.Sprintf(chart, "{{30|60}}"), "nothing explains the pixels in canvas"},
		{`<p style="-webkit-text-fill-color: {{black|red}}">A property that is not recorded`, "nothing explains the pixels in p"},
	}
	pages := map[string]string{"logo.svg": square("{{red|blue}}")}
	for i, c := range cases {
		pages[fmt.Sprintf("%d.html", i)] = c[0]
	}
	for _, scale := range []float64{1, 2} {
		r := newRig(t)
		r.Scale = scale
		_, pairs := r.explain(pages)
		for i, c := range cases {
			pair := pairs[fmt.Sprintf("%d.html", i)]
			if got := pair.Explanation(); !strings.HasPrefix(got, c[1]) || len(pair.Causes) > 1 || pair.Unexplained != (len(pair.Causes) == 0) || strings.Contains(got, "secret") {
				t.Errorf("at scale %v, %s\n got %s %v\nwant %s", scale, c[0], got, pair.Causes, c[1])
			}
		}
	}
}

func TestAShotWithAFurtherChangeStaysOutOfTheGroup(t *testing.T) {
	const rounded = card + `<style>.card { border-radius: {{6|12}}px } .tab { border-radius: {{6px 6px|12px 12px}} 0 0; background: teal; height: 40px }</style>`
	const padded = card + `<style>.card { padding: {{8|12}}px }</style>`
	c, _ := newRig(t).explain(map[string]string{
		"a.html": rounded + `<div class=card>One</div>`,
		"b.html": rounded + `<div class=card>Two</div><div class=card>Three</div>`,
		"c.html": rounded + `<div class=tab></div>`,
		"d.html": rounded + `<div class=card>Number {{One|Uno}}</div>`,
		"e.html": rounded + `<div class=card>` + fmt.Sprintf(chart, "{{30|60}}") + `</div>`,
		"f.html": rounded + `<div class=card><p style="-webkit-text-fill-color: {{black|red}}; margin: 30px">Text</p></div>`,
		"g.html": padded + `<div class=card>One</div>`,
		"h.html": padded + `<div class=card>` + fmt.Sprintf(chart, "30") + `</div>`,
		"i.html": padded + `<div class=card>` + fmt.Sprintf(chart, "{{30|31}}") + `</div>`,
	})
	var got string
	for _, group := range c.Groups {
		got += group.Title + " " + strings.ReplaceAll(fmt.Sprint(group.Keys), ".html@800x400", "") + "\n"
	}
	const want = "div.card, div.tab: border-radius 6px → 12px [/a /b /c]\ndiv.card: padding 8px → 12px [/g /h]\ndiv.card: text “One” → “Uno”, and 1 more [/d]\n"
	if got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

func TestAMoveCoversForNoOtherChange(t *testing.T) {
	const long = "A text of several lines, whose breaks depend on the room that it is given, and on nothing else at all."
	// Each is in a card whose padding changes. With its first choice on both sides, that is all.
	contents := []string{
		`<div style="height: 500px"></div><div style="position: relative"><img src=logo.svg width=200><b style="position: absolute; left: 0; color: white">Only ${{10|99}}</b></div>`,
		`<input type={{password|text}} value=hunter22>`,
		`<style>@font-face { font-family: Brand; src: local("Liberation {{Sans|Mono}}") }</style><h2 style="font-family: Brand">Brand heading</h2>`,
		`<svg width=32 height=32><use href="sprite.svg#icon"/></svg>`,
		`<div id=s style="height: 60px; overflow: hidden"><p style="height: 60px; margin: 0; background: green"><p style="height: 60px; margin: 0; background: red"></div><script>s.scrollTop = {{0|60}}</script>`,
		`<ol start={{1|7}}><li>One<li>Two</ol>`,
		`<style>li::marker { color: {{black|red}} }</style><ul><li>One<li>Two</ul>`,
		`<style>h2::before { content: counter(n) ". " }</style><h2 style="width: 200px; counter-reset: n {{1|5}}">Step</h2>`,
		`<table border=1><tr><td colspan={{1|2}}>a<tr><td>bbb<td>ccc</table>`,
		`<style>p::first-line { font-weight: {{400|700}} }</style><p>The lead of an article</p>`,
		`<style>p::first-letter { color: {{black|red}} }</style><p style="width: 200px">` + long,
		`<style>progress { appearance: none } ::-webkit-progress-value { background: {{green|red}} }</style><progress value=.5></progress>`,
		`<p style="background: linear-gradient(white, teal); text-align: center">` + long + `<p style="-webkit-text-fill-color: {{black|red}}">Not recorded`,
	}
	pages := map[string]string{
		"logo.svg":   square("red"),
		"sprite.svg": `<svg xmlns="http://www.w3.org/2000/svg"><path id="icon" d="{{M2 16h28|M2 2l28 28M30 2L2 30}}" stroke="black"/></svg>`,
	}
	pages["steady.svg"], _ = sides(pages["sprite.svg"])
	for i, content := range contents {
		same, _ := sides(strings.ReplaceAll(content, "sprite.svg", "steady.svg"))
		for _, padding := range []string{"14", "13.4"} {
			padded := card + `<div class=card style="box-sizing: border-box; padding: {{8|` + padding + `}}px">`
			pages[fmt.Sprintf("alone-%d-%s.html", i, padding)], pages[fmt.Sprintf("further-%d-%s.html", i, padding)] = padded+same, padded+content
		}
	}
	_, pairs := newRig(t).explain(pages)
	for name, pair := range pairs {
		if alone := len(pair.Causes) == 1 && !pair.Unexplained; alone != strings.HasPrefix(name, "alone") {
			t.Errorf("%s: %s", pages[name], pair.Explanation())
		}
	}
}

func TestTheRecordHoldsNoTextThatThePictureLacks(t *testing.T) {
	hiding := []string{
		`<p hidden>%s</p>`, `<p style="visibility: hidden">%s</p>`, `<p style="opacity: 0">%s</p>`, `<p style="color: transparent">%s</p>`,
		`<p style="color: white">%s</p>`, `<p style="font-size: 0">%s</p>`, `<p style="filter: blur(8px)">%s</p>`, `<p style="text-indent: -9999px">%s</p>`,
		`<p style="position: absolute; width: 1px; height: 1px; overflow: hidden; clip: rect(0 0 0 0)">%s</p>`, `<p style="clip-path: inset(50%%)">%s</p>`,
		`<p style="height: 0; overflow: hidden">%s</p>`, `<p style="position: fixed; left: -500px">%s</p>`, `<p style="transform: scale(0)">%s</p>`,
		`<p style="width: 60px; white-space: nowrap; overflow: hidden; text-overflow: ellipsis">A long line with %s</p>`,
		`<div style="height: 20px; overflow: auto">First<br><br><br>%s</div>`, `<details><summary>More</summary>%s</details>`, `<p hidden=until-found>%s</p>`,
		`<p class=private id=%[1]s>%[1]s <b>%[1]s</b></p>`, `<p data-chromatic=ignore>%s</p>`, `<input type=password value=%s>`, `<input type=hidden value=%s>`,
		`<input class=private value=%s>`, `<input size=3 value="A long value with %s">`, `<p style="-webkit-text-security: disc">%s</p>`,
		`<select><option>First<option>%s</select>`, `<canvas height=4>%s</canvas>`, `<img src="logo.svg?key=%[1]s" alt=%[1]s title=%[1]s>`, `<a href=/%[1]s aria-label=%[1]s>Link</a>`,
		`<svg height=4><title>%s</title></svg>`, `<style>.said::after { content: "" / "%s" }</style><p class=said></p>`,
		`<div style="position: relative">%s<div style="position: absolute; inset: 0; background: black"></div></div>`,
		`<div style="position: relative">%s<div style="position: absolute; inset: 0; background: black; pointer-events: none"></div></div>`,
		`<style>.veil::after { content: ""; position: absolute; inset: 0; background: black }</style><div class=veil style="position: relative">%s</div>`,
	}
	page := `<p>Plain</p><input value=Typed><div style="position: relative"><img src=logo.svg width=200><b style="position: absolute; left: 0; color: white">Over</b></div>`
	for i, markup := range hiding {
		page += fmt.Sprintf(markup, fmt.Sprintf("secret%d", i))
	}
	r := newRig(t)
	r.Mask = []string{".private"}
	b := r.capture(r.site(map[string]string{"index.html": page, "logo.svg": square("red")}))
	record := string(must(io.ReadAll(flate.NewReader(bytes.NewReader(b.blob(b.Shots[0].Elements))))))
	for i, markup := range hiding {
		if secret := fmt.Sprintf("secret%d", i); strings.Contains(record, secret+`"`) || strings.Contains(record, secret+" ") {
			t.Errorf("the record has the text of %s", markup)
		}
	}
	if _, rest, found := strings.Cut(record, "secr"); found {
		t.Errorf("the record has a part of a secret: secr%.200s", rest)
	}
	for _, shown := range []string{"Plain", "Typed", "Over", "More", "First", "Link"} {
		if !strings.Contains(record, `"text":"`+shown) {
			t.Errorf("the record lacks %s", shown)
		}
	}
}
