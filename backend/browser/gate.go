package browser

import (
	"cmp"
	"errors"
	"strings"

	"github.com/mafredri/cdp/protocol/target"
	"github.com/tidwall/gjson"
)

// Gate is a browser's only way out.
type Gate interface {
	// Proxy is the host:port of a SOCKS5 proxy.
	Proxy() string
	// Refused says why the gate refused a request that failed, or "" if it did not.
	Refused(url string) string
}

// ErrUnguardable is for a gate together with a browser that was started elsewhere.
var ErrUnguardable = errors.New("a remote browser cannot be kept from private addresses: name a browser program on this machine")

const (
	// proxyName is the one name that a gated browser can resolve.
	proxyName = "gate.invalid"
	// Loopback and link-local addresses bypass a proxy by default.
	noBypass = "<-loopback>"
)

func gateFlags(gate Gate) []string {
	return []string{
		// Only tabs are given the gate. The browser's own requests, such as for updates, go nowhere.
		"--proxy-server=socks5://nowhere.invalid",
		"--proxy-bypass-list=" + noBypass,
		// Whatever would go round the proxy finds no address, not even for an IP literal.
		"--host-resolver-rules=MAP " + proxyName + " " + gate.Proxy() + ", MAP * ~NOTFOUND",
	}
}

// contextArgs describe a tab's browser context, which its popups and workers share.
func (b *Browser) contextArgs() *target.CreateBrowserContextArgs {
	args := target.NewCreateBrowserContextArgs().SetDisposeOnDetach(true)
	if b.gate != nil {
		args.SetProxyServer("socks5://" + proxyName).SetProxyBypassList(noBypass)
	}
	return args
}

// WebRTC sends UDP without the resolver or a proxy. The headless shell reads the first switch, and a
// full browser the second.
var noUDPFlags = []string{
	"--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
	"--webrtc-ip-handling-policy=disable_non_proxied_udp",
}

// noteRefusals notes the requests that the gate refused, before they can be taken for other failures.
func (t *traffic) noteRefusals(gate Gate, method string, params gjson.Result) {
	id := params.Get("requestId").Str
	t.mu.Lock()
	defer t.mu.Unlock()
	switch method {
	case "Network.requestWillBeSent", "Network.webSocketCreated":
		t.open[id] = cmp.Or(params.Get("request.url").Str, params.Get("url").Str)
	case "Network.webTransportCreated":
		t.incidents = append(t.incidents, Incident{"blocked", params.Get("url").Str, "blocked (WebTransport cannot be guarded)"})
	case "Network.loadingFinished", "Network.webSocketClosed":
		delete(t.open, id)
	case "Network.loadingFailed", "Network.webSocketFrameError":
		url, text := t.open[id], cmp.Or(params.Get("errorText").Str, params.Get("errorMessage").Str)
		delete(t.open, id)
		if !strings.Contains(text, "ERR_SOCKS") && !strings.Contains(text, "ERR_BLOCKED_BY_CLIENT") {
			return
		}
		if reason := gate.Refused(url); reason != "" {
			t.incidents = append(t.incidents, Incident{"blocked", url, "blocked (" + reason + ")"})
			t.end(id)
		}
	}
}
