package browser

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/tidwall/gjson"
)

// Incident is something that went wrong in a tab without stopping it.
type Incident struct {
	// Kind is "request", "blocked" or "dialog".
	Kind string
	// URL is the request's, if there was one.
	URL  string
	Text string
}

// traffic follows a tab's requests, from its page and its workers.
type traffic struct {
	mu      sync.Mutex
	pending map[string]pendingRequest
	// open has the URLs of a gated tab's requests, with those that no shot waits for.
	open      map[string]string
	incidents []Incident
	requested []string
	moved     bool
	// status is the HTTP status of the tab's document.
	status int
	// wake is signalled when a request ends.
	wake chan struct{}
}

type pendingRequest struct{ url, loader string }

func newTraffic() *traffic {
	return &traffic{pending: map[string]pendingRequest{}, open: map[string]string{}, wake: make(chan struct{}, 1)}
}

// endless are the kinds of request that a finished page can leave open.
var endless = []string{"EventSource", "WebSocket", "Media", "Ping", "Prefetch", "CSPViolationReport", "Preflight"}

func (t *traffic) handle(method string, params gjson.Result, mainFrame string, inWorker bool) {
	id := params.Get("requestId").Str
	t.mu.Lock()
	defer t.mu.Unlock()
	switch method {
	case "Network.requestWillBeSent":
		url := params.Get("request.url").Str
		if strings.HasPrefix(url, "http") {
			t.requested = append(t.requested, url)
		}
		// The request for a worker's script begins on the page's connection, and does not end there.
		startsWorker := !inWorker && params.Get("loaderId").Str == ""
		if !startsWorker && !strings.HasPrefix(url, "data:") && !slices.Contains(endless, params.Get("type").Str) {
			t.pending[id] = pendingRequest{url, params.Get("loaderId").Str}
			t.moved = true
		}
	case "Network.webSocketCreated":
		t.requested = append(t.requested, params.Get("url").Str)
	case "Network.responseReceived":
		kind, status := params.Get("type").Str, int(params.Get("response.status").Int())
		if kind == "Document" && params.Get("frameId").Str == mainFrame {
			t.status = status
		}
		// A full browser asks for an icon by itself, now and then.
		if status >= 400 && (kind != "Other" || !strings.HasSuffix(params.Get("response.url").Str, "/favicon.ico")) {
			t.incidents = append(t.incidents, Incident{"request", params.Get("response.url").Str, fmt.Sprint("HTTP ", status)})
		}
		// A body that the page does not read never finishes. The page tracks those that it reads.
		if kind == "Fetch" {
			t.end(id)
		}
	case "Network.loadingFinished":
		t.end(id)
	case "Network.loadingFailed":
		if request, ok := t.pending[id]; ok && !params.Get("canceled").Bool() {
			t.incidents = append(t.incidents, failure(request.url, params))
		}
		t.end(id)
	case "Page.frameNavigated":
		// The document that was left says no more about its requests.
		for id, request := range t.pending {
			if params.Get("frame.id").Str == mainFrame && request.loader != params.Get("frame.loaderId").Str {
				t.end(id)
			}
		}
	}
}

func failure(url string, params gjson.Result) Incident {
	text := params.Get("errorText").Str
	switch {
	case strings.Contains(text, "ERR_BLOCKED_BY_CLIENT"):
		return Incident{"blocked", url, "blocked"}
	case params.Get("corsErrorStatus").Exists():
		text = "refused by CORS"
	case params.Get("blockedReason").Exists():
		text = "refused by " + params.Get("blockedReason").Str
	}
	return Incident{"request", url, text}
}

func (t *traffic) end(id string) {
	if _, ok := t.pending[id]; !ok {
		return
	}
	delete(t.pending, id)
	t.moved = true
	select {
	case t.wake <- struct{}{}:
	default:
	}
}

// AwaitRequests waits until no request is pending or, with a done context, not at all. It reports
// whether any began or ended since the last call, and how many are pending.
func (t *Tab) AwaitRequests(ctx context.Context) (moved bool, pending int) {
	for {
		t.traffic.mu.Lock()
		moved, pending = moved || t.traffic.moved, len(t.traffic.pending)
		t.traffic.moved = false
		t.traffic.mu.Unlock()
		if pending == 0 {
			return moved, 0
		}
		select {
		case <-t.traffic.wake:
		case <-ctx.Done():
			return moved, pending
		case <-t.session.ctx.Done():
			return moved, pending
		}
	}
}

// PendingURLs lists the requests that have not ended.
func (t *Tab) PendingURLs() (urls []string) {
	t.traffic.mu.Lock()
	defer t.traffic.mu.Unlock()
	for request := range maps.Values(t.traffic.pending) {
		urls = append(urls, request.url)
	}
	slices.Sort(urls)
	return urls
}

// Status is the HTTP status of the document that the tab shows.
func (t *Tab) Status() int {
	t.traffic.mu.Lock()
	defer t.traffic.mu.Unlock()
	return t.traffic.status
}

// TakeRequests returns the URLs that the page and its workers asked for since the last call.
func (t *Tab) TakeRequests() []string {
	t.traffic.mu.Lock()
	defer t.traffic.mu.Unlock()
	requested := t.traffic.requested
	t.traffic.requested = nil
	return requested
}

// TakeIncidents returns the incidents since the last call.
func (t *Tab) TakeIncidents() []Incident {
	t.traffic.mu.Lock()
	defer t.traffic.mu.Unlock()
	incidents := t.traffic.incidents
	t.traffic.incidents = nil
	return incidents
}

func (t *traffic) note(incident Incident) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.incidents = append(t.incidents, incident)
}
