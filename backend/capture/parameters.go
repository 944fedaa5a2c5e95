package capture

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/onionskin/onionskin/backend/browser"
	"github.com/onionskin/onionskin/backend/config"
	"github.com/onionskin/onionskin/backend/manifest"
	"github.com/onionskin/onionskin/backend/pixel"
	"github.com/onionskin/onionskin/backend/source"
)

// wishes are the run's settings as one subject's own change them.
type wishes struct {
	skip      bool
	options   takeOptions
	rules     pixel.Rules
	media     browser.Media
	modes     map[string]map[string]any
	viewports []config.Viewport
	notes     []manifest.Note
	// named holds the Storybook's own viewports.
	named gjson.Result
}

// wishes reads other tools' parameters first, so that those under "onionskin" win.
func (p *plan) wishes(subject source.Subject, parameters gjson.Result) (*wishes, error) {
	w := &wishes{rules: p.rules, modes: map[string]map[string]any{}}
	maps.Copy(w.modes, p.Modes)
	w.options = takeOptions{
		Treatment: p.Treatment, MaskFrames: p.MaskFrames, Frame: "page",
		URL: subject.URL, ID: subject.ID, Test: subject.Test, PlayTimeout: seconds(p.PlayTimeout).Milliseconds(),
	}
	if p.kind == source.Site {
		for _, page := range p.Site.Pages {
			if matches(page.Match, subject) {
				w.treat(page.Treatment)
			}
		}
		return w, nil
	}
	if p.Crop {
		w.options.Frame = "crop"
	}
	w.readStorybookViewport(parameters)
	if err := w.readChromatic(parameters.Get("chromatic")); err != nil {
		return nil, fmt.Errorf("parameters.chromatic: %w", err)
	}
	name := "visualRegression"
	if parameters.Get(name).Type == gjson.Null {
		name = "lostpixel"
	}
	if err := w.readLostPixel(parameters.Get(name)); err != nil {
		return nil, fmt.Errorf("parameters.%s: %w", name, err)
	}
	if err := w.readOwn(parameters.Get("onionskin")); err != nil {
		return nil, fmt.Errorf("parameters.onionskin: %w", err)
	}
	return w, w.rules.Validate()
}

func firstSet(values ...gjson.Result) gjson.Result {
	for _, value := range values {
		if value.Type != gjson.Null {
			return value
		}
	}
	return gjson.Result{}
}

func (w *wishes) treat(more config.Treatment) {
	t := &w.options.Treatment
	t.Delay, t.WaitFor = cmp.Or(more.Delay, t.Delay), cmp.Or(more.WaitFor, t.WaitFor)
	t.Mask, t.Steps = slices.Concat(t.Mask, more.Mask), slices.Concat(t.Steps, more.Steps)
}

// selectors reads one selector or a list, each a string or {selector}.
func selectors(value gjson.Result) (list []string) {
	for _, item := range value.Array() {
		list = append(list, firstSet(item.Get("selector"), item).String())
	}
	return list
}

func (w *wishes) readChromatic(c gjson.Result) error {
	w.skip = c.Get("disableSnapshot").Bool() || c.Get("disable").Bool()
	w.treat(config.Treatment{Delay: int(c.Get("delay").Int()), Mask: selectors(c.Get("ignoreSelectors"))})
	if threshold := c.Get("diffThreshold"); threshold.Type != gjson.Null {
		w.rules.Threshold, w.rules.Tolerance = threshold.Float(), nil
	}
	if include := c.Get("diffIncludeAntiAliasing"); include.IsBool() {
		w.rules.IncludeAntiAliasing = include.Bool()
	}
	w.options.FirstFrame = c.Get("pauseAnimationAtEnd").Type == gjson.False
	if c.Get("cropToViewport").Bool() {
		w.options.Frame = "viewport"
	}
	w.media = browser.Media{Type: c.Get("media").Str, ReducedMotion: c.Get("prefersReducedMotion").Str, ForcedColors: c.Get("forcedColors").Str}
	return cmp.Or(w.addModes(c.Get("modes")), w.addViewports(c.Get("viewports")))
}

func (w *wishes) readLostPixel(l gjson.Result) error {
	w.skip = w.skip || l.Get("disable").Bool()
	w.treat(config.Treatment{Delay: int(l.Get("waitBeforeScreenshot").Int()), Mask: selectors(l.Get("mask"))})
	// There, a threshold is an amount of change and not a colour distance.
	if threshold := l.Get("threshold"); threshold.Type != gjson.Null {
		w.rules.MaxChanged = threshold.Float()
	}
	return w.addViewports(l.Get("breakpoints"))
}

func (w *wishes) readOwn(own gjson.Result) error {
	if own.Type != gjson.Null && !own.IsObject() {
		return fmt.Errorf("it must be an object, not %s", own.Raw)
	}
	// Decoding writes through these, which the run's rules share.
	w.rules.Ignore = slices.Clone(w.rules.Ignore)
	if w.rules.Tolerance != nil {
		w.rules.Tolerance = new(*w.rules.Tolerance)
	}
	// A tolerance replaces the threshold, so the run's would silence the story's.
	if firstSet(own.Get("threshold"), own.Get("thresholds.threshold")).Exists() {
		w.rules.Tolerance = nil
	}
	crop := w.options.Frame == "crop"
	fields := map[string]any{
		"skip": &w.skip, "flaky": &w.options.Flaky, "delay": &w.options.Delay, "waitFor": &w.options.WaitFor,
		"crop": &crop, "maskFrames": &w.options.MaskFrames, "thresholds": &w.rules,
		"threshold": &w.rules.Threshold, "tolerance": &w.rules.Tolerance, "maxChanged": &w.rules.MaxChanged,
		"includeAntiAliasing": &w.rules.IncludeAntiAliasing, "ignore": &w.rules.Ignore,
	}
	for key, value := range own.ForEach {
		var err error
		switch name := key.Str; {
		case !own.IsObject():
		case name == "mask":
			w.treat(config.Treatment{Mask: selectors(value)})
		case name == "viewports":
			err = w.addViewports(value)
		case name == "modes":
			err = w.addModes(value)
		case fields[name] == nil:
			w.notes = append(w.notes, manifest.Note{Kind: "parameter", Text: fmt.Sprintf("parameters.onionskin.%s is unknown, and was ignored", name)})
		case json.Unmarshal([]byte(value.Raw), fields[name]) != nil:
			err = fmt.Errorf("%s cannot be %s", name, value.Raw)
		}
		if err != nil {
			return err
		}
	}
	if own.Get("crop").IsBool() {
		w.options.Frame = map[bool]string{true: "crop", false: "page"}[crop]
	}
	return nil
}

// addModes stacks modes on those that the story has so far. {disable: true} takes one away.
func (w *wishes) addModes(modes gjson.Result) error {
	if modes.Type == gjson.Null {
		return nil
	}
	for name, mode := range modes.ForEach {
		globals, ok := mode.Value().(map[string]any)
		switch {
		case !ok || name.Str == "":
			return fmt.Errorf("modes must map names to globals, not be %s", modes.Raw)
		case mode.Get("disable").Bool():
			delete(w.modes, name.Str)
		default:
			delete(globals, "disable")
			w.modes[name.Str] = globals
		}
	}
	return nil
}
