// Package browser starts Chromium and drives its tabs over the DevTools protocol.
package browser

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/mafredri/cdp/protocol/fetch"
	"github.com/tidwall/gjson"
)

const (
	startTimeout = 60 * time.Second
	// callTimeout bounds the calls that no shot's deadline covers.
	callTimeout = 30 * time.Second
)

// ErrCrashed means that the browser's process, or a tab's, has gone.
var ErrCrashed = errors.New("the browser crashed")

// Options say which browser to start, and what it may reach.
type Options struct {
	// Program is a browser's name or path, or the CDP URL of a running one. Empty means find one.
	Program string
	// Route answers every HTTP request that any page or worker makes.
	Route Router
	// Offline keeps the browser from connecting to anything but Hosts.
	Offline bool
	Hosts   []string
	// Gate, if set, carries every connection that a tab makes. With Offline there are none.
	Gate Gate
}

// Browser is a running browser.
type Browser struct {
	// Product is the browser's name and version, and Kind tells a headless shell from a full browser.
	Product, Kind string
	// Flags are the switches that decide how it draws. They are unknown for a remote browser.
	Flags string

	link    *link
	root    *session
	process *process
	route   Router
	gate    Gate
	owners  owners
}

// IsRemote reports whether program is the address of a running browser.
func IsRemote(program string) bool {
	scheme, _, found := strings.Cut(program, "://")
	return found && slices.Contains([]string{"ws", "wss", "http", "https"}, scheme)
}

// Start launches a browser, or connects to one. The caller closes it.
func Start(ctx context.Context, options Options) (*Browser, error) {
	if options.Gate != nil && IsRemote(options.Program) {
		return nil, ErrUnguardable
	}
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()

	b := &Browser{route: options.Route, gate: options.Gate}
	var w wire
	var err error
	if IsRemote(options.Program) {
		w, err = dialRemote(ctx, options.Program)
	} else {
		b.Flags = strings.Join(renderFlags, " ")
		b.process, w, err = launch(ctx, options)
	}
	if err != nil {
		return nil, err
	}
	b.link = newLink(w)
	b.root = b.link.attach("", func(method string, params gjson.Result) {
		if method == "Fetch.requestPaused" {
			go b.answer(params)
		}
	})
	if err := b.greet(ctx); err != nil {
		b.Close()
		if b.process != nil {
			return nil, b.process.startError(err)
		}
		return nil, fmt.Errorf("the remote browser does not answer: %w", err)
	}
	return b, nil
}

func (b *Browser) greet(ctx context.Context) error {
	version, err := b.root.Browser.GetVersion(ctx)
	if err != nil {
		return err
	}
	b.Product, b.Kind = version.Product, "full"
	// A full browser gives its plain name here, even when it runs headless.
	if strings.HasPrefix(version.Product, "HeadlessChrome/") {
		b.Kind = "headless shell"
	}
	// On the browser's own session, this covers workers and service workers too.
	return b.root.Fetch.Enable(ctx, fetch.NewEnableArgs())
}

// Alive reports whether the browser is still connected.
func (b *Browser) Alive() bool {
	return b.link.ctx.Err() == nil
}

// Close ends the browser and removes its profile. A remote browser only loses the tabs opened here.
func (b *Browser) Close() {
	b.link.close()
	if b.process != nil {
		b.process.stop()
	}
}
