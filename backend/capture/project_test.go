package capture_test

import (
	"cmp"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/onionskin/onionskin/backend/manifest"
)

const plainSite = "site"

var workloads = must(filepath.Abs("../../testdata/storybooks"))

// project is a copy of a fixture, to edit, build and capture with inheritance.
type project struct {
	*rig
	// bundler is "vite", "webpack" or plainSite.
	bundler  string
	dir, out string
}

func newProject(t *testing.T, bundler string) *project {
	t.Helper()
	p := &project{rig: newRig(t), bundler: bundler, dir: t.TempDir()}
	p.Full, p.Workers, p.out = false, 1, p.dir
	if bundler == plainSite {
		p.check(os.CopyFS(p.dir, os.DirFS(filepath.Join(workloads, "traced-site"))))
		return p
	}
	_, err := os.Stat(filepath.Join(workloads, "node_modules/@storybook/react-webpack5"))
	need(t, "Storybook's builders", err)
	p.out = t.TempDir()
	p.check(os.CopyFS(p.dir, os.DirFS(filepath.Join(workloads, "traced"))))
	// Caches go into node_modules, so each project has a folder of its own, with links in it.
	p.check(os.Mkdir(p.path("node_modules"), 0o755))
	for _, entry := range must(os.ReadDir(filepath.Join(workloads, "node_modules"))) {
		if !strings.HasPrefix(entry.Name(), ".") {
			p.check(os.Symlink(filepath.Join(workloads, "node_modules", entry.Name()), p.path("node_modules/"+entry.Name())))
		}
	}
	p.write("package.json", `{ "name": "traced", "type": "module" }`)
	return p
}

// siteProject is a project of the given files.
func siteProject(t *testing.T, files map[string]string) *project {
	t.Helper()
	p := &project{rig: newRig(t), bundler: plainSite}
	p.dir = p.site(files)
	p.Full, p.Workers, p.out = false, 1, p.dir
	return p
}

func (p *project) check(err error) {
	p.Helper()
	if err != nil {
		p.Fatal(err)
	}
}

func (p *project) path(name string) string { return filepath.Join(p.dir, name) }
func (p *project) read(name string) string { return string(must(os.ReadFile(p.path(name)))) }

func (p *project) write(name, text string) {
	p.check(os.WriteFile(p.path(name), []byte(text), 0o644))
}

func (p *project) replace(name, old, replacement string) {
	p.Helper()
	text := p.read(name)
	if !strings.Contains(text, old) {
		p.Fatalf("%s has no %q", name, old)
	}
	p.write(name, strings.Replace(text, old, replacement, 1))
}

// sources lists the project's own files.
func (p *project) sources() (names []string) {
	p.check(fs.WalkDir(os.DirFS(p.dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if name == "node_modules" {
			return fs.SkipDir
		}
		if err == nil && !entry.IsDir() {
			names = append(names, name)
		}
		return err
	}))
	return names
}

func (p *project) run(program string, arguments ...string) string {
	p.Helper()
	cmd := exec.CommandContext(p.Context(), program, arguments...)
	cmd.Dir, cmd.Env = p.dir, append(os.Environ(), "BUNDLER="+p.bundler, "GIT_CONFIG_GLOBAL="+os.DevNull)
	output, err := cmd.CombinedOutput()
	if err != nil {
		p.Fatalf("%s: %v\n%s", cmd, err, output)
	}
	return strings.TrimSpace(string(output))
}

func (p *project) build(flags ...string) {
	p.Helper()
	if p.bundler != plainSite {
		p.run(filepath.Join(workloads, "node_modules/.bin/storybook"),
			append([]string{"build", "--quiet", "--disable-telemetry", "--preview-only", "-o", p.out}, flags...)...)
	}
}

// addStories writes a stories file with one story, whose id is NAME--one.
func (p *project) addStories(name, colour string) {
	p.write("src/"+name+".stories.js", `import { box } from "./box.js";
export default { title: "`+name+`" };
export const One = () => box({ background: "`+colour+`" });`)
}

func (p *project) shoot() build {
	p.Helper()
	return p.capture(p.out)
}

// full shoots everything into a store of its own, so that no later capture inherits from it.
func (p *project) full() build {
	p.Helper()
	r := newRig(p.T)
	r.Capture, r.Full = p.Capture, true
	return r.capture(p.out)
}

func (b build) ids(status manifest.ShotStatus) (ids []string) {
	for _, shot := range b.Shots {
		if shot.Status == status {
			ids = append(ids, shot.ID)
		}
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

// wantShot checks that these subjects were shot, and all others inherited.
func (b build) wantShot(ids ...string) {
	b.r.Helper()
	for _, shot := range b.Shots {
		if want := map[bool]manifest.ShotStatus{true: manifest.Captured, false: manifest.Inherited}[slices.Contains(ids, shot.ID)]; shot.Status != want {
			b.r.Errorf("%s is %s (%s), want %s", shot.Key, shot.Status, cmp.Or(shot.Error, shot.Reason), want)
		}
	}
	for _, id := range ids {
		if b.keys(id) == nil {
			b.r.Errorf("there is no %s", id)
		}
	}
}

func (b build) wantAllShot(reason string) {
	b.r.Helper()
	for _, shot := range b.Shots {
		if shot.Status != manifest.Captured || !strings.Contains(shot.Reason, reason) {
			b.r.Errorf("%s is %s (%s), want captured (%s)", shot.Key, shot.Status, cmp.Or(shot.Error, shot.Reason), reason)
		}
	}
}

func (b build) wantReason(name, reason string) {
	b.r.Helper()
	if got := b.shot(name).Reason; !strings.Contains(got, reason) {
		b.r.Errorf("%s was shot because %q, want %q", name, got, reason)
	}
}

func (b build) wantPixelsOf(full build) {
	b.r.Helper()
	if len(b.Shots) != len(full.Shots) {
		b.r.Errorf("there are %d shots, want %d", len(b.Shots), len(full.Shots))
	}
	for _, want := range full.Shots {
		if got := b.shot(want.Key); got.PixelHash != full.hash(want.Key) {
			b.r.Errorf("%s is %s, and differs from a full capture", got.Key, got.Status)
		}
	}
}

func square(colour string) string {
	return `<svg xmlns="http://www.w3.org/2000/svg" width="8" height="8"><rect width="8" height="8" fill="` + colour + `"/></svg>`
}
