package guard

import (
	"errors"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"
)

func TestAGateJudgesTheAddressBehindAName(t *testing.T) {
	var connections atomic.Int32
	server := httptest.NewUnstartedServer(http.NotFoundHandler())
	server.Config.ConnState = func(_ net.Conn, state http.ConnState) {
		if state == http.StateNew {
			connections.Add(1)
		}
	}
	server.Start()
	defer server.Close()
	address := server.Listener.Addr().String()
	named := strings.Replace(address, "127.0.0.1", "localhost", 1)

	for _, c := range []struct{ allow, own, to, want string }{
		{to: named, want: loopback},
		{allow: named, to: address, want: loopback},
		{allow: address, to: named},
		{allow: address, own: "http://" + named, to: address, want: ownServer},
		{allow: named, own: address, to: named, want: ownServer},
	} {
		for _, proxied := range []bool{false, true} {
			g, err := New(strings.Fields(c.allow), []string{c.own})
			if err != nil {
				t.Fatal(err)
			}
			gate, err := g.Open(t.Context())
			if err != nil {
				t.Fatal(err)
			}
			client := http.Client{Transport: gate}
			if proxied {
				if c.to != named {
					// Go sends an IP address in binary, which a browser never does.
					gate.Close()
					continue
				}
				client.Transport = &http.Transport{Proxy: http.ProxyURL(&url.URL{Scheme: "socks5", Host: gate.Proxy()})}
			}
			connections.Store(0)
			response, err := client.Get("http://" + c.to)
			if err == nil {
				response.Body.Close()
			}
			gate.Close()
			if passes := c.want == ""; passes != (err == nil) || passes != (connections.Load() > 0) {
				t.Errorf("%+v: got %v after %d connections", c, err, connections.Load())
			} else if !passes && (gate.Refused("http://"+c.to) != c.want || !proxied && !errors.Is(err, Refusal(c.want))) {
				t.Errorf("%+v: got %v, and the reason %q", c, err, gate.Refused("http://"+c.to))
			}
		}
	}
}
