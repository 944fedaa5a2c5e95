package guard

import (
	"context"
	"encoding/binary"
	"errors"
	"io"
	"net"
	"strconv"
	"time"
)

// The part of SOCKS5 (RFC 1928) that Chromium speaks: TCP to a host given as text, without a login.
// Unlike an HTTP proxy, it leaves every byte between the browser and a server as it is.
const (
	socksVersion = 5
	noLogin      = 0
	connect      = 1
	ipv4Host     = 1
	textHost     = 3
	succeeded    = 0
	failed       = 1

	acceptPause = 50 * time.Millisecond
)

func (g *Gate) serve(ctx context.Context) {
	for ctx.Err() == nil {
		client, err := g.listener.Accept()
		if err != nil {
			// Descriptors can run out for a moment.
			time.Sleep(acceptPause)
			continue
		}
		go g.tunnel(ctx, client)
	}
}

func (g *Gate) tunnel(ctx context.Context, client net.Conn) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	context.AfterFunc(ctx, func() { _ = client.Close() })
	hostPort, err := handshake(client)
	if err != nil {
		return
	}
	reply := func(code byte) { _, _ = client.Write([]byte{socksVersion, code, 0, ipv4Host, 0, 0, 0, 0, 0, 0}) }
	server, err := g.guard.dial(ctx, "tcp", hostPort)
	if err != nil {
		if refusal := Refusal(""); errors.As(err, &refusal) {
			g.refused.Store(hostPort, refusal)
		}
		reply(failed)
		return
	}
	context.AfterFunc(ctx, func() { _ = server.Close() })
	reply(succeeded)
	go func() {
		// A server can answer and stop reading before it has the whole request, so a failure to
		// write must not cut off its answer.
		_, _ = io.Copy(server, client)
		_, _ = io.Copy(io.Discard, client)
		cancel()
	}()
	_, _ = io.Copy(client, server)
}

// handshake returns the host:port that a client asks for.
func handshake(client io.ReadWriter) (hostPort string, err error) {
	read := func(length int) []byte {
		data := make([]byte, length)
		if err == nil {
			_, err = io.ReadFull(client, data)
		}
		return data
	}
	if read(1)[0] != socksVersion {
		return "", errors.ErrUnsupported
	}
	read(int(read(1)[0]))
	if err == nil {
		_, err = client.Write([]byte{socksVersion, noLogin})
	}
	if [4]byte(read(4)) != [4]byte{socksVersion, connect, 0, textHost} {
		return "", errors.ErrUnsupported
	}
	host := string(read(int(read(1)[0])))
	port := binary.BigEndian.Uint16(read(2))
	return net.JoinHostPort(host, strconv.Itoa(int(port))), err
}
