package capture_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/onionskin/onionskin/backend/compare"
	"github.com/onionskin/onionskin/backend/manifest"
)

// Builds are slow, so each one holds several edits, to files that concern different stories.
func TestAnEditShootsOnlyTheStoriesConcerned(t *testing.T) {
	for _, bundler := range []string{"vite", "webpack"} {
		t.Run(bundler, func(t *testing.T) {
			t.Parallel()
			p := newProject(t, bundler)
			p.build()
			p.shoot().wantAllShot("no earlier build")
			stale := t.TempDir()
			p.check(os.CopyFS(stale, os.DirFS(p.out)))

			p.replace("src/Button.js", "#505050", "#cc2200")
			p.replace("src/partial.css", "#909091", "#cc2200")
			p.replace("static/logo.svg", "#b0b0b0", "#cc2200")
			p.replace("packages/spacing/index.js", "4", "6")
			p.replace("src/Late.js", "#808080", "#cc2200")
			p.build()
			p.leaveBehind(stale)
			b := p.shoot()
			b.wantShot("button--one", "button--two", "card--one", "logo--one", "padded--one", "lazy--one")
			b.wantReason("logo--one", "/logo.svg changed")
			b.wantPixelsOf(p.full())

			p.replace("src/Label.js", `"#606060"`, "accent")
			p.replace("src/Label.js", "import", "import { accent } from \"./accent.js\";\nimport")
			p.addStories("added", "#0044cc")
			p.write("static/absent.svg", square("#cc2200"))
			p.replace("src/tile.svg", "#a0a0a0", "#cc2200")
			p.replace("packages/sibling/index.js", "#c0c0c0", "#cc2200")
			p.replace("packages/spacing/package.json", "1.0.0", "1.0.1")
			p.build()
			b = p.shoot()
			b.wantShot("label--one", "added--one", "gap--one", "tile--one", "sibling--one")
			b.wantReason("added--one", "it is new")
			b.wantReason("gap--one", "/absent.svg now exists")
			b.wantPixelsOf(p.full())

			p.replace(".storybook/preview.js", "#101010", "#cc2200")
			p.build()
			p.shoot().wantAllShot("the preview changed")
		})
	}
}

// leaveBehind adds an earlier build's files to the output, as if it had not been cleaned.
func (p *project) leaveBehind(earlier string) {
	p.check(fs.WalkDir(os.DirFS(earlier), ".", func(name string, _ fs.DirEntry, err error) error {
		if _, missing := os.Stat(filepath.Join(p.out, name)); err == nil && errors.Is(missing, fs.ErrNotExist) {
			return os.Link(filepath.Join(earlier, name), filepath.Join(p.out, name))
		}
		return err
	}))
}

func TestABumpThatBuildsAlikeShootsNothingAndTheHeadShootsAll(t *testing.T) {
	t.Parallel()
	p := newProject(t, "vite")
	p.Only = []string{"padded--*"}
	p.build()
	p.shoot()
	p.replace("packages/spacing/package.json", "1.0.0", "1.0.1")
	p.replace("packages/spacing/index.js", "export", "// A release with nothing new.\nexport")
	p.build()
	p.shoot().wantStatus("padded--one", manifest.Inherited, "")
	p.replace(".storybook/preview-head.html", "#202020", "#cc2200")
	p.build()
	p.shoot().wantReason("padded--one", "the preview changed: iframe.html")
}

func TestAServiceWorkerThatPassesChunksOnSharesNoneOfThem(t *testing.T) {
	t.Parallel()
	p := newProject(t, "vite")
	p.write("static/worker.js", "onactivate = () => clients.claim(); onfetch = (e) => e.respondWith(fetch(e.request));")
	p.replace(".storybook/preview.js", "decorators", `async beforeAll() {
		navigator.serviceWorker.register("worker.js");
		if (!navigator.serviceWorker.controller) await new Promise((done) => navigator.serviceWorker.oncontrollerchange = done);
	}, decorators`)
	p.Only = []string{"label--*", "lazy--*"}
	p.build()
	p.shoot()
	p.replace("src/Late.js", "#808080", "#cc2200")
	p.build()
	b := p.shoot()
	b.wantStatus("label--one", manifest.Inherited, "")
	b.wantColour("lazy--one", 40, 25, red)
}

func TestIgnoredModules(t *testing.T) {
	p := newProject(t, "vite")
	t.Chdir(p.dir)
	p.write(".gitignore", "node_modules\n")
	p.write("src/Tile.js", "import \"./partial.css\";\n"+p.read("src/Tile.js"))
	p.run("git", "init")
	p.run("git", "add", ".")
	p.run("git", "-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "-m", "Start")
	p.info.Commit, p.info.Branch, p.info.DefaultBranch = p.run("git", "rev-parse", "HEAD"), "main", "main"
	p.IgnoreModules, p.Only = []string{"src/accent.js"}, []string{"badge--*", "chip--*", "label--*", "card--*"}
	p.build()
	base := p.shoot()
	p.bases, p.info.Dirty = []*manifest.Build{base.Build}, true
	want := func(branch string, ignored []string, shot ...string) {
		t.Helper()
		p.info.Branch = branch
		b := p.shoot()
		var listed []string
		for _, pair := range compare.Builds(base.Build, b.Build).Shots {
			if pair.Status == compare.Ignored {
				listed = append(listed, pair.Head.ID)
			}
		}
		if slices.Sort(listed); !slices.Equal(listed, ignored) || !slices.Equal(b.ids(manifest.Captured), shot) {
			t.Errorf("on %q, %v are ignored and %v shot, want %v and %v", branch, listed, b.ids(manifest.Captured), ignored, shot)
		}
	}

	p.replace("src/accent.js", "#404040", "#cc2200")
	p.build()
	want("feature", []string{"badge--one", "chip--one"})
	want("main", nil, "badge--one", "chip--one")
	want("", nil, "badge--one", "chip--one")
	p.info.DefaultBranch = ""
	want("main", nil, "badge--one", "chip--one")
	p.info.DefaultBranch = "main"

	p.replace("src/Chip.js", "30", "40")
	p.build("--stats-json")
	want("feature", []string{"badge--one"}, "chip--one")
	// The statistics know that Tile imports this, but not that Card's stylesheet does.
	p.replace("src/partial.css", "#909091", "#cc2200")
	p.build("--stats-json")
	want("feature", nil, "badge--one", "card--one", "chip--one")
	p.replace("src/partial.css", "#cc2200", "#909091")
	p.check(os.Remove(filepath.Join(p.out, "preview-stats.json")))
	want("feature", nil, "badge--one", "card--one", "chip--one")
}
