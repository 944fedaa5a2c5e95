package capture

import (
	"context"
	"errors"
	"fmt"
	"net/http"

	"github.com/onionskin/onionskin/backend/browser"
)

const maxScriptRedirects = 5

func (w *worker) shootPage(ctx context.Context, t take, result *outcome) error {
	if err := w.visit(ctx, t.subject.URL, t.screen); err != nil {
		return err
	}
	for index := range t.options.Steps {
		if err := w.follow(ctx, "step", map[string]any{"options": t.options, "index": index}, nil); err != nil {
			return fmt.Errorf("step %d: %w", index+1, err)
		}
	}
	return w.follow(ctx, "page", t.options, result)
}

// follow starts a job again in each document that the page sends the tab on to. A step that has
// used the pointer is done by then.
func (w *worker) follow(ctx context.Context, name string, options, result any) error {
	for redirects := 0; ; redirects++ {
		w.pointed = false
		err := w.job(ctx, name, options, result)
		if errors.Is(err, browser.ErrNavigated) && w.pointed {
			return w.tab.LiftPointer(ctx)
		}
		if status := w.tab.Status(); status >= http.StatusBadRequest {
			return fmt.Errorf("the page answers with HTTP %d", status)
		}
		if !errors.Is(err, browser.ErrNavigated) || redirects == maxScriptRedirects {
			return err
		}
	}
}
