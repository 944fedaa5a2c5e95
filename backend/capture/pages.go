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
	for redirects := 0; ; redirects++ {
		err := w.job(ctx, "page", t.options, result)
		if status := w.tab.Status(); status >= http.StatusBadRequest {
			return fmt.Errorf("the page answers with HTTP %d", status)
		}
		if !errors.Is(err, browser.ErrNavigated) || redirects == maxScriptRedirects {
			return err
		}
	}
}
