package browser

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"

	"github.com/mafredri/cdp/devtool"
)

const maxVersionBytes = 1 << 20

// discover asks a browser's HTTP endpoint for the address of its WebSocket.
func discover(ctx context.Context, endpoint *url.URL) (string, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, endpoint.JoinPath("json", "version").String(), nil)
	if err != nil {
		return "", err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	version := new(devtool.Version)
	switch {
	case response.StatusCode == http.StatusOK:
		err = json.NewDecoder(io.LimitReader(response.Body, maxVersionBytes)).Decode(version)
	case response.StatusCode == http.StatusInternalServerError && endpoint.Scheme == "http":
		// Chromium refuses a host name. The library asks by address, which would fail a TLS service.
		version, err = devtool.New(strings.TrimSuffix(endpoint.String(), "/")).Version(ctx)
	default:
		err = fmt.Errorf("it answers with HTTP %d", response.StatusCode)
	}
	if err != nil {
		return "", err
	}
	socket, err := url.Parse(version.WebSocketDebuggerURL)
	if err != nil {
		return "", err
	}
	if socket.Host == endpoint.Host {
		// Chromium does not know of a proxy before it, which takes the same token and the same TLS.
		socket.RawQuery = cmp.Or(socket.RawQuery, endpoint.RawQuery)
		if endpoint.Scheme == "https" {
			socket.Scheme = "wss"
		}
	}
	return socket.String(), nil
}
