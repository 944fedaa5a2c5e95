package capture_test

import (
	"image"
	"image/color"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/onionskin/onionskin/backend/manifest"
)

// storybook is built from testdata/storybooks/cases at the root.
const storybook = "../../build/work/cases-storybook"

func newStorybookRig(t *testing.T, only ...string) *rig {
	_, err := os.Stat(storybook + "/index.json")
	need(t, "the test Storybook", err)
	r := newRig(t)
	r.Only = only
	return r
}

func TestACropHoldsAllThatIsPainted(t *testing.T) {
	r := newStorybookRig(t, "crop--*")
	b := r.capture(storybook)
	b.wantSize("crop--box", 16+100+16, 16+50+16)
	b.wantSize("crop--moved", 16+101+16, 16+50+16)
	b.wantSize("crop--scroller", 16+100+16, 16+50+16)
	b.wantSize("crop--portal", 616, 366)
	b.wantSize("crop--dialog", 1280, 720)
	b.wantSize("crop--tall", 1280, 2032)
	b.wantNote("crop--empty", "nothing was painted")

	r.Crop = false
	whole := r.capture(storybook)
	for _, shot := range b.Shots {
		if !shot.HasImage() {
			continue
		}
		full, cropped := whole.image(shot.ID), b.image(shot.ID)
		for i := range full.Bounds().Dx() * full.Bounds().Dy() {
			at, want := image.Pt(i%full.Bounds().Dx(), i/full.Bounds().Dx()), color.Color(white)
			if at.In(cropped.Bounds()) {
				want = cropped.At(at.X, at.Y)
			}
			if color.RGBAModel.Convert(full.At(at.X, at.Y)) != color.RGBAModel.Convert(want) {
				t.Errorf("%s: the crop loses or changes the pixel at %v", shot.ID, at)
				break
			}
		}
	}
}

func TestAStoryShowsNothingOfThoseBeforeIt(t *testing.T) {
	r := newStorybookRig(t, "leaks--after-style", "plain--*")
	r.Workers = 2
	alone := r.capture(storybook)
	r.Only = []string{"leaks--*", "global--*", "plain--*"}
	for _, r.Workers = range []int{1, 8} {
		b := r.capture(storybook)
		probes := 0
		for _, shot := range b.Shots {
			if shot.ID == "leaks--first" || strings.HasPrefix(shot.ID, "leaks--after-") {
				probes++
				if b.hash(shot.ID) != alone.hash("leaks--after-style") || len(shot.Notes) > 0 {
					t.Errorf("with %d workers, %s is not as it is alone; notes: %v", r.Workers, shot.ID, shot.Notes)
				}
			}
		}
		if probes != 10 || b.hash("plain--unstyled") != alone.hash("plain--unstyled") || b.hash("plain--unstyled") == b.hash("global--styled") {
			t.Errorf("with %d workers, another file's stylesheet shows; %d probes", r.Workers, probes)
		}
	}
}

func TestAStylesheetThatALibraryAddsOnceServesEveryStory(t *testing.T) {
	r := newStorybookRig(t, "icons--*")
	b := r.capture(storybook)
	for _, name := range []string{"a", "b", "c", "d", "e"} {
		b.wantColour("icons--"+name, 20, 20, red)
	}
}

func TestPlayFunctions(t *testing.T) {
	r := newStorybookRig(t, "play--*", "broken--*")
	r.PlayTimeout, r.Tests = 4, true
	b := r.capture(storybook)
	b.wantSame("play--clicks", "play--clicked")
	b.wantStatus("play--fails", manifest.Failed, "expected 'apples' to be 'pears'")
	b.wantSame("play--flaky", "play--untouched")
	b.wantNote("play--flaky", "apples")
	b.wantStatus("play--hangs", manifest.Failed, "the play function did not finish within 4 s")
	b.wantStatus("play--throws", manifest.Failed, "no such prop")
	b.wantSame("play--needs-real-time", "play--done")
	b.wantSame("play--dismisses", "play--done")
	b.wantSame("play--reverts", "play--done")
	b.wantStatus("play--phone-only@320x568", manifest.Captured, "")
	b.wantStatus("play--phone-only@1280x720", manifest.Skipped, "outside the story's own viewports")
	b.wantStatus("play--untouched:passes", manifest.Skipped, "passed")
	b.wantStatus("play--untouched:fails", manifest.Failed, "apples")
	b.wantStatus("broken--unloadable", manifest.Failed, "JSON")

	r.Only, r.Tests = []string{"play--untouched*"}, false
	if b = r.capture(storybook); b.Counts.Captured != 1 || b.keys("play--untouched:fails") != nil {
		t.Errorf("tests ran unasked: %+v", b.Counts)
	}
}

func TestEachStoryShowsItsOwnMock(t *testing.T) {
	b := newStorybookRig(t, "mocks--*").capture(storybook)
	for _, name := range []string{"mocks--apple", "mocks--pear", "mocks--loading"} {
		b.wantSame(name, name+"-twin")
	}
}

func TestALateChunkAndFontChangeNothing(t *testing.T) {
	r := newStorybookRig(t, "late--*")
	files := http.StripPrefix("/ui", http.FileServer(http.Dir(storybook)))
	hosted := func(fontMissing bool) string {
		return r.serve(func(w http.ResponseWriter, request *http.Request) {
			switch isFont := strings.Contains(request.URL.Path, ".woff"); {
			case isFont && fontMissing:
				http.NotFound(w, request)
				return
			case isFont:
				time.Sleep(2 * time.Second)
			case strings.Contains(request.URL.Path, "Heading") && !fontMissing:
				time.Sleep(3 * time.Second)
			}
			files.ServeHTTP(w, request)
		}) + "/ui/?path=/story/late--chunk"
	}
	prompt, late, missing := r.capture(storybook), r.capture(hosted(false)), r.capture(hosted(true))
	if prompt.hash("late--chunk") != late.hash("late--chunk") || prompt.hash("late--chunk") == missing.hash("late--chunk") {
		t.Error("a delay changed the pixels, or a missing font did not")
	}
	missing.wantNote("late--chunk", "HTTP 404")
	if !strings.HasSuffix(late.LiveURL, "/ui/") {
		t.Errorf("live URL = %s", late.LiveURL)
	}
}

func TestStoryParameters(t *testing.T) {
	r := newStorybookRig(t, "parameters--*")
	r.IsChromatic = true
	b := r.capture(storybook)
	for name, want := range map[string]color.RGBA{
		"plain": red, "namesake": blue, "modes@1280x720+day": red, "modes@1280x720+night/夜 %402": blue, "after-modes": red,
		"rotated@900x600": blue, "rotated@1280x720": red, "masked": grey, "delayed": blue, "chromatic": blue, "print": blue,
	} {
		b.wantColour("parameters--"+name, 20, 20, want)
	}
	b.wantStatus("parameters--skipped", manifest.Skipped, "turned off")
	b.wantStatus("parameters--bad-mask", manifest.Failed, `"div[" is not a valid CSS selector`)

	r.Only, r.IsChromatic, r.Modes = []string{"parameters--chromatic", "parameters--modes"}, false, map[string]map[string]any{"all": {"theme": "dark | 夜"}}
	b = r.capture(storybook)
	b.wantColour("parameters--chromatic", 20, 20, red)
	b.wantColour("parameters--modes@1280x720+all", 20, 20, blue)
	if keys := b.keys("parameters--modes"); !slices.Equal(keys, []string{"1280x720+all", "1280x720+day", "1280x720+night/夜 %402"}) {
		t.Errorf("keys = %v", keys)
	}
}

func TestAStorybookWithoutAnIndexIsListedByItsPage(t *testing.T) {
	r := newStorybookRig(t, "plain--*")
	files := http.FileServer(http.Dir(storybook))
	b := r.capture(r.serve(func(w http.ResponseWriter, request *http.Request) {
		if request.URL.Path == "/index.json" && !strings.Contains(request.UserAgent(), "Chrome") {
			http.NotFound(w, request)
			return
		}
		files.ServeHTTP(w, request)
	}))
	b.wantStatus("plain--unstyled", manifest.Captured, "")
	b.wantStatus("crop--box", manifest.Skipped, "--only")
}
