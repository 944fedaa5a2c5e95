package capture

import (
	"context"
	"sync"

	"github.com/onionskin/onionskin/backend/browser"
)

// fleet keeps one browser running, and starts another when it crashes.
type fleet struct {
	options browser.Options
	mu      sync.Mutex
	current *browser.Browser
	failure error
	// turn is held shared for each shot, and alone for one that is suspected of a crash.
	turn sync.RWMutex
}

func newFleet(options browser.Options) *fleet {
	return &fleet{options: options}
}

// browser returns a live browser. Once one has failed to start, no other is tried.
func (f *fleet) browser(ctx context.Context) (*browser.Browser, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.current != nil && !f.current.Alive() {
		f.current.Close()
		f.current = nil
	}
	if f.current == nil && f.failure == nil {
		f.current, f.failure = browser.Start(ctx, f.options)
	}
	return f.current, f.failure
}

// take waits for a turn in the browser, and returns the function that ends it.
func (f *fleet) take(alone bool) (release func()) {
	if alone {
		f.turn.Lock()
		return f.turn.Unlock
	}
	f.turn.RLock()
	return f.turn.RUnlock
}

func (f *fleet) close() {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.current != nil {
		f.current.Close()
	}
}
