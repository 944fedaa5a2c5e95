package store

import (
	"context"
	"errors"
	"math/rand/v2"
	"time"
)

const (
	// One writer wins each round, so this many at once are all sure to finish.
	maxAttempts = 64
	backoffStep = 10 * time.Millisecond
)

// RetryConflicts repeats a read followed by a conditional write until it meets no ErrConflict.
func RetryConflicts(ctx context.Context, update func() error) error {
	for attempt := 1; ; attempt++ {
		err := update()
		if !errors.Is(err, ErrConflict) || attempt == maxAttempts {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(rand.N(time.Duration(attempt) * backoffStep)):
		}
	}
}
