package store

import (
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
	if info.Size > limit {
		return nil, info, fmt.Errorf("%s is %w of %d bytes", key, ErrTooLarge, limit)
	}
	data := make([]byte, info.Size)
	if _, err := io.ReadFull(body, data); err != nil {
		return nil, Info{}, fmt.Errorf("read %s in %s: %w", key, s, err)
	}
	return data, info, nil
}
