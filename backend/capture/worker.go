package capture

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/onionskin/onionskin/backend/browser"
	"github.com/onionskin/onionskin/backend/manifest"
	"github.com/onionskin/onionskin/backend/motion"
	"github.com/onionskin/onionskin/backend/pixel"
	"github.com/onionskin/onionskin/backend/source"
)

// worker shoots one subject after another in a tab of its own.
type worker struct {
	*run
	browser *browser.Browser
	tab     *browser.Tab
	// stored is set once a page may have left cookies or storage in the tab.
	stored bool
	// preview is the Storybook page that the tab holds, if it holds one.
	preview *preview

	// The present attempt's deadline, and what it has gathered.
	deadline  *time.Timer
	due       time.Time
	png       []byte
	recording *motion.Recording
	notes     []manifest.Note
	pointed   bool
	// requests were made for the present batch, in pages that are gone.
	requests []string
}

// outcome is how an attempt ended. See inpage/shoot.ts.
type outcome struct {
	Masks        []pixel.Box `json:"masks"`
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

func (w *worker) work(ctx context.Context, queue <-chan []source.Subject) error {
	for batch := range queue {
		if err := w.shootBatch(ctx, batch); err != nil {
			return err
		}
		// A page that is kept would hide from the tracer what the next file needs of this one's.
		if requests := w.takeRequests(); w.tracer != nil && w.tracer.Saw(batch, requests) || w.Again != nil {
			w.preview = nil
		}
	}
	return nil
}

func (w *worker) shootBatch(ctx context.Context, batch []source.Subject) error {
	parameters := make([]string, len(batch))
	unloadable := w.overBudget()
	if w.Source.Kind == source.Storybook && unloadable == nil {
		unloadable = w.persist(ctx, func(ctx context.Context) (err error) {
			parameters, err = w.loadFile(ctx, batch)
			return err
		})
		if isFatal(unloadable) {
			return unloadable
		}
	}
	notes := tidy(w.takeNotes())
	for i, subject := range batch {
		var takes []take
		if unloadable == nil {
			takes = w.plan.takes(subject, parameters[i])
		} else {
			takes = []take{w.plan.unshot(subject, manifest.Failed, unloadable.Error())}
			takes[0].shot.Notes = notes
		}
		for i, t := range slices.DeleteFunc(takes, w.unwanted) {
			if w.Again != nil && i > 0 {
				w.preview = nil
			}
			t.shot.Reason = cmp.Or(w.blanketReason(), w.reasons[subject.ID], "there is no earlier build")
			if err := w.shoot(ctx, t); err != nil {
				return err
			}
		}
		w.advance(1)
	}
	return nil
}

func (r *run) unwanted(t take) bool {
	return r.Again != nil && !slices.ContainsFunc(r.Again, func(shot *manifest.Shot) bool { return shot.Key == t.shot.Key })
}

func (r *run) overBudget() error {
	if time.Now().After(r.Deadline) {
		return fmt.Errorf("the run's budget of %v minutes ran out before this shot", r.plan.Budget)
	}
	return nil
}

// shoot records one take, as an image or as a failure.
func (w *worker) shoot(ctx context.Context, t take) error {
	shot := t.shot
	if shot.Status != "" {
		w.saver.add(shot)
		return nil
	}
	start := time.Now()
	result, err := w.obtain(ctx, t)
	if isFatal(err) {
		return err
	}
	shot.DurationMs = int(time.Since(start).Milliseconds())
	shot.Notes = tidy(append(w.takeNotes(), shot.Notes...))
	switch {
	case t.guest && result.PlayError != "":
		shot.Status, shot.Error = manifest.Skipped, "its play function fails here, outside the story's own viewports"
	case err != nil:
		shot.Status, shot.Error = manifest.Failed, storable(err.Error(), maxErrorRunes)
	case t.subject.Test:
		shot.Status, shot.Error = manifest.Skipped, "a test, which passed"
	}
	if shot.Status != "" {
		w.saver.add(shot)
		return nil
	}
	png := w.png
	shot.Masks = scaled(result.Masks, w.plan.Scale)
	var recording *motion.Recording
	if w.plan.Motion {
		var notes []manifest.Note
		if recording, notes, err = w.record(ctx, t); err != nil {
			return err
		}
		shot.Notes = tidy(append(shot.Notes, notes...))
	}
	w.saver.save(shot, png, recording)
	return nil
}

// scaled turns CSS pixels into an image's.
func scaled(boxes []pixel.Box, scale float64) (out []pixel.Box) {
	by := func(length int) int { return int(math.Round(float64(length) * scale)) }
	for _, b := range boxes {
		out = append(out, pixel.Box{X: by(b.X), Y: by(b.Y), Width: by(b.Width), Height: by(b.Height)})
	}
	return out
}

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
	w.tab, w.preview, w.stored = nil, nil, false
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
