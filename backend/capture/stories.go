package capture

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/onionskin/onionskin/backend/browser"
	"github.com/onionskin/onionskin/backend/manifest"
	"github.com/onionskin/onionskin/backend/source"
)

const (
	// A page is replaced after this many stories, so that what they leak does not add up.
	storiesPerPage = 250
	leaveTimeout   = 5 * time.Second
)

// preview is the state of a tab's Storybook page.
type preview struct {
	// file is the stories file that was loaded last, and shown counts the stories rendered.
	file  string
	shown int
	// mounted is set while a story is on show, and reused once anything preceded the present one.
	mounted, reused bool
	// What went wrong while starting, or while loading the file, concerns every story after it.
	bootNotes, fileNotes []manifest.Note
}

func (w *worker) boot(ctx context.Context, entries any) error {
	earlier := w.takeRequests()
	defer func() { w.requests = earlier }()
	url := w.Source.Preview
	if w.plan.IsChromatic {
		url += "?chromatic=true"
	}
	if err := w.visit(ctx, url, w.plan.screen(w.plan.Viewports[0], browser.Media{})); err != nil {
		return fatal{err}
	}
	if err := w.job(ctx, "boot", map[string]bool{"list": entries != nil}, entries); err != nil {
		for _, note := range tidy(w.takeNotes()) {
			err = fmt.Errorf("%w\n  %s", err, note.Text)
		}
		return fatal{err}
	}
	if requests := w.takeRequests(); w.tracer != nil {
		w.tracer.SawPreview(requests)
	}
	w.preview = &preview{bootNotes: w.takeNotes()}
	return nil
}

// listStories asks the page, for a Storybook that has no index.
func (w *worker) listStories(ctx context.Context) error {
	var entries json.RawMessage
	if err := w.persist(ctx, func(ctx context.Context) error { return w.boot(ctx, &entries) }); err != nil {
		return err
	}
	return w.Source.SetEntries(string(entries))
}

// clearPage leaves the tab with a started Storybook that shows nothing and bears no trace of a story.
func (w *worker) clearPage(ctx context.Context, leavingFile bool) error {
	if p := w.preview; p != nil && (p.mounted || leavingFile && p.file != "") {
		clean := false
		limited, cancel := context.WithTimeout(ctx, leaveTimeout)
		defer cancel()
		if p.shown < storiesPerPage && w.job(limited, "leave", map[string]bool{"leavingFile": leavingFile}, &clean) != nil {
			// The page may hang, and a hung page does not navigate.
			w.closeTab()
			if err := w.openTab(ctx); err != nil {
				return fatal{err}
			}
		}
		w.takeNotes()
		p.mounted, p.reused = false, true
		if !clean {
			w.preview = nil
		}
	}
	if w.preview == nil {
		return w.boot(ctx, nil)
	}
	return nil
}

// loadFile imports the stories of one file, and returns each one's parameters as JSON.
func (w *worker) loadFile(ctx context.Context, stories []source.Subject) (parameters []string, err error) {
	if err := w.clearPage(ctx, true); err != nil {
		return nil, err
	}
	ids := make([]string, len(stories))
	for i, story := range stories {
		ids[i] = story.ID
	}
	var loaded []json.RawMessage
	if err := w.job(ctx, "load", map[string]any{"ids": ids}, &loaded); err != nil {
		return nil, err
	}
	w.preview.file, w.preview.fileNotes = fileOf(stories[0]), w.takeNotes()
	for _, story := range loaded {
		parameters = append(parameters, string(story))
	}
	return parameters, nil
}

// shootStory also reports whether the page had been used before.
func (w *worker) shootStory(ctx context.Context, t take, result *outcome) (reused bool, err error) {
	if err := w.clearPage(ctx, false); err != nil {
		return false, err
	}
	if w.preview.file != fileOf(t.subject) {
		if _, err := w.loadFile(ctx, []source.Subject{t.subject}); err != nil {
			return false, err
		}
	}
	p := w.preview
	p.mounted = true
	p.shown++
	w.notes = slices.Concat(p.bootNotes, p.fileNotes)
	if err := w.tab.Emulate(ctx, t.screen); err != nil {
		return p.reused, err
	}
	options := struct {
		takeOptions
		Trusted []uint32 `json:"trusted"`
	}{t.options, w.sheets.trusted()}
	return p.reused, w.job(ctx, "story", options, result)
}
