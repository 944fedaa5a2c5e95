package affected

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"pgregory.net/rapid"
)

func TestAnExpressionEndsAtItsComma(t *testing.T) {
	var expression *rapid.Generator[string]
	expression = rapid.Deferred(func() *rapid.Generator[string] {
		return rapid.Custom(func(t *rapid.T) string {
			if kind := rapid.IntRange(0, 5).Draw(t, "kind"); kind < 3 {
				return "([{"[kind:kind+1] + strings.Join(rapid.SliceOfN(expression, 0, 2).Draw(t, "items"), ",") + ")]}"[kind:kind+1]
			}
			text, _ := json.Marshal(rapid.StringMatching("[a,;(){}\"'`\\\\]{0,6}").Draw(t, "text"))
			return string(text)
		})
	})
	rapid.Check(t, func(t *rapid.T) {
		text := expression.Draw(t, "expression")
		if got := expressionLength([]byte(text + rapid.SampledFrom([]string{"", ",a", ";", "})"}).Draw(t, "rest"))); got != len(text) {
			t.Fatalf("the length is %d, want %d", got, len(text))
		}
	})
}

func TestViteDepsKeepTheirStylesheetsOnly(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		files := rapid.SliceOfNDistinct(rapid.StringMatching(`\./[a-z]{4}\.(js|css)`), 1, 8, rapid.ID).Draw(t, "files")
		used := rapid.SliceOfN(rapid.IntRange(0, len(files)-1), 1, 4).Draw(t, "used")
		table, _ := json.Marshal(files)
		indexes, _ := json.Marshal(used)
		text := string(inlineViteDeps(fmt.Appendf(nil, "d=(m.f||(m.f=%s));load(__vite__mapDeps(%s))", table, indexes)))
		for i, file := range files {
			if want := slices.Contains(used, i) && strings.HasSuffix(file, ".css"); strings.Contains(text, file) != want {
				t.Fatalf("%s is wrongly kept or dropped in %s", file, text)
			}
		}
	})
}

// webpackRuntimes spell a table of chunks in each known way.
var webpackRuntimes = []func(hashes map[int]string) string{
	func(hashes map[int]string) (text string) {
		var pairs []string
		for id, hash := range hashes {
			pairs = append(pairs, fmt.Sprintf("%d:%q", id, hash))
		}
		return `r.u=e=>e+"."+{` + strings.Join(pairs, ",") + `}[e]+".bundle.js",x="ChunkLoadError"`
	},
	func(hashes map[int]string) (text string) {
		for id, hash := range hashes {
			text += fmt.Sprintf(`%d===e?"%[1]d.%s.bundle.js":`, id, hash)
		}
		return "r.u=e=>" + text + `void 0,x="ChunkLoadError"`
	},
}

func TestWebpackTablesNameEachChunkAndNoStaleFile(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		runtime := rapid.SampledFrom(webpackRuntimes).Draw(t, "runtime")
		hashes := rapid.MapOfN(rapid.IntRange(0, 999), rapid.StringMatching("[0-9a-e]{8}"), 1, 6).Draw(t, "hashes")
		var code []string
		for id, hash := range hashes {
			code = append(code, fmt.Sprintf("%d.%s.bundle.js", id, hash), fmt.Sprintf("%d.ffffffff.bundle.js", id))
		}
		table := chunkTable{}
		rest, other := table.take([]byte(runtime(hashes))), chunkTable{}.take([]byte(runtime(map[int]string{7: "01234567"})))
		if string(rest) != string(other) {
			t.Fatalf("%s still tells which chunks there are", rest)
		}
		for id, hash := range hashes {
			if got := table.files([]string{fmt.Sprint(id)}, code); !slices.Equal(got, []string{fmt.Sprintf("%d.%s.bundle.js", id, hash)}) {
				t.Fatalf("chunk %d is %v", id, got)
			}
		}
	})
}

func TestAStaleChunkWithAnUnusualHashIsToldApart(t *testing.T) {
	code := []string{"7.Xy1z.bundle.js", "7.Qr2s.bundle.js"}
	table := chunkTable{}
	table.take([]byte(webpackRuntimes[0](map[int]string{7: "Qr2s"})))
	if found := table.files([]string{"7"}, code); found != nil || table.mentions(code[0]) >= table.mentions(code[1]) {
		t.Errorf("found %v, with %d and %d mentions", found, table.mentions(code[0]), table.mentions(code[1]))
	}
}

func signatureOf(t *rapid.T, files map[string]string) string {
	folder := fstest.MapFS{}
	for name, text := range files {
		folder[name] = &fstest.MapFile{Data: []byte(text)}
	}
	g, err := newGraph(folder, map[string]bool{"./a.stories.js": true})
	if err != nil {
		t.Fatal(err)
	}
	return g.start("main.js").signature
}

func TestCodeBesideBrokenTablesCounts(t *testing.T) {
	scraps := rapid.SliceOf(rapid.SampledFrom([]string{
		`"./a.stories.js"`, `:["`, `./a.stories.js"`, ":", "import(", `"a-12345678.js"`, viteCall, "m.f=[", "[0]", "[9,-1]", "webpack", ".e(1e3)",
		"ChunkLoadError", ".u=", ".f.miniCss=", "then(", `".js"`, `{1:"a"}`, `1===e?"a-12345678.js":`, `"`, `\`, "(", ")", "[", "]", "{", "}", ",", "1",
	}))
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(scraps.Draw(t, "scraps"), "")
		with := func(code string) string {
			return signatureOf(t, map[string]string{"main.js": code + text, "a-12345678.js": ""})
		}
		if with("red;") == with("blue;") {
			t.Fatal("a change went unseen")
		}
	})
}

func TestASignatureFollowsContentAndNotHashes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		const chunks = 5
		imports := rapid.SliceOfN(rapid.SliceOfN(rapid.IntRange(0, chunks-1), 0, 2), chunks, chunks).Draw(t, "imports")
		edited := rapid.IntRange(0, chunks-1).Draw(t, "edited")
		// All chunks share a stem, so only following the references tells them apart.
		sign := func(hashes []int, edited int) string {
			name := func(chunk int) string { return fmt.Sprintf("index-%08d.js", hashes[chunk]) }
			files := map[string]string{"main.js": `import "./` + name(0) + `"`}
			for chunk, targets := range imports {
				files[name(chunk)] = fmt.Sprint(chunk == edited)
				for _, target := range targets {
					files[name(chunk)] += `;import "./` + name(target) + `"`
				}
			}
			return signatureOf(t, files)
		}
		reached := []int{0}
		for i := 0; i < len(reached); i++ {
			for _, target := range imports[reached[i]] {
				if !slices.Contains(reached, target) {
					reached = append(reached, target)
				}
			}
		}
		hashes := []int{0, 1, 2, 3, 4}
		if changed := sign(hashes, -1) != sign(rapid.Permutation(hashes).Draw(t, "hashes"), edited); changed != slices.Contains(reached, edited) {
			t.Fatalf("changed is %v, and %v are reached", changed, reached)
		}
	})
}
