package capture

import (
	"context"
	"strings"

	"github.com/onionskin/onionskin/backend/manifest"
	"github.com/onionskin/onionskin/backend/motion"
)

// A recording that changed within this time of its end never settled.
const settledMs = 1000

// record renders a take again with motion allowed. A recording is only for review, so its failure
// is a note on the shot, and only an error that ends the run is returned.
func (w *worker) record(ctx context.Context, t take) (*motion.Recording, []manifest.Note, error) {
	t.options.Record, t.screen.Media.ReducedMotion = true, "no-preference"
	result, err := w.obtain(ctx, t)
	w.takeNotes()
	switch {
	case isFatal(err):
		return nil, nil, err
	case err != nil:
		return nil, []manifest.Note{{Kind: "motion", Text: "no recording: " + err.Error()}}, nil //nolint:nilerr // The note carries it.
	case !w.recording.Moved():
		return nil, nil, nil
	case result.CutOffAt > 0 && result.CutOffAt-w.recording.LastChangeMs() <= settledMs:
		return w.recording, []manifest.Note{{Kind: "motion", Text: "never settled: " + strings.Join(result.Moving, ", ") + " still moving"}}, nil
	}
	return w.recording, nil, nil
}
