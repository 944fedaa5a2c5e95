package affected

import (
	"testing"
	"testing/fstest"
)

// Whatever the readers make of a bundle, they must see an edit beside it, and read it the same way twice.
func fuzzBundle(f *testing.F, seeds ...string) {
	for _, seed := range seeds {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		with := func(code string) string {
			folder := fstest.MapFS{"main.js": {Data: []byte(code + text)}, "a-12345678.js": {}, "a-12345678.css": {}, "12.0123abcd.js": {}}
			g, err := newGraph(folder, map[string]bool{"./a.stories.js": true})
			if err != nil {
				t.Fatal(err)
			}
			return g.start("main.js").signature
		}
		first := with("red;")
		if first == with("blue;") {
			t.Fatal("a change went unseen")
		}
		for range 4 {
			if first != with("red;") {
				t.Fatal("one bundle has two signatures")
			}
		}
	})
}

func FuzzVite(f *testing.F) {
	fuzzBundle(f, `const d=(m.f||(m.f=["./a-12345678.js","./a-12345678.css"]));x={"./a.stories.js":()=>p(()=>import("./a-12345678.js"),__vite__mapDeps([0,1]))}`)
}

func FuzzWebpack(f *testing.F) {
	fuzzBundle(f,
		`webpack;ChunkLoadError;r.u=e=>({12:"a"}[e]||e)+"."+{12:"0123abcd",1e3:"b"}[e]+".js",r.miniCssF=e=>12===e?"a-12345678.css":"x.css",r.e(12);x={"./a":["./a.stories.js",12]}`,
		`webpack;ChunkLoadError;r.e(12);r.f.miniCss=(r.u=({12:"0123abcd"}+".js"),{12:1}.then())`)
}
