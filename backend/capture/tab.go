package capture

import (
	"cmp"
	"context"
	"fmt"

	"github.com/onionskin/onionskin/backend/browser"
	"github.com/onionskin/onionskin/backend/manifest"
)

func (w *worker) openTab(ctx context.Context) (err error) {
	if w.tab != nil && w.browser.Alive() {
		return nil
	}
	w.closeTab()
	if w.browser, err = w.fleet.browser(ctx); err != nil {
		return err
	}
	w.tab, err = w.browser.NewTab(ctx, browser.TabOptions{
		PageScript: w.script.page, WorkerScript: w.script.worker, Locale: w.plan.Locale, TimeZone: w.plan.TimeZone,
	})
	return err
}

func (w *worker) closeTab() {
	if w.tab != nil {
		w.requests = w.takeRequests()
		w.tab.Close()
	}
	w.tab, w.preview, w.stored, w.served = nil, nil, false, 0
}

// visit opens a URL as a first-time visitor.
func (w *worker) visit(ctx context.Context, url string, screen browser.Screen) error {
	w.preview = nil
	if w.stored {
		if err := w.forget(ctx); err != nil {
			return err
		}
	}
	w.stored = true
	if err := cmp.Or(w.tab.SetCookies(ctx, w.Source.Origin, w.Source.Cookies), w.tab.Emulate(ctx, screen)); err != nil {
		return err
	}
	w.notes = nil
	w.tab.TakeIncidents()
	if err := w.tab.Navigate(ctx, url); err != nil {
		return fmt.Errorf("cannot open %s: %w", url, err)
	}
	return nil
}

// forget clears what the last page stored. A page that hangs is replaced with its tab.
func (w *worker) forget(ctx context.Context) error {
	limited, cancel := context.WithTimeout(ctx, leaveTimeout)
	defer cancel()
	var origin string
	if w.job(limited, "forget", nil, &origin) != nil {
		w.closeTab()
		return w.openTab(ctx)
	}
	return w.tab.Forget(ctx, origin)
}

// takeRequests returns the URLs that were requested since the last call.
func (w *worker) takeRequests() []string {
	requests := w.requests
	w.requests = nil
	if w.tab == nil {
		return requests
	}
	return append(requests, w.tab.TakeRequests()...)
}

func (w *worker) takeNotes() []manifest.Note {
	notes := w.notes
	w.notes = nil
	if w.tab == nil {
		return notes
	}
	return append(notes, incidentNotes(w.tab.TakeIncidents())...)
}
