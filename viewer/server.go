package viewer

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"time"

	"github.com/onionskin/onionskin/backend/catalog"
	"github.com/onionskin/onionskin/backend/guard"
)

// Listen opens a loopback address. It refuses any other, because the viewer has no login and
// reads the store with its user's credentials.
func Listen(addr string) (net.Listener, error) {
	host, port, err := net.SplitHostPort(addr)
	if err != nil {
		return nil, fmt.Errorf("%w: give one such as 127.0.0.1:8080", err)
	}
	if host == "" {
		host = "127.0.0.1"
	}
	if !guard.IsLoopback(host) {
		return nil, fmt.Errorf("%s is not a loopback address: to share the viewer, run onionskin publish", addr)
	}
	return net.Listen("tcp", net.JoinHostPort(host, port))
}

// Serve runs the viewer on a listener until the context ends.
func Serve(ctx context.Context, listener net.Listener, c *catalog.Catalog) error {
	server := &http.Server{Handler: localOnly(Handler(c, Live)), ReadHeaderTimeout: 10 * time.Second}
	defer context.AfterFunc(ctx, func() { _ = server.Close() })()
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

// localOnly keeps out a site that has pointed its own name at loopback. The port may be any, so
// that a forwarded one works.
func localOnly(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !guard.IsLoopback((&url.URL{Host: r.Host}).Hostname()) {
			http.Error(w, "onionskin view answers only to localhost and loopback addresses", http.StatusForbidden)
			return
		}
		// Another port is another origin, such as that of a live Storybook.
		if r.Method != http.MethodGet && r.Method != http.MethodHead && r.Header.Get("Origin") != "http://"+r.Host {
			http.Error(w, "onionskin view takes verdicts only from its own page", http.StatusForbidden)
			return
		}
		next.ServeHTTP(w, r)
	})
}
