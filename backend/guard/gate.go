package guard

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"sync"
	"time"
)

// Gate is one capture's way out: an http.RoundTripper for Go, and a proxy for the browser. It
// remembers what it refused.
type Gate struct {
	guard     *Guard
	listener  net.Listener
	transport *http.Transport
	cancel    context.CancelFunc
	// refused maps the URLs that Go asked for, and the browser's host:port pairs, to refusals.
	refused sync.Map
}

// Open starts a gate, whose connections end with ctx. The caller closes it.
func (g *Guard) Open(ctx context.Context) (*Gate, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, fmt.Errorf("cannot start the browser's proxy: %w", err)
	}
	ctx, cancel := context.WithCancel(ctx)
	// It takes no proxy from the environment, which would dial where the guard cannot see.
	transport := &http.Transport{DialContext: g.dial, ForceAttemptHTTP2: true, TLSHandshakeTimeout: dialTimeout, IdleConnTimeout: time.Minute}
	gate := &Gate{guard: g, listener: listener, transport: transport, cancel: cancel}
	go gate.serve(ctx)
	return gate, nil
}

// Close ends the proxy and its connections.
func (g *Gate) Close() {
	g.cancel()
	_ = g.listener.Close()
	g.transport.CloseIdleConnections()
}

// Proxy is the host:port of the gate's SOCKS5 proxy.
func (g *Gate) Proxy() string { return g.listener.Addr().String() }

// RoundTrip fails with a Refusal if the request's address is refused.
func (g *Gate) RoundTrip(request *http.Request) (*http.Response, error) {
	response, err := g.transport.RoundTrip(request)
	if refusal := Refusal(""); errors.As(err, &refusal) {
		// After redirects, the page knows only the first URL.
		for request.Response != nil {
			request = request.Response.Request
		}
		g.refused.Store(request.URL.String(), refusal)
	}
	return response, err
}

// Refused says why the gate refused a request that failed, or "" if it failed for another reason.
func (g *Gate) Refused(rawURL string) string {
	address, err := url.Parse(rawURL)
	if err != nil {
		return ""
	}
	for _, key := range []string{address.String(), net.JoinHostPort(address.Hostname(), portOf(address))} {
		if refusal, ok := g.refused.Load(key); ok {
			return string(refusal.(Refusal))
		}
	}
	return ""
}
