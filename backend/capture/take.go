package capture

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/onionskin/onionskin/backend/browser"
	"github.com/onionskin/onionskin/backend/config"
	"github.com/onionskin/onionskin/backend/manifest"
	"github.com/onionskin/onionskin/backend/source"
)

// A site is shown to anything narrower as to a phone.
const touchBelow = 768

// take is one shot to be made. One whose status is set already needs no browser.
type take struct {
	subject source.Subject
	shot    manifest.Shot
	screen  browser.Screen
	options takeOptions
	// guest is set in a viewport that the story was not written for.
	guest bool
}

// takeOptions are what the page needs to know. See ShotOptions and its kin in inpage.
type takeOptions struct {
	config.Treatment
	MaskFrames bool   `json:"maskFrames"`
	Frame      string `json:"frame"`
	FirstFrame bool   `json:"firstFrame"`
	StopAt     int    `json:"stopAt"`
	Record     bool   `json:"record"`
	Causes     bool   `json:"causes"`

	URL string `json:"url"`

	ID          string         `json:"id"`
	Globals     map[string]any `json:"globals"`
	PlayTimeout int64          `json:"playTimeout"`
	Paced       bool           `json:"paced"`
	Flaky       bool           `json:"flaky"`
	Test        bool           `json:"test"`
}

func (p *plan) newShot(subject source.Subject, viewport config.Viewport, mode string) manifest.Shot {
	var variant manifest.Variant
	if p.kind != source.Images {
		variant = manifest.Variant{Viewport: viewport.String(), Mode: mode, Target: p.target}
	}
	return manifest.Shot{
		Key: variant.Key(subject.ID), ID: subject.ID, Variant: variant, Group: subject.Group, Name: subject.Name, File: subject.File,
	}
}

// unshot stands for a subject whose variants are not known, or do not matter.
func (p *plan) unshot(subject source.Subject, status manifest.ShotStatus, reason string) take {
	shot := p.newShot(subject, p.Viewports[0], "")
	shot.Status, shot.Error = status, storable(reason, maxErrorRunes)
	return take{subject: subject, shot: shot}
}

func (p *plan) screen(viewport config.Viewport, media browser.Media) browser.Screen {
	media.ColorScheme = cmp.Or(media.ColorScheme, p.ColorScheme)
	media.ReducedMotion = cmp.Or(media.ReducedMotion, "reduce")
	media.ForcedColors = cmp.Or(media.ForcedColors, "none")
	touch := p.kind == source.Site && viewport.Width < touchBelow
	return browser.Screen{Width: viewport.Width, Height: viewport.Height, Scale: p.Scale, Touch: touch, Media: media}
}

// takes lists a subject's variants: each of its modes in each of its viewports. A story's
// parameters are JSON, as inpage/storybook.ts gives them.
func (p *plan) takes(subject source.Subject, parameters string) (takes []take) {
	w, err := p.wishes(subject, gjson.Parse(parameters))
	switch {
	case err != nil:
		return []take{p.unshot(subject, manifest.Failed, err.Error())}
	case w.skip:
		return []take{p.unshot(subject, manifest.Skipped, "turned off by its parameters")}
	case len(w.modes) == 0:
		w.modes = map[string]map[string]any{"": nil}
	}
	for _, mode := range slices.Sorted(maps.Keys(w.modes)) {
		globals := w.modes[mode]
		viewports := slices.Concat(p.Viewports, w.viewports)
		if wanted, ok := globals["viewport"]; ok && wanted != nil && wanted != "responsive" && wanted != "reset" {
			text, _ := json.Marshal(wanted)
			own, ok := w.resolveViewport(gjson.ParseBytes(text))
			if !ok {
				return []take{p.unshot(subject, manifest.Failed, fmt.Sprintf("the mode %q has an unknown viewport, %s", mode, text))}
			}
			viewports = []config.Viewport{own}
		}
		media := w.media
		// A project's own global of this name can have other values, such as "auto".
		if scheme, _ := globals["colorScheme"].(string); scheme == "light" || scheme == "dark" {
			media.ColorScheme = scheme
		}
		for i, viewport := range viewports {
			if slices.Index(viewports, viewport) < i {
				continue
			}
			t := take{subject: subject, shot: p.newShot(subject, viewport, mode), screen: p.screen(viewport, media), options: w.options}
			t.options.Causes, t.options.Globals, t.shot.Flaky, t.shot.Notes = p.Causes, globals, w.options.Flaky, w.notes
			t.guest = len(viewports) > 1 && len(w.viewports) > 0 && !slices.Contains(w.viewports, viewport)
			if !reflect.DeepEqual(w.rules, p.rules) {
				t.shot.Rules = &w.rules
			}
			takes = append(takes, t)
		}
	}
	if subject.Test {
		// A test runs once, in a viewport that its story was written for.
		return []take{takes[slices.IndexFunc(takes, func(t take) bool { return !t.guest })]}
	}
	return takes
}
