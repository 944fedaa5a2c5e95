// Dist builds and packs a release: the programs, the desktop apps, the static viewer and the npm
// package. It runs at the root of the checkout, through make dist, which selects the toolchain.
package main

import (
	"cmp"
	"crypto/sha256"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/onionskin/onionskin/backend/version"
	"github.com/onionskin/onionskin/viewer"
)

const noticesName = "THIRD-PARTY-NOTICES.txt"

type release struct {
	version     string
	platforms   []platform
	desktopTags string
	// work takes what is compiled, and packed what is finished.
	work, packed string
	// legal goes into every package.
	legal files
}

func main() {
	name := flag.String("version", "", "the release's version (default "+version.Unreleased+")")
	platforms := flag.String("platforms", "", "such as linux/amd64,darwin/arm64 (default all)")
	desktopTags := flag.String("desktop-tags", "", "the desktop app's build tags; without them it is left out")
	out := flag.String("out", "build/dist", "the folder to replace")
	flag.Parse()

	r, err := newRelease(*name, *platforms, *desktopTags)
	if err == nil {
		err = r.replace(*out)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "dist:", err)
		os.Exit(1)
	}
}

func newRelease(name, platforms, desktopTags string) (r *release, err error) {
	r = &release{version: cmp.Or(strings.TrimPrefix(name, "v"), version.Unreleased), desktopTags: desktopTags}
	// npm takes nothing else.
	if !regexp.MustCompile(`^(0|[1-9]\d*)(\.(0|[1-9]\d*)){2}(-[0-9A-Za-z-]+(\.[0-9A-Za-z-]+)*)?$`).MatchString(r.version) {
		return nil, fmt.Errorf("VERSION must be like 1.2.3 or 1.2.3-rc.1, not %q", name)
	}
	r.platforms, err = parsePlatforms(platforms)
	return r, err
}

// replace leaves the folder as it was, unless the whole release was built.
func (r *release) replace(out string) (err error) {
	if err := os.MkdirAll(filepath.Dir(out), 0o777); err != nil {
		return err
	}
	if r.work, err = os.MkdirTemp(filepath.Dir(out), "dist-"); err != nil {
		return err
	}
	defer os.RemoveAll(r.work)
	r.packed = filepath.Join(r.work, "packed")
	for _, step := range []func() error{r.gatherLegal, r.packViewer, r.packPrograms, r.packDesktops, r.writeChecksums} {
		if err := step(); err != nil {
			return err
		}
	}
	if err := os.RemoveAll(out); err != nil {
		return err
	}
	fmt.Println("Wrote", out)
	return os.Rename(r.packed, out)
}

func (r *release) gatherLegal() error {
	licence, err := os.ReadFile("LICENSE")
	if err != nil {
		return err
	}
	notices, err := r.notices()
	if err != nil {
		return err
	}
	r.legal = files{"LICENSE": {data: licence}, noticesName: {data: notices}}
	// The macOS app is built on another machine, which takes the notices from here.
	return files{noticesName: r.legal[noticesName]}.writeFolder(r.packed)
}

func (r *release) packViewer() error {
	site := files{}
	for name, data := range viewer.StaticFiles() {
		site[name] = file{data: data}
	}
	// GitHub Pages would otherwise leave out the folder whose name starts with an underscore.
	site[".nojekyll"] = file{}
	if err := site.with(r.legal).writeFolder(filepath.Join(r.packed, "viewer")); err != nil {
		return err
	}
	return r.archive("onionskin-viewer-"+r.version, ".tar.gz", site)
}

// packPrograms puts the same binaries into each platform's archive and into the npm package.
func (r *release) packPrograms() error {
	npm, err := npmFiles(r.version)
	if err != nil {
		return err
	}
	for _, p := range r.platforms {
		programs, err := r.compilePrograms(p)
		if err != nil {
			return err
		}
		if err := r.archive(p.name("onionskin", r.version), p.archiveType(), programs); err != nil {
			return err
		}
		npm = npm.with(programs.under("programs/" + p.nodeName()))
	}
	return npm.with(r.legal).under("package").writeArchive(filepath.Join(r.packed, "onionskin-"+r.version+".tgz"))
}

func (r *release) packDesktops() error {
	if r.desktopTags == "" {
		return nil
	}
	for _, p := range r.platforms {
		if reason := p.whyNoDesktop(); reason != "" {
			fmt.Printf("No desktop app for %s: %s\n", p, reason)
			continue
		}
		app, err := r.compileDesktop(p)
		if err != nil {
			return err
		}
		if err := r.archive(p.name("onionskin-desktop", r.version), p.archiveType(), app); err != nil {
			return err
		}
	}
	return nil
}

// archive packs files so that they unpack into one folder of the archive's name.
func (r *release) archive(name, extension string, content files) error {
	return content.with(r.legal).under(name).writeArchive(filepath.Join(r.packed, name+extension))
}

// writeChecksums writes what sha256sum --check reads.
func (r *release) writeChecksums() error {
	packed, err := readFolder(r.packed)
	if err != nil {
		return err
	}
	var sums []byte
	for _, name := range packed.names() {
		sums = fmt.Appendf(sums, "%x  %s\n", sha256.Sum256(packed[name].data), name)
	}
	return files{"SHA256SUMS": {data: sums}}.writeFolder(r.packed)
}
