package capture_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/onionskin/onionskin/backend/manifest"
)

var (
	allEdits = flag.Bool("all-edits", false, "make 50 random edits, not a few")
	editSeed = flag.Uint64("edit-seed", 1, "the seed of the random edits")
	colours  = regexp.MustCompile(`#[0-9a-f]{6}\b`)
)

// Each capture inherits from those before it, so a wrong shot would also be handed down.
func TestRandomEditsMatchAFullCapture(t *testing.T) {
	for stream, c := range []struct {
		bundler  string
		few, all int
	}{{"webpack", 1, 8}, {"vite", 2, 18}, {plainSite, 3, 24}} {
		t.Run(c.bundler, func(t *testing.T) {
			t.Parallel()
			p, random := newProject(t, c.bundler), rand.New(rand.NewPCG(*editSeed, uint64(stream)))
			p.build()
			p.shoot()
			edits, inherited, shots := map[bool]int{false: c.few, true: c.all}[*allEdits], 0, 0
			for i := range edits {
				edit := p.editAtRandom(random, i)
				p.build()
				b := p.shoot()
				t.Logf("%s: shot %d of %d", edit, len(b.ids(manifest.Captured)), len(b.Shots))
				b.wantPixelsOf(p.full())
				inherited, shots = inherited+len(b.ids(manifest.Inherited)), shots+len(b.Shots)
			}
			if t.Logf("%d edits: %d of %d shots inherited", edits, inherited, shots); inherited == 0 {
				t.Error("nothing was inherited, so nothing was proved")
			}
		})
	}
}

// editAtRandom returns what it did.
func (p *project) editAtRandom(random *rand.Rand, serial int) string {
	colour, name := fmt.Sprintf("#%06x", random.IntN(1<<24)), fmt.Sprint("new", serial)
	pick := func(pattern string, content *regexp.Regexp) string {
		files := slices.DeleteFunc(p.sources(), func(file string) bool {
			return !regexp.MustCompile(pattern).MatchString(file) || content != nil && !content.MatchString(p.read(file))
		})
		return files[random.IntN(len(files))]
	}
	isSite := p.bundler == plainSite
	switch kind := random.IntN(10); {
	case kind == 0:
		file := map[bool]string{true: "absent.svg", false: "static/absent.svg"}[isSite]
		if os.Remove(p.path(file)) == nil {
			return "remove " + file
		}
		p.write(file, square(colour))
		return "add " + file
	case kind == 1 && isSite:
		p.write(name+".html", p.read(pick(`\.html$`, nil))+name)
		return "add a page"
	case kind == 1:
		p.addStories(name, colour)
		return "add a stories file"
	case kind == 2:
		file := pick(`(card|site|tile)\.css$`, nil)
		p.write(path.Join(path.Dir(file), name+".css"), ".card, .tile { border-right: "+fmt.Sprint(serial+1)+"px solid "+colour+" }")
		p.write(file, `@import "./`+name+`.css";`+"\n"+p.read(file))
		return "add an @import to " + file
	case kind <= 4 && !isSite:
		file := pick(`^src/[A-Z]\w+\.js$`, regexp.MustCompile(`box\(\{ `))
		module := [][2]string{{"accent", "./accent.js"}, {"shade", "../packages/sibling/index.js"}}[random.IntN(2)]
		text := strings.Replace(p.read(file), "box({ ", `box({ borderTop: "2px solid " + `+name+", ", 1)
		p.write(file, fmt.Sprintf("import { %s as %s } from %q;\n%s", module[0], name, module[1], text))
		return "import " + module[1] + " in " + file
	}
	file := pick("", colours)
	found := colours.FindAllString(p.read(file), -1)
	p.replace(file, found[random.IntN(len(found))], colour)
	return "recolour " + file
}
