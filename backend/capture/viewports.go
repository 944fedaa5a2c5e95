package capture

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"github.com/onionskin/onionskin/backend/config"
)

// builtInViewports are those that Storybook offers when a project names none.
var builtInViewports = map[string]config.Viewport{
	"mobile1": {Width: 320, Height: 568},
	"mobile2": {Width: 414, Height: 896},
	"tablet":  {Width: 834, Height: 1112},
	"desktop": {Width: 1280, Height: 1024},
}

// sizePattern is strict, so that a name such as "2xl" is not taken for a width.
var sizePattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^([\d.]+(?:px|r?em)?)(?: *[xX×-] *([\d.]+(?:px|r?em|%|pct|vh)?))?$`)
})

// readStorybookViewport adds the viewport in which Storybook's manager would show the story. Like
// the manager, it passes over a name that it does not know, such as "responsive".
func (w *wishes) readStorybookViewport(parameters gjson.Result) {
	addon := parameters.Get("viewport")
	w.named = firstSet(addon.Get("options"), addon.Get("viewports"))
	if addon.Get("disable").Bool() || addon.Get("disabled").Bool() {
		return
	}
	for _, wanted := range []gjson.Result{parameters.Get("ownViewport"), addon, addon.Get("defaultViewport"), parameters.Get("initialViewport")} {
		if viewport, ok := w.resolveViewport(wanted); ok {
			if addon.Get("defaultOrientation").Str == "landscape" {
				viewport = rotated(viewport)
			}
			w.viewports = append(w.viewports, viewport)
			return
		}
	}
}

func (w *wishes) addViewports(list gjson.Result) error {
	for _, wanted := range list.Array() {
		viewport, ok := w.resolveViewport(wanted)
		if !ok {
			return fmt.Errorf("%s is not a viewport: give a width, \"WIDTHxHEIGHT\" or the name of one", wanted.Raw)
		}
		w.viewports = append(w.viewports, viewport)
	}
	return nil
}

// resolveViewport reads a name, a width, "320x480", "320-480", {width, height} or {value, isRotated}.
func (w *wishes) resolveViewport(wanted gjson.Result) (config.Viewport, bool) {
	if value := wanted.Get("value"); wanted.IsObject() && value.Exists() {
		viewport, ok := w.resolveViewport(value)
		if wanted.Get("isRotated").Bool() {
			viewport = rotated(viewport)
		}
		return viewport, ok
	}
	if wanted.IsObject() {
		width, height := wanted.Get("width").String(), wanted.Get("height").String()
		if width == "" && height != "" {
			width = strconv.Itoa(config.DefaultViewport.Width)
		}
		return sized(width, height)
	}
	name := wanted.String()
	if styles := w.named.Map()[name].Get("styles"); styles.IsObject() {
		return sized(styles.Get("width").String(), styles.Get("height").String())
	}
	if viewport, ok := builtInViewports[name]; ok {
		return viewport, true
	}
	if size := sizePattern().FindStringSubmatch(name); size != nil {
		return sized(size[1], size[2])
	}
	return config.Viewport{}, false
}

// sized reads CSS lengths. A height that is none, or is relative, is the default viewport's.
func sized(width, height string) (config.Viewport, bool) {
	pixels := func(length string) int {
		unit := 1.0
		if strings.HasSuffix(length, "em") {
			unit = 16
		}
		number, _ := strconv.ParseFloat(strings.TrimRight(length, "pxrem"), 64)
		return int(number * unit)
	}
	size := strconv.Itoa(pixels(width))
	if pixels(height) > 0 {
		size += "x" + strconv.Itoa(pixels(height))
	}
	viewport, err := config.ParseViewport(size)
	return viewport, err == nil
}

func rotated(v config.Viewport) config.Viewport {
	return config.Viewport{Width: v.Height, Height: v.Width}
}
