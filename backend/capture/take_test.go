package capture

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/tailscale/hujson"

	"github.com/onionskin/onionskin/backend/browser"
	"github.com/onionskin/onionskin/backend/config"
	"github.com/onionskin/onionskin/backend/manifest"
	"github.com/onionskin/onionskin/backend/pixel"
	"github.com/onionskin/onionskin/backend/source"
)

func defaultPlan(kind source.Kind) *plan {
	return &plan{Capture: config.DefaultCapture(), kind: kind, rules: pixel.DefaultRules()}
}

func storyTakes(t *testing.T, p *plan, members string) []take {
	t.Helper()
	if _, err := hujson.Parse([]byte("{" + members + "}")); err != nil {
		t.Fatal(err)
	}
	return p.takes(source.Subject{ID: "s"}, "{"+members+"}")
}

func TestTakesOfEachViewportAndModeForm(t *testing.T) {
	const named = `{"phone": {"styles": {"width": "375px", "height": "667px"}}, "2xl": {"styles": {"width": "96rem", "height": "100%"}}}`
	for parameters, want := range map[string]string{
		`"viewport": null, "chromatic": null, "onionskin": null`:                            "1280x720",
		`"viewport": {"width": 300, "height": 200}`:                                         "1280x720 300x200",
		`"viewport": {"defaultViewport": "mobile1"}`:                                        "1280x720 320x568",
		`"viewport": {"defaultViewport": "mobile2", "defaultOrientation": "landscape"}`:     "1280x720 896x414",
		`"viewport": {"defaultViewport": "responsive"}`:                                     "1280x720",
		`"viewport": {"defaultViewport": "2xl"}`:                                            "1280x720",
		`"viewport": {"defaultViewport": "tablet", "disable": true}`:                        "1280x720",
		`"viewport": {"defaultViewport": "phone", "viewports": ` + named + `}`:              "1280x720 375x667",
		`"viewport": {"options": ` + named + `}, "ownViewport": "2xl"`:                      "1280x720 1536x720",
		`"ownViewport": {"value": "tablet", "isRotated": true}`:                             "1280x720 1112x834",
		`"ownViewport": "320-480", "initialViewport": "tablet"`:                             "1280x720 320x480",
		`"ownViewport": {"value": "320px-480px"}`:                                           "1280x720 320x480",
		`"initialViewport": {"value": "desktop"}`:                                           "1280x720 1280x1024",
		`"chromatic": {"viewports": [320, 1280]}`:                                           "1280x720 320x720",
		`"lostpixel": {"breakpoints": [400]}`:                                               "1280x720 400x720",
		`"onionskin": {"viewports": ["500x400", "mobile1", {"width": 500, "height": 400}]}`: "1280x720 500x400 320x568",

		`"chromatic": {"modes": {"b": {"theme": "b"}, "a": {"viewport": "mobile1"}}}`:                  "320x568+a 1280x720+b",
		`"chromatic": {"modes": {"a": {"viewport": 500}, "b": {"viewport": {"height": 600}}}}`:         "500x720+a 1280x600+b",
		`"chromatic": {"modes": {"a": {"viewport": "responsive"}}}`:                                    "1280x720+a",
		`"chromatic": {"modes": {"a": {}, "b": {}}}, "onionskin": {"modes": {"a": {"disable": true}}}`: "1280x720+b",
	} {
		var got []string
		for _, take := range storyTakes(t, defaultPlan(source.Storybook), parameters) {
			got = append(got, strings.TrimPrefix(take.shot.Key, "s@")+take.shot.Error)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: got %q, want %s", parameters, got, want)
		}
	}
}

func TestTakesFollowEachParameter(t *testing.T) {
	rules := func(change func(*pixel.Rules)) func(*take) {
		return func(t *take) {
			t.shot.Rules = new(pixel.DefaultRules())
			change(t.shot.Rules)
		}
	}
	unchanged := func(*take) {}
	for parameters, change := range map[string]func(*take){
		`"chromatic": {"delay": 300}`:                   func(t *take) { t.options.Delay = 300 },
		`"chromatic": {"ignoreSelectors": ["a", "b"]}`:  func(t *take) { t.options.Mask = []string{"a", "b"} },
		`"chromatic": {"diffThreshold": 0.2}`:           rules(func(r *pixel.Rules) { r.Threshold = 0.2 }),
		`"chromatic": {"diffThreshold": null}`:          unchanged,
		`"chromatic": {"diffIncludeAntiAliasing":true}`: rules(func(r *pixel.Rules) { r.IncludeAntiAliasing = true }),
		`"chromatic": {"pauseAnimationAtEnd": true}`:    unchanged,
		`"chromatic": {"pauseAnimationAtEnd": false}`:   func(t *take) { t.options.FirstFrame = true },
		`"chromatic": {"cropToViewport": true}`:         func(t *take) { t.options.Frame = "viewport" },
		`"chromatic": {"media": "print", "forcedColors": "active", "prefersReducedMotion": "no-preference"}`: func(t *take) {
			t.screen.Media = browser.Media{Type: "print", ColorScheme: "light", ReducedMotion: "no-preference", ForcedColors: "active"}
		},
		`"visualRegression": {"mask": [{"selector": "a"}]}`:      func(t *take) { t.options.Mask = []string{"a"} },
		`"visualRegression": {"threshold": 0.05}`:                rules(func(r *pixel.Rules) { r.MaxChanged = 0.05 }),
		`"lostpixel": {"waitBeforeScreenshot": 50}`:              func(t *take) { t.options.Delay = 50 },
		`"visualRegression": {}, "lostpixel": {"disable": true}`: unchanged,

		`"onionskin": {"skip": false}, "chromatic": {"disableSnapshot": true}`: unchanged,
		`"onionskin": {"delay": 1}, "chromatic": {"delay": 2}`:                 func(t *take) { t.options.Delay = 1 },
		`"onionskin": {"mask": "b"}, "chromatic": {"ignoreSelectors": ["a"]}`:  func(t *take) { t.options.Mask = []string{"a", "b"} },
		`"onionskin": {"flaky": true}`:                                         func(t *take) { t.options.Flaky, t.shot.Flaky = true, true },
		`"onionskin": {"crop": false}`:                                         func(t *take) { t.options.Frame = "page" },
		`"onionskin": {"waitFor": "a", "maskFrames": false}`:                   func(t *take) { t.options.WaitFor, t.options.MaskFrames = "a", false },
		`"onionskin": {"thresholds": {"maxChanged": 9}, "tolerance": 3}`:       rules(func(r *pixel.Rules) { r.MaxChanged, r.Tolerance = 9, new(3) }),
		`"onionskin": {"ignore": [{"x": 1, "y": 2, "width": 3, "height": 4}]}`: rules(func(r *pixel.Rules) { r.Ignore = []pixel.Box{{X: 1, Y: 2, Width: 3, Height: 4}} }),
		`"onionskin": {"skpi": true}`: func(t *take) {
			t.shot.Notes = []manifest.Note{{Kind: "parameter", Text: "parameters.onionskin.skpi is unknown, and was ignored"}}
		},
	} {
		p := defaultPlan(source.Storybook)
		want := storyTakes(t, p, "")
		change(&want[0])
		if got := storyTakes(t, p, parameters); !reflect.DeepEqual(got, want) {
			t.Errorf("%s:\n got %+v\nwant %+v", parameters, got, want)
		}
	}
}

func TestTakesThatAreSkippedOrFail(t *testing.T) {
	for parameters, want := range map[string]string{
		`"onionskin": {"skip": true}`:                        "skipped",
		`"chromatic": {"disableSnapshot": true}`:             "skipped",
		`"chromatic": {"disable": true}`:                     "skipped",
		`"visualRegression": {"disable": true}`:              "skipped",
		`"lostpixel": {"disable": true}`:                     "skipped",
		`"onionskin": false`:                                 "failed: parameters.onionskin: it must be an object",
		`"onionskin": {"delay": "1s"}`:                       `failed: parameters.onionskin: delay cannot be "1s"`,
		`"onionskin": {"threshold": 5}`:                      "failed: threshold is 5",
		`"onionskin": {"viewports": ["2xl"]}`:                `failed: parameters.onionskin: "2xl" is not a viewport`,
		`"lostpixel": {"breakpoints": [0]}`:                  "failed: parameters.lostpixel: 0 is not a viewport",
		`"chromatic": {"modes": ["dark"]}`:                   "failed: parameters.chromatic: modes must map names",
		`"chromatic": {"modes": {"a": {"viewport": "big"}}}`: `failed: the mode "a" has an unknown viewport`,
	} {
		takes := storyTakes(t, defaultPlan(source.Storybook), parameters)
		if got := fmt.Sprintf("%s: %s", takes[0].shot.Status, takes[0].shot.Error); len(takes) != 1 || !strings.HasPrefix(got, want) {
			t.Errorf("%s: got %q, want %q", parameters, got, want)
		}
	}
}

func TestTakesLeaveTheRunsSettingsAlone(t *testing.T) {
	p := defaultPlan(source.Storybook)
	p.rules.Tolerance, p.Modes = new(8), map[string]map[string]any{"dark": {"colorScheme": "dark"}, "system": {"colorScheme": "auto"}}
	storyTakes(t, p, `"onionskin": {"tolerance": 1, "modes": {"dark": {"disable": true}}}`)
	takes := storyTakes(t, p, `"onionskin": {"threshold": 0.3}`)
	if *p.rules.Tolerance != 8 || len(takes) != 2 || takes[0].screen.Media.ColorScheme != "dark" || takes[1].screen.Media.ColorScheme != "light" {
		t.Fatalf("got %+v", takes)
	}
	if rules := takes[0].shot.Rules; rules.Tolerance != nil || rules.Threshold != 0.3 {
		t.Errorf("the story's threshold has no effect: %+v", rules)
	}
}

func TestTakesOfATestRunOnceInItsOwnViewport(t *testing.T) {
	takes := defaultPlan(source.Storybook).takes(source.Subject{ID: "s:t", Test: true}, `{"ownViewport": "mobile1"}`)
	if len(takes) != 1 || takes[0].screen.Width != 320 || takes[0].screen.Touch {
		t.Errorf("got %+v", takes)
	}
}

func TestTakesOfAPageAddTheRulesThatMatch(t *testing.T) {
	p := defaultPlan(source.Site)
	p.Mask, p.Viewports = []string{"a"}, []config.Viewport{{Width: 767, Height: 9}, {Width: 768, Height: 9}}
	p.Site.Pages = []config.Page{
		{Match: "/docs/**", Treatment: config.Treatment{Mask: []string{"b"}}}, {Match: "/blog/**", Treatment: config.Treatment{Mask: []string{"c"}}},
	}
	takes := p.takes(source.Subject{ID: "/docs/a/b.html"}, "")
	if len(takes) != 2 || !takes[0].screen.Touch || takes[1].screen.Touch || !slices.Equal(takes[0].options.Mask, []string{"a", "b"}) {
		t.Errorf("got %+v", takes)
	}
}
