package capture

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/onionskin/onionskin/backend/browser"
	"github.com/onionskin/onionskin/backend/motion"
	"github.com/onionskin/onionskin/backend/pixel"
	"github.com/onionskin/onionskin/backend/source"
)

// outcome is how an attempt ended. See inpage/shoot.ts.
type outcome struct {
	Masks        []pixel.Box `json:"masks"`
	Elements     *elements   `json:"elements"`
	StopAt       int         `json:"stopAt"`
	Contaminated bool        `json:"contaminated"`
	PlayError    string      `json:"playError"`
	Blamed       []uint32    `json:"blamed"`
	Injected     []uint32    `json:"injected"`
	Backdrop     uint32      `json:"backdrop"`
	CutOffAt     int         `json:"cutOffAt"`
	Moving       []string    `json:"moving"`
}

// fatal is an error that no other subject would escape, so it ends the run.
type fatal struct{ error }

func (f fatal) Unwrap() error { return f.error }

func isFatal(err error) bool { return errors.As(err, new(fatal)) }

// obtain attempts a take until it has an image, or a failure that is the subject's own.
func (w *worker) obtain(ctx context.Context, t take) (result outcome, err error) {
	if err := w.overBudget(); err != nil {
		return result, err
	}
	for {
		reused, blamed := false, result.Blamed
		err = w.persist(ctx, func(ctx context.Context) (err error) {
			w.png, w.recording, w.notes, result = nil, &motion.Recording{}, nil, outcome{}
			if w.Source.Kind == source.Site {
				return w.shootPage(ctx, t, &result)
			}
			reused, err = w.shootStory(ctx, t, &result)
			return err
		})
		if !reused {
			w.sheets.confirm(blamed, result)
		}
		switch {
		case err != nil:
			return result, err
		case result.StopAt > 0:
			t.options.StopAt = result.StopAt
			continue
		case !result.Contaminated && result.PlayError == "":
			return result, nil
		case reused:
		case !t.options.Paced:
			t.options.Paced = true
		default:
			return result, errors.New(result.PlayError)
		}
		w.preview = nil
	}
}

// persist runs a step under the shot's deadline. A failure that another subject could have caused,
// by crashing the browser or by using the page before, gets another try without that subject.
func (w *worker) persist(ctx context.Context, step func(context.Context) error) error {
	for alone := false; ; {
		reused := w.preview != nil && w.preview.reused
		err := w.try(ctx, alone, step)
		if err == nil {
			return nil
		}
		reused = reused || w.preview != nil && w.preview.reused
		w.preview = nil
		switch {
		case ctx.Err() != nil:
			return fatal{context.Cause(ctx)}
		case errors.Is(err, browser.ErrCrashed) && !alone:
			alone = true
		case isFatal(err), errors.Is(err, errTimeout), !reused:
			return err
		}
	}
}

var errTimeout = errors.New("timed out")

func (w *worker) try(ctx context.Context, alone bool, step func(context.Context) error) error {
	defer w.fleet.take(alone)()
	if err := w.openTab(ctx); err != nil {
		return fatal{err}
	}
	limited, cancel := context.WithCancel(ctx)
	defer cancel()
	w.due = time.Now().Add(seconds(w.plan.Timeout))
	w.deadline = time.AfterFunc(time.Until(w.due), cancel)
	defer w.deadline.Stop()
	err := step(limited)
	if err != nil && limited.Err() != nil {
		reason := "the page hangs or never comes to rest"
		if urls := w.pendingURLs(); len(urls) > 0 {
			reason = "no answer came for " + strings.Join(urls[:min(3, len(urls))], ", ")
		}
		err = fmt.Errorf("%w after %v: %s", errTimeout, seconds(w.plan.Timeout), reason)
	}
	if errors.Is(err, errTimeout) || errors.Is(err, browser.ErrCrashed) {
		w.notes = w.takeNotes()
		w.closeTab()
	}
	return err
}

func (w *worker) pendingURLs() []string {
	// An attempt that replaces its tab can end between the two.
	if w.tab == nil {
		return nil
	}
	return w.tab.PendingURLs()
}

// extend gives the present attempt more time, for work that grows with the page.
func (w *worker) extend(by time.Duration) {
	w.due = w.due.Add(by)
	w.deadline.Reset(time.Until(w.due))
}
