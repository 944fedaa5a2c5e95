package browser

import (
	"context"

	"github.com/tidwall/gjson"
)

// worker is a dedicated worker of a tab's page.
type worker struct {
	session *session
	// started is closed once the worker has its script and has been let run.
	started chan struct{}
}

func (t *Tab) adoptWorker(id string) {
	w := &worker{started: make(chan struct{})}
	w.session = t.browser.link.attach(id, func(method string, params gjson.Result) { t.handle(id, method, params) })
	t.workers.Store(id, w)
	go func() {
		defer close(w.started)
		ctx, cancel := context.WithTimeout(context.Background(), callTimeout)
		defer cancel()
		// A worker can end at any time, and then there is nothing to wait for.
		_ = watch(ctx, w.session)
		_ = evaluate(ctx, w.session, t.options.WorkerScript, nil)
		_ = w.session.Runtime.RunIfWaitingForDebugger(ctx)
	}()
}

// EvaluateInWorkers awaits an expression in each of the page's workers. A worker answers only
// between its tasks, so this also waits for those that are computing.
func (t *Tab) EvaluateInWorkers(ctx context.Context, expression string) error {
	for _, value := range t.workers.Range {
		w := value.(*worker)
		select {
		case <-w.started:
			_ = evaluate(ctx, w.session, expression, nil)
		case <-ctx.Done():
		}
	}
	return ctx.Err()
}
