package browser

import (
	"os"
	"strings"
)

// renderFlags decide the pixels, so they are part of a build's fingerprint.
var renderFlags = []string{
	"--headless",
	"--disable-gpu",
	"--use-angle=swiftshader",
	"--enable-unsafe-swiftshader",
	"--hide-scrollbars",
	"--force-color-profile=srgb",
	"--font-render-hinting=none",
	"--disable-lcd-text",
	"--disable-partial-raster",
	"--disable-checker-imaging",
	// Otherwise the compositor can keep drawing a finished fade-in at its start.
	"--disable-threaded-animation",
	"--disable-smooth-scrolling",
	// GIF, APNG, WebP and SVG images stay on their first frame.
	"--blink-settings=imageAnimationPolicy=2",
}

var quietFlags = []string{
	"--mute-audio",
	"--disable-background-timer-throttling",
	"--disable-renderer-backgrounding",
	"--disable-backgrounding-occluded-windows",
	"--disable-ipc-flooding-protection",
	"--disable-background-networking",
	"--disable-component-update",
	"--disable-default-apps",
	"--disable-extensions",
	"--disable-breakpad",
	"--disable-sync",
	"--disable-quic",
	"--no-first-run",
	"--no-pings",
	"--password-store=basic",
	"--use-mock-keychain",
	// Frames share their page's process, so that one connection sees all that a page loads.
	"--disable-site-isolation-trials",
	// Otherwise a cookie goes to every port of its host.
	"--enable-features=EnablePortBoundCookies,EnableSchemeBoundCookies",
	"--disable-features=" + strings.Join([]string{
		"BackForwardCache", "IsolateSandboxedIframes", "Translate", "MediaRouter", "OptimizationHints",
		// These give each navigation a new frame and compositor, which costs a fifth of a page's shot.
		"RenderDocument", "ProactivelySwapBrowsingInstance", "PaintHolding",
		// With streaming, a script's request ends some unknown time before the script runs.
		"ScriptStreaming",
	}, ","),
}

func (o *Options) flags(profile string) []string {
	flags := append(append([]string{"--user-data-dir=" + profile}, renderFlags...), quietFlags...)
	if o.Gate != nil || o.Offline {
		flags = append(flags, noUDPFlags...)
	}
	if o.Offline {
		// The router refuses what it sees. This stops the sockets, which it cannot see.
		rules := "MAP * ~NOTFOUND"
		for _, host := range o.Hosts {
			rules += ", EXCLUDE " + host
		}
		flags = append(flags, "--host-resolver-rules="+rules)
		if len(o.Hosts) == 0 {
			flags = append(flags, "--no-proxy-server")
		}
	} else if o.Gate != nil {
		flags = append(flags, gateFlags(o.Gate)...)
	}
	if os.Geteuid() == 0 {
		// Chromium refuses to start as root with its sandbox.
		flags = append(flags, "--no-sandbox")
	}
	return flags
}
