package browser

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"testing"
)

func TestAnEndpointsPathAndTokenAreKept(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.RequestURI() != "/chrome/json/version?token=t" {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		fmt.Fprintf(w, `{"webSocketDebuggerUrl": "ws://%s/devtools/browser/1"}`, r.Host)
	}))
	defer server.Close()
	endpoint, _ := url.Parse(server.URL + "/chrome/?token=t")
	if got, err := discover(t.Context(), endpoint); err != nil || got != "ws://"+endpoint.Host+"/devtools/browser/1?token=t" {
		t.Errorf("got %q, %v", got, err)
	}
	endpoint.RawQuery = ""
	if _, err := discover(t.Context(), endpoint); err == nil || err.Error() != "it answers with HTTP 401" {
		t.Errorf("got %v", err)
	}
}
