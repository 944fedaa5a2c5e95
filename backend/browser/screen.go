package browser

import (
	"context"

	"github.com/mafredri/cdp/protocol/emulation"
	"github.com/mafredri/cdp/protocol/page"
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
	args := page.NewCaptureScreenshotArgs().SetOptimizeForSpeed(true).SetCaptureBeyondViewport(clip.Overflows).
		SetClip(page.Viewport{Width: clip.Width, Height: clip.Height, Scale: 1})
	reply, err := t.session.Page.CaptureScreenshot(ctx, args)
	if err != nil {
		return nil, cause(err)
	}
	return reply.Data, nil
}
