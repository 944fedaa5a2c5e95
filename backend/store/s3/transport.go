package s3

import (
	"context"
	"net"
	"net/http"
	"time"

	"github.com/minio/minio-go/v7"
)

const (
	defaultStallTimeout = 20 * time.Second
	// idleConnections is above the parallelism of any caller, so that none pays for new handshakes.
	idleConnections = 256
)

// newTransport bounds the time without progress rather than the whole request, so a large image
// on a slow link still gets through.
func newTransport(stallTimeout time.Duration) (*http.Transport, error) {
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
	return transport, nil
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
