package browser

import (
	"context"
	"math"

	"github.com/mafredri/cdp/protocol/emulation"
	"github.com/mafredri/cdp/protocol/page"
)

// When the compositor runs out of memory for tiles, it leaves them white and says nothing. So a
// large page is shot in strips, whose height is a whole number of device pixels at any usual scale.
const (
	stripPixels = 16 << 20
	stripUnit   = 200
)

// Screen is the device that a tab pretends to be.
type Screen struct {
	Width, Height int
	Scale         float64
	// Touch makes it a phone, which also lays pages out by their viewport tag.
	Touch bool
	Media Media
}

// Media holds the values that CSS media queries see.
type Media struct {
	// Type is "print", or empty for a screen.
	Type                                     string
	ColorScheme, ReducedMotion, ForcedColors string
}

// Clip is the top-left part of a page, in CSS pixels.
type Clip struct {
	Width  float64 `json:"width"`
	Height float64 `json:"height"`
	// Overflows is set when it reaches past the viewport.
	Overflows bool `json:"overflows"`
}

// Emulate applies what differs from the tab's present screen.
func (t *Tab) Emulate(ctx context.Context, screen Screen) error {
	was, client := t.screen, t.session.Emulation
	t.screen = screen
	var calls []func() error
	if screen.Media != was.Media {
		calls = append(calls, func() error {
			return client.SetEmulatedMedia(ctx, emulation.NewSetEmulatedMediaArgs().SetMedia(screen.Media.Type).SetFeatures([]emulation.MediaFeature{
				{Name: "prefers-color-scheme", Value: screen.Media.ColorScheme},
				{Name: "prefers-reduced-motion", Value: screen.Media.ReducedMotion},
				{Name: "forced-colors", Value: screen.Media.ForcedColors},
			}))
		})
	}
	if screen.Touch != was.Touch {
		calls = append(calls, func() error {
			return client.SetTouchEmulationEnabled(ctx, emulation.NewSetTouchEmulationEnabledArgs(screen.Touch))
		})
	}
	if was.Media = screen.Media; screen != was {
		calls = append(calls, func() error {
			args := emulation.NewSetDeviceMetricsOverrideArgs(screen.Width, screen.Height, screen.Scale, screen.Touch)
			return client.SetDeviceMetricsOverride(ctx, args.SetScreenWidth(screen.Width).SetScreenHeight(screen.Height))
		})
	}
	return cause(together(calls...))
}

// Screenshot returns a PNG. The viewport never grows, so 100vh keeps its size on a tall page.
func (t *Tab) Screenshot(ctx context.Context, clip Clip) ([]byte, error) {
	rows := stripUnit * max(1, math.Floor(stripPixels/(clip.Width*t.screen.Scale*t.screen.Scale*stripUnit)))
	var strips [][]byte
	for top := 0.0; top < clip.Height; top += rows {
		args := page.NewCaptureScreenshotArgs().SetOptimizeForSpeed(true).SetCaptureBeyondViewport(clip.Overflows || rows < clip.Height).
			SetClip(page.Viewport{Y: top, Width: clip.Width, Height: min(rows, clip.Height-top), Scale: 1})
		reply, err := t.session.Page.CaptureScreenshot(ctx, args)
		if err != nil {
			return nil, cause(err)
		}
		strips = append(strips, reply.Data)
	}
	if len(strips) == 1 {
		return strips[0], nil
	}
	return stitch(strips)
}
