package browser

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/gorilla/websocket"
)

// Chromium does not join a message's fragments, and the library splits at this size.
const largestFrame = 100 << 20

// dialRemote connects to a browser's WebSocket, or asks its HTTP endpoint where that is.
func dialRemote(ctx context.Context, address string) (wire, error) {
	parsed, err := url.Parse(address)
	if err != nil {
		return nil, fmt.Errorf("the remote browser's URL is not valid: %w", errors.Unwrap(err))
	}
	// The rest of the URL can hold a token.
	unreachable := func(cause error) error {
		if withURL := (*url.Error)(nil); errors.As(cause, &withURL) {
			cause = withURL.Err
		}
		return fmt.Errorf("cannot reach the remote browser at %s: %w: check that it runs with --remote-debugging-port", parsed.Host, cause)
	}
	if strings.HasPrefix(parsed.Scheme, "http") {
		if address, err = discover(ctx, parsed); err != nil {
			return nil, unreachable(err)
		}
	}
	dialer := websocket.Dialer{Proxy: http.ProxyFromEnvironment, WriteBufferSize: largestFrame}
	conn, _, err := dialer.DialContext(ctx, address, nil) //nolint:bodyclose // The library owns the body.
	if err != nil {
		return nil, unreachable(err)
	}
	return socket{conn}, nil
}

type socket struct{ *websocket.Conn }

func (s socket) Read() (string, error) {
	_, message, err := s.ReadMessage()
	return string(message), err
}

func (s socket) Write(message []byte) error {
	return s.WriteMessage(websocket.TextMessage, message)
}
