package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"sync/atomic"

	"github.com/rogpeppe/go-internal/testscript"
)

// "restless" serves, at $RESTLESS, a page whose text alternates from one request to the next.
func init() {
	scriptCommands["restless"] = func(ts *testscript.TestScript, _ bool, _ []string) {
		var requests atomic.Int32
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path != "/stock.html" {
				http.NotFound(w, r)
				return
			}
			fmt.Fprintf(w, `<!doctype html><h1>Stock</h1><p id="left">%s left</p>`, [...]string{"Seven", "Three"}[requests.Add(1)%2])
		}))
		ts.Defer(server.Close)
		ts.Setenv("RESTLESS", server.URL+"/stock.html")
	}
}
