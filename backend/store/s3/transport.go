package s3

import (
	"bytes"
	"context"
	"io"
	"net"
	"net/http"
	"time"

	"github.com/minio/minio-go/v7"
)

const (
	defaultStallTimeout = 20 * time.Second
	// idleConnections is above the parallelism of any caller, so that none pays for new handshakes.
	idleConnections = 256
	// maxBuffered bounds the memory of one answer. A larger one is streamed, and fails if it breaks off.
	maxBuffered = 64 << 20
)

// newTransport bounds the time without progress rather than the whole request, so a large image
// on a slow link still gets through.
func newTransport(stallTimeout time.Duration) (http.RoundTripper, error) {
	transport, err := minio.DefaultTransport(true)
	if err != nil {
		return nil, err
	}
	dialer := net.Dialer{Timeout: stallTimeout}
	transport.MaxIdleConnsPerHost = idleConnections
	transport.IdleConnTimeout = stallTimeout / 2
	transport.DialContext = func(ctx context.Context, network, address string) (net.Conn, error) {
		conn, err := dialer.DialContext(ctx, network, address)
		if err != nil {
			return nil, err
		}
		return &watchedConn{conn, stallTimeout}, nil
	}
	return wholeAnswers{transport}, nil
}

// wholeAnswers reads a body before it hands the answer on, since minio sends a request again only if
// the round trip itself fails. That covers objects, pages of a listing and the text of errors alike.
type wholeAnswers struct{ http.RoundTripper }

func (t wholeAnswers) RoundTrip(request *http.Request) (*http.Response, error) {
	response, err := t.RoundTripper.RoundTrip(request)
	if err != nil || request.Method == http.MethodHead || response.ContentLength > maxBuffered {
		return response, err
	}
	start := bytes.NewBuffer(make([]byte, 0, max(response.ContentLength, 0)+bytes.MinRead))
	if _, err := start.ReadFrom(io.LimitReader(response.Body, maxBuffered+1)); err != nil {
		_ = response.Body.Close()
		return nil, err
	}
	response.Body = struct {
		io.Reader
		io.Closer
	}{io.MultiReader(start, response.Body), response.Body}
	return response, nil
}

// watchedConn moves both deadlines on each call, since net/http already waits in Read while it
// writes a request.
type watchedConn struct {
	net.Conn
	timeout time.Duration
}

func (c *watchedConn) Read(p []byte) (int, error) {
	if err := c.SetDeadline(time.Now().Add(c.timeout)); err != nil {
		return 0, err
	}
	return c.Conn.Read(p)
}

func (c *watchedConn) Write(p []byte) (int, error) {
	if err := c.SetDeadline(time.Now().Add(c.timeout)); err != nil {
		return 0, err
	}
	return c.Conn.Write(p)
}
