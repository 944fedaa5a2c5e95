package browser

import (
	"context"

	"github.com/mafredri/cdp/protocol/debugger"
	"github.com/mafredri/cdp/protocol/runtime"
	"github.com/tidwall/gjson"
)

// worker is a dedicated worker of a tab's page.
type worker struct {
	session *session
	// started is closed once the worker has been given our script and let run.
	started chan struct{}
}

func (t *Tab) adoptWorker(id string) {
	w := &worker{started: make(chan struct{})}
	paused := make(chan struct{}, 1)
	w.session = t.browser.link.attach(id, func(method string, params gjson.Result) {
		if method == "Debugger.paused" && len(paused) == 0 {
			paused <- struct{}{}
		}
		t.handle(id, method, params)
	})
	t.workers.Store(id, w)
	go func() {
		defer close(w.started)
		ctx, cancel := context.WithTimeout(w.session.ctx, callTimeout)
		defer cancel()
		// A worker can end at any time, and then there is nothing to wait for.
		s := w.session
		_ = watch(ctx, s)
		// A worker that waits to start has no timers yet, so it is stopped again at its first script.
		_, _ = s.Debugger.Enable(ctx, nil)
		_, _ = s.Debugger.SetInstrumentationBreakpoint(ctx, debugger.NewSetInstrumentationBreakpointArgs("beforeScriptExecution"))
		_ = s.Runtime.RunIfWaitingForDebugger(ctx)
		select {
		case <-paused:
			_, _ = s.Runtime.Evaluate(ctx, runtime.NewEvaluateArgs(t.options.WorkerScript).SetDisableBreaks(true))
			_ = s.Debugger.Disable(ctx)
		case <-ctx.Done():
		}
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
