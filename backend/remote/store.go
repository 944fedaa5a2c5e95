package remote

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"

	"github.com/onionskin/onionskin/backend/api"
	"github.com/onionskin/onionskin/backend/store"
)

func (c *Client) object(ctx context.Context, method, key string, body []byte, header http.Header) (reply, store.Info, error) {
	if err := store.CheckKey(key); err != nil {
		return reply{}, store.Info{}, err
	}
	r, err := c.send(ctx, method, "store/"+(&url.URL{Path: key}).EscapedPath(), body, header)
	if err != nil {
		return r, store.Info{}, fmt.Errorf("%s: %w", key, err)
	}
	info := store.Info{Key: key, Version: r.header.Get(api.VersionHeader)}
	info.Size, _ = strconv.ParseInt(r.header.Get("Content-Length"), 10, 64)
	info.Modified, _ = http.ParseTime(r.header.Get("Last-Modified"))
	return r, info, nil
}

// Get implements store.Store.
func (c *Client) Get(ctx context.Context, key string) (io.ReadCloser, store.Info, error) {
	r, info, err := c.object(ctx, http.MethodGet, key, nil, nil)
	if err != nil {
		return nil, info, err
	}
	info.Size = int64(len(r.body))
	return io.NopCloser(bytes.NewReader(r.body)), info, nil
}

// Stat implements store.Store.
func (c *Client) Stat(ctx context.Context, key string) (store.Info, error) {
	_, info, err := c.object(ctx, http.MethodHead, key, nil, nil)
	return info, err
}

// Put implements store.Store. The server chooses the object's headers.
func (c *Client) Put(ctx context.Context, key string, data []byte, options store.PutOptions) error {
	header := http.Header{}
	if header.Set(api.VersionHeader, options.IfVersion); options.IfAbsent {
		header.Set("If-None-Match", "*")
	}
	r, _, err := c.object(ctx, http.MethodPut, key, data, header)
	// After a lost reply, the other writer may have been this one.
	if errors.Is(err, store.ErrConflict) && r.repeated {
		if found, _, readErr := c.object(ctx, http.MethodGet, key, nil, nil); readErr == nil && bytes.Equal(found.body, data) {
			return nil
		}
	}
	return err
}

// Copy implements store.Store.
func (c *Client) Copy(context.Context, string, string) error {
	return fmt.Errorf("a server does not copy objects: %w", errors.ErrUnsupported)
}

// List implements store.Store.
func (c *Client) List(ctx context.Context, folder string) (infos []store.Info, err error) {
	err = c.Call(ctx, http.MethodGet, "list?folder="+url.QueryEscape(folder), nil, &infos)
	return infos, err
}

// Folders implements store.Store.
func (c *Client) Folders(ctx context.Context) (names []string, err error) {
	err = c.Call(ctx, http.MethodGet, "folders", nil, &names)
	return names, err
}

// Delete implements store.Store.
func (c *Client) Delete(ctx context.Context, key string) error {
	_, _, err := c.object(ctx, http.MethodDelete, key, nil, nil)
	return err
}

func (c *Client) String() string { return c.URL }
