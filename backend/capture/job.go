package capture

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/onionskin/onionskin/backend/browser"
	"github.com/onionskin/onionskin/backend/manifest"
	"github.com/onionskin/onionskin/backend/pixel"
)

const (
	// A worker that computes for longer than this is not waited for.
	workerPatience = 10 * time.Second
	// A screenshot adds this to its shot's deadline.
	timePerPixel = 500 * time.Nanosecond
)

// message is what a job in the page sends when it pauses or ends. See inpage/host.ts.
type message struct {
	Ask      string       `json:"ask"`
	Patience int          `json:"patience"`
	Clip     browser.Clip `json:"clip"`
	At       int          `json:"at"`
	X        float64      `json:"x"`
	Y        float64      `json:"y"`
	Click    bool         `json:"click"`
	Hover    bool         `json:"hover"`
	Text     string       `json:"text"`

	Error  *string `json:"error"`
	Result *struct {
		Value json.RawMessage `json:"value"`
		Notes []manifest.Note `json:"notes"`
	} `json:"result"`
}

type networkReply struct {
	Moved   bool `json:"moved"`
	Pending int  `json:"pending"`
}

// job runs one of the jobs of inpage/page.ts to its end, doing for it what a page cannot.
func (w *worker) job(ctx context.Context, name string, options, result any) error {
	call := func(function string, arguments ...any) (m message, err error) {
		list, err := json.Marshal(arguments)
		if err == nil {
			err = w.tab.Evaluate(ctx, fmt.Sprintf("onionskin.%s(...%s)", function, list), &m)
		}
		return m, err
	}
	m, err := call("start", name, options)
	for err == nil && m.Ask != "" {
		var reply any
		if reply, err = w.answer(ctx, m); err == nil {
			m, err = call("resume", reply)
		}
	}
	switch {
	case err != nil:
		return err
	case m.Error != nil:
		return errors.New(*m.Error)
	case m.Result == nil:
		// A new document knows nothing of the job.
		return browser.ErrNavigated
	}
	w.notes = append(w.notes, m.Result.Notes...)
	if result == nil {
		return nil
	}
	return json.Unmarshal(m.Result.Value, result)
}

func (w *worker) answer(ctx context.Context, m message) (reply any, err error) {
	switch m.Ask {
	case "workers":
		patient, cancel := context.WithTimeout(ctx, workerPatience)
		defer cancel()
		if w.tab.EvaluateInWorkers(patient, "onionskinIdle()") != nil {
			w.notes = append(w.notes, manifest.Note{Kind: "unsettled", Text: "a worker was still busy"})
		}
		return nil, nil
	case "pointer":
		w.pointed = true
		return nil, w.tab.Point(ctx, m.X, m.Y, m.Click)
	case "type":
		return nil, w.tab.Type(ctx, m.Text)
	case "lift":
		if m.Hover {
			err = w.tab.HoldHover(ctx)
		}
		return nil, cmp.Or(err, w.tab.LiftPointer(ctx))
	case "frame":
		w.extend(time.Second)
		frame, err := w.tab.Screenshot(ctx, m.Clip)
		w.recording.Add(frame, m.At)
		return nil, err
	case "screenshot":
		scale := w.plan.Scale
		width, height := int(m.Clip.Width*scale), int(m.Clip.Height*scale)
		if err := pixel.CheckSize(int64(max(width, 1)), int64(max(height, 1))); err != nil {
			return nil, fmt.Errorf("the page is too large to shoot: %w", err)
		}
		w.extend(time.Duration(width*height) * timePerPixel)
		if w.png, err = w.tab.Screenshot(ctx, m.Clip); err != nil {
			return nil, err
		}
	}
	patient, cancel := context.WithTimeout(ctx, time.Duration(m.Patience)*time.Millisecond)
	defer cancel()
	moved, pending := w.tab.AwaitRequests(patient)
	return networkReply{moved, pending}, nil
}
