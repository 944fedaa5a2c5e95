package doctor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/onionskin/onionskin/backend/browser"
	"github.com/onionskin/onionskin/backend/capture"
	"github.com/onionskin/onionskin/backend/catalog"
	"github.com/onionskin/onionskin/backend/config"
	"github.com/onionskin/onionskin/backend/manifest"
	"github.com/onionskin/onionskin/backend/pixel"
	"github.com/onionskin/onionskin/backend/scratch"
	"github.com/onionskin/onionskin/backend/source"
)

// scripts each have two letters. Without a font, both are drawn as the same empty box.
var scripts = []struct{ name, letters, debianPackage string }{
	{"Latin", "AB", "fonts-liberation"}, {"Cyrillic", "ЖЯ", "fonts-liberation"}, {"Arabic", "عب", "fonts-noto-core"},
	{"Devanagari", "अक", "fonts-noto-core"}, {"Chinese and Japanese", "漢語", "fonts-noto-cjk"}, {"emoji", "🚀🎉", "fonts-noto-color-emoji"},
}

func (p Patient) browser(ctx context.Context) []Check {
	if p.Server != "" {
		return []Check{p.targets(ctx)}
	}
	build, err := shootLetters(ctx, p.Config.Browser)
	if err != nil {
		cause, _, _ := strings.Cut(err.Error(), browser.HowToInstall)
		sandbox := found("sandbox", Skipped, "the browser did not start")
		if errors.Is(err, browser.ErrNoSandbox) {
			sandbox = found("sandbox", Failure, "the browser cannot start its sandbox").
				mendBy("Allow user namespaces for this user or container, or use your system's own Chromium package.")
		}
		return []Check{found("browser", Failure, "%s", cause).mendBy("%s.", browser.HowToInstall), sandbox, found("fonts", Skipped, "the browser did not start")}
	}
	return []Check{found("browser", OK, "%s took a screenshot", build.Environment["browser"]), p.sandbox(), fonts(build)}
}

// targets checks the browsers of a server, which takes the shots.
func (p Patient) targets(ctx context.Context) Check {
	instances, err := p.Instances(ctx)
	if err != nil {
		return found("browser", Skipped, "the server did not list its browsers: %v", err)
	}
	var ready []string
	for _, instance := range instances {
		for _, target := range instance.Targets {
			if target.Problem != "" {
				return found("browser", Failure, "%s is not ready on %s: %s", target.Name, instance.ID, target.Problem).mendBy("Mend that instance, or start it without the target.")
			}
			ready = append(ready, target.Name)
		}
	}
	if slices.Sort(ready); len(ready) == 0 {
		return found("browser", Warning, "the server only hosts Storybooks").mendBy("To capture, start it without --capture=false.")
	}
	return found("browser", OK, "the server offers %s", strings.Join(slices.Compact(ready), ", "))
}

// shootLetters captures a page for each letter, into a store of its own.
func shootLetters(ctx context.Context, program string) (*manifest.Build, error) {
	folder, err := scratch.New("doctor")
	if err != nil {
		return nil, err
	}
	defer func() { _ = folder.Remove() }()
	for _, script := range scripts {
		for _, letter := range script.letters {
			page := fmt.Appendf(nil, `<body style="font: 32px sans-serif">&#%d;`, letter)
			if err := os.WriteFile(filepath.Join(folder.Path, pageOf(letter)), page, 0o600); err != nil {
				return nil, err
			}
		}
	}
	request := capture.Request{Settings: config.DefaultCapture(), Rules: pixel.DefaultRules()}
	s := &request.Settings
	s.Browser, s.Offline, s.Full, s.Workers, s.Viewports = program, true, true, 1, []config.Viewport{{Width: 800, Height: 80}}
	cat, err := catalog.Open(ctx, catalog.Location{URL: filepath.Join(folder.Path, ".store")})
	if err != nil {
		return nil, err
	}
	if request.Source, err = source.Open(ctx, folder.Path, source.Options{}); err != nil {
		return nil, err
	}
	defer request.Source.Close()
	request.Repo = cat.Repo("doctor")
	build, err := capture.Shoot(ctx, request)
	if err != nil {
		return nil, err
	}
	for _, shot := range build.Shots {
		if !shot.HasImage() {
			return nil, fmt.Errorf("the browser started, and could not shoot a page: %s", shot.Error)
		}
	}
	return build, nil
}

func pageOf(letter rune) string { return fmt.Sprintf("%d.html", letter) }

func (p Patient) sandbox() Check {
	switch {
	case browser.IsRemote(p.Config.Browser):
		return found("sandbox", Skipped, "the browser runs elsewhere")
	case runtime.GOOS != "windows" && os.Geteuid() == 0:
		return found("sandbox", Warning, "it is off, because the browser refuses to use it as root").mendBy("Capture what you do not trust as another user.")
	}
	return found("sandbox", OK, "the browser runs in it")
}

func fonts(build *manifest.Build) Check {
	hashes := map[string]string{}
	for _, shot := range build.Shots {
		hashes[shot.ID] = shot.PixelHash
	}
	var missing, packages []string
	status := Warning
	for _, script := range scripts {
		if letters := []rune(script.letters); hashes["/"+pageOf(letters[0])] == hashes["/"+pageOf(letters[1])] {
			if missing = append(missing, script.name); len(packages) == 0 || packages[len(packages)-1] != script.debianPackage {
				packages = append(packages, script.debianPackage)
			}
			if script.name == scripts[0].name {
				status = Failure
			}
		}
	}
	digest := cmp.Or(build.Environment["fonts"], "unknown")
	if missing == nil {
		return found("fonts", OK, "common scripts and emoji have one; their digest is %s", digest)
	}
	return found("fonts", status, "text in %s is drawn as empty boxes, in which a change cannot be seen", strings.Join(missing, ", ")).
		mendBy("If your pages have such text and no web font for it, install fonts. On Debian: apt-get install %s", strings.Join(packages, " "))
}
