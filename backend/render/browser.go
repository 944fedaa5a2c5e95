package render

import (
	"context"
	"strings"
	"sync"
	"time"

	"github.com/onionskin/onionskin/backend/api"
	"github.com/onionskin/onionskin/backend/browser"
	"github.com/onionskin/onionskin/backend/capture"
	"github.com/onionskin/onionskin/backend/manifest"
)

// Browser takes the shots of one target. An engine that does not speak the DevTools protocol
// needs only this to be offered by a server.
type Browser interface {
	// Probe starts the browser, and returns its name and version.
	Probe(ctx context.Context) (string, error)
	// Look and Shoot are as in package capture.
	Look(ctx context.Context, request capture.Request) (*capture.Survey, error)
	Shoot(ctx context.Context, request capture.Request) (*manifest.Build, error)
}

// Chromium is any browser of that family, by its program's name or path. Empty means find one.
type Chromium string

// Probe implements Browser.
func (c Chromium) Probe(ctx context.Context) (string, error) {
	refuse := func(*browser.Request) browser.Answer { return browser.Answer{Refusal: browser.Blocked} }
	b, err := browser.Start(ctx, browser.Options{Program: string(c), Offline: true, Route: refuse})
	if err != nil {
		return "", err
	}
	defer b.Close()
	return b.Product, nil
}

// Look implements Browser.
func (c Chromium) Look(ctx context.Context, request capture.Request) (*capture.Survey, error) {
	request.Settings.Browser = string(c)
	return capture.Look(ctx, request)
}

// Shoot implements Browser.
func (c Chromium) Shoot(ctx context.Context, request capture.Request) (*manifest.Build, error) {
	request.Settings.Browser = string(c)
	return capture.Shoot(ctx, request)
}

// DefaultTarget is not named in the keys of its shots, which so are those of the CLI's.
const DefaultTarget = "chromium"

// A target that was not ready is tried again this often.
const probeInterval = 30 * time.Second

// Target is a browser under a name, with what is known of its readiness.
type Target struct {
	Name    string
	Browser Browser

	mu    sync.Mutex
	state api.Target
}

// State says whether the target was ready when last probed.
func (t *Target) State() api.Target {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.state
}

// Watch probes the target now and, until it is ready or ctx ends, again in the background.
func (t *Target) Watch(ctx context.Context) {
	version, err := t.Browser.Probe(ctx)
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.state = (api.Target{Name: t.Name, Version: version}); err != nil {
		if t.state.Problem = err.Error(); t.Name != DefaultTarget {
			t.state.Problem = strings.Replace(t.state.Problem, browser.HowToInstall, "Check --target "+t.Name, 1)
		}
		if ctx.Err() == nil {
			time.AfterFunc(probeInterval, func() { t.Watch(ctx) })
		}
	}
}

// inKeys is how a target is named in the keys of its shots.
func inKeys(target string) string {
	if target == DefaultTarget {
		return ""
	}
	return target
}
