// Package remote is a capture server's client. To the rest of the program, a server is a store and
// a way to shoot, so every command works with one as it does without.
package remote

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
	"time"

	"github.com/onionskin/onionskin/backend/api"
	"github.com/onionskin/onionskin/backend/store"
)

const (
	// patience is how long a server may be away, as for a restart.
	patience      = 10 * time.Minute
	longestPause  = 2 * time.Second
	parallelFiles = 16
)

// Client is safe for concurrent use.
type Client struct {
	// URL has no final slash.
	URL     string
	Session api.Session
	token   string
	say     func(format string, args ...any)
	http    http.Client
	// reached is set once the server has answered. Until then, a wrong address fails at once.
	reached, away atomic.Bool
}

// Open asks a server whose token this is. Say is told of waits.
func Open(ctx context.Context, address, token string, say func(string, ...any)) (*Client, error) {
	u, err := url.Parse(address)
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Host == "" || u.User != nil || u.RawQuery != "" {
		return nil, fmt.Errorf("--server is like https://shots.example.com, and the token goes in %s", api.TokenVariable)
	}
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.MaxIdleConnsPerHost, transport.ResponseHeaderTimeout = 2*parallelFiles, 2*time.Minute
	c := &Client{URL: strings.TrimRight(address, "/"), token: strings.TrimSpace(token), say: say}
	c.http = http.Client{Transport: transport, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	if err = c.Call(ctx, http.MethodGet, "session", nil, &c.Session); errors.Is(err, fs.ErrNotExist) {
		err = fmt.Errorf("there is no Onionskin server at %s: give the address that onionskin serve prints", c.URL)
	}
	return c, err
}

// Call sends a value to a route as JSON, and reads the reply into another. Either may be nil.
func (c *Client) Call(ctx context.Context, method, route string, value, into any) (err error) {
	var body []byte
	if value != nil {
		if body, err = json.Marshal(value); err != nil {
			return err
		}
	}
	reply, err := c.send(ctx, method, route, body, nil)
	if err == nil && into != nil && json.Unmarshal(reply.body, into) != nil {
		err = fmt.Errorf("%s does not answer as an Onionskin server does", c.URL)
	}
	return err
}

type reply struct {
	status int
	header http.Header
	body   []byte
	// repeated is set if an earlier try may have reached the server.
	repeated bool
}

// send repeats a request for as long as the server is away or failing.
func (c *Client) send(ctx context.Context, method, route string, body []byte, header http.Header) (reply, error) {
	deadline := time.Now().Add(patience)
	for try := 0; ; try++ {
		r, err := c.once(ctx, method, route, body, header)
		r.repeated = try > 0
		if err == nil && r.status < http.StatusInternalServerError {
			c.reached.Store(true)
			c.away.Store(false)
			return r, c.refusal(r)
		}
		if err = cmp.Or(ctx.Err(), err, c.refusal(r)); ctx.Err() != nil || r.status == 0 && !c.reached.Load() || time.Now().After(deadline) {
			return r, fmt.Errorf("cannot reach the server at %s: %w", c.URL, err)
		}
		if !c.away.Swap(true) {
			c.say("Waiting up to %v minutes for the server: %v", patience.Minutes(), err)
		}
		select {
		case <-time.After(min(100*time.Millisecond<<min(try, 5), longestPause)):
		case <-ctx.Done():
		}
	}
}

func (c *Client) once(ctx context.Context, method, route string, body []byte, header http.Header) (reply, error) {
	request, err := http.NewRequestWithContext(ctx, method, c.URL+api.Prefix+route, bytes.NewReader(body))
	if err != nil {
		return reply{}, err
	}
	if maps.Copy(request.Header, header); c.token != "" {
		request.Header.Set("Authorization", "Bearer "+c.token)
	}
	response, err := c.http.Do(request)
	if err != nil {
		return reply{}, err
	}
	defer response.Body.Close()
	content, err := io.ReadAll(response.Body)
	return reply{status: response.StatusCode, header: response.Header, body: content}, err
}

// refused is a server's own words, and the error that they stand for, if any.
type refused struct {
	text string
	kind error
}

func (r refused) Error() string { return r.text }
func (r refused) Unwrap() error { return r.kind }

func (c *Client) refusal(r reply) error {
	if r.status == http.StatusOK {
		return nil
	}
	text := fmt.Sprintf("%s answered %d %s", c.URL, r.status, http.StatusText(r.status))
	if strings.HasPrefix(r.header.Get("Content-Type"), "text/plain") && len(r.body) > 0 && r.status != http.StatusNotFound {
		text = fmt.Sprintf("the server says: %.500s", bytes.TrimSpace(r.body))
	}
	if r.status == http.StatusUnauthorized && c.token != "" {
		text = fmt.Sprintf("%s does not know the token in %s, or it has been revoked", c.URL, api.TokenVariable)
	}
	return refused{text, map[int]error{
		http.StatusNotFound: fs.ErrNotExist, http.StatusUnauthorized: fs.ErrPermission, http.StatusForbidden: fs.ErrPermission,
		http.StatusPreconditionFailed: store.ErrConflict,
	}[r.status]}
}
