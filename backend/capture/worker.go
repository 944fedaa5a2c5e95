package capture

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/onionskin/onionskin/backend/browser"
	"github.com/onionskin/onionskin/backend/manifest"
	"github.com/onionskin/onionskin/backend/motion"
	"github.com/onionskin/onionskin/backend/pixel"
	"github.com/onionskin/onionskin/backend/source"
)

// subjectsPerTab bounds a renderer's memory: a page keeps every module that it has loaded.
const subjectsPerTab = 80

// worker shoots one subject after another in a tab of its own.
type worker struct {
	*run
	browser *browser.Browser
	tab     *browser.Tab
	// stored is set once a page may have left cookies or storage in the tab.
	stored bool
	// served counts the subjects that the tab has shown.
	served int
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

func (w *worker) work(ctx context.Context, queue <-chan []source.Subject) error {
	for batch := range queue {
		if err := w.shootBatch(ctx, batch); err != nil {
			return err
		}
		// A page that is kept would hide from the tracer what the next file needs of this one's.
		if requests := w.takeRequests(); w.tracer != nil && w.tracer.Saw(batch, requests) || w.Again != nil {
			w.preview = nil
		}
		if w.served += len(batch); w.served >= subjectsPerTab {
			w.closeTab()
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
	var record []byte
	if result.Elements != nil {
		record = result.Elements.encode(w.plan.Scale, &w.images)
	}
	w.saver.save(shot, png, record, recording)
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
