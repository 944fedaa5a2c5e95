package capture

import (
	"context"
	"crypto/sha256"
	"fmt"
	"maps"

	"github.com/onionskin/onionskin/backend/browser"
)

// method is raised whenever a change to capture can move pixels.
const method = "1"

// measureEnvironment names all but the source that decides the pixels.
func (w *worker) measureEnvironment(ctx context.Context) (environment map[string]string, err error) {
	err = w.persist(ctx, func(ctx context.Context) error {
		// A blank page has none of the source's web fonts.
		if err := w.visit(ctx, "about:blank", w.plan.screen(w.plan.Viewports[0], browser.Media{})); err != nil {
			return err
		}
		w.stored = false
		return w.job(ctx, "environment", nil, &environment)
	})
	if err != nil {
		return nil, err
	}
	maps.Copy(environment, map[string]string{"browser": w.browser.Product, "browserKind": w.browser.Kind, "method": method})
	if w.browser.Flags != "" {
		environment["flags"] = fmt.Sprintf("%.4x", sha256.Sum256([]byte(w.browser.Flags)))
	}
	return environment, nil
}
