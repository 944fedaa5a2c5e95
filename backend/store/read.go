package store

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
)

// ErrTooLarge means that an object is over the limit that its reader set.
var ErrTooLarge = errors.New("larger than the limit")

// Read returns a whole object of at most limit bytes. With ErrTooLarge, Info is still set.
func Read(ctx context.Context, s Store, key string, limit int64) ([]byte, Info, error) {
	body, info, err := s.Get(ctx, key)
	if err != nil {
		return nil, Info{}, err
	}
	defer body.Close()
	var data bytes.Buffer
	if info.Size <= limit {
		data.Grow(int(max(info.Size, 0)) + bytes.MinRead)
		if _, err := data.ReadFrom(io.LimitReader(body, limit+1)); err != nil {
			return nil, Info{}, fmt.Errorf("read %s in %s: %w", key, s, err)
		}
	}
	if max(info.Size, int64(data.Len())) > limit {
		return nil, info, fmt.Errorf("%s is %w of %d bytes", key, ErrTooLarge, limit)
	}
	return data.Bytes(), info, nil
}
