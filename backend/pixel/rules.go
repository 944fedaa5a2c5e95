package pixel

import (
	"errors"
	"fmt"
	"slices"
)

// Rules decide which pixels count as changed, and how many of them make a changed image.
// They are stored with each build, so every interface reaches the same verdict.
type Rules struct {
	// Threshold is the YIQ colour distance, from 0 to 1, that a pixel may move.
	Threshold float64 `json:"threshold"`
	// Tolerance, when set, replaces Threshold: each channel may move by this much, from 0 to 255.
	Tolerance *int `json:"tolerance,omitempty"`
	// IncludeAntiAliasing counts the pixels that look like anti-aliasing too.
	IncludeAntiAliasing bool `json:"includeAntiAliasing,omitempty"`
	// MaxChanged is the change that still passes: a count of pixels or, below 1, a fraction of them.
	MaxChanged float64 `json:"maxChanged"`
	// Ignore lists the areas left out on both sides.
	Ignore []Box `json:"ignore,omitempty"`
}

// DefaultRules absorb colour rounding and a stray edge pixel, and catch a 1 px move.
func DefaultRules() Rules {
	return Rules{Threshold: 0.01, MaxChanged: 2}
}

// Validate names the first rule that is out of range.
func (r Rules) Validate() error {
	// The comparisons are written so that NaN fails them.
	switch {
	case !(r.Threshold >= 0 && r.Threshold <= 1):
		return fmt.Errorf("threshold is %v: it must be from 0 to 1", r.Threshold)
	case r.Tolerance != nil && (*r.Tolerance < 0 || *r.Tolerance > 255):
		return fmt.Errorf("tolerance is %d: it must be from 0 to 255", *r.Tolerance)
	case !(r.MaxChanged >= 0):
		return fmt.Errorf("maxChanged is %v: it must be a count of pixels, or a fraction below 1", r.MaxChanged)
	case slices.ContainsFunc(r.Ignore, Box.empty):
		return errors.New("an ignored area must have a width and a height above 0")
	}
	return nil
}

// allowance is how many of an image's pixels may change.
func (r Rules) allowance(pixels int) float64 {
	if r.MaxChanged < 1 {
		return r.MaxChanged * float64(pixels)
	}
	return r.MaxChanged
}

// Loosened describes each way in which r may pass a change that old would catch, in an image of
// that many pixels.
func (r Rules) Loosened(old Rules, pixels int) []string {
	var ways []string
	switch {
	case r.Tolerance == nil && old.Tolerance == nil:
		if r.Threshold > old.Threshold {
			ways = append(ways, fmt.Sprintf("threshold raised from %v to %v", old.Threshold, r.Threshold))
		}
	case r.Tolerance == nil:
		if r.Threshold > 0 {
			ways = append(ways, fmt.Sprintf("tolerance %d replaced by threshold %v", *old.Tolerance, r.Threshold))
		}
	case old.Tolerance == nil:
		if *r.Tolerance > old.channelSlack() {
			ways = append(ways, fmt.Sprintf("threshold %v replaced by tolerance %d", old.Threshold, *r.Tolerance))
		}
	case *r.Tolerance > *old.Tolerance:
		ways = append(ways, fmt.Sprintf("tolerance raised from %d to %d", *old.Tolerance, *r.Tolerance))
	}
	if old.IncludeAntiAliasing && !r.IncludeAntiAliasing {
		ways = append(ways, "anti-aliasing no longer counts")
	}
	if r.allowance(pixels) > old.allowance(pixels) {
		ways = append(ways, fmt.Sprintf("maxChanged raised from %v to %v", old.MaxChanged, r.MaxChanged))
	}
	for _, box := range r.Ignore {
		if !slices.ContainsFunc(old.Ignore, func(was Box) bool { return was.intersect(box) == box }) {
			ways = append(ways, fmt.Sprintf("%v is now ignored", box))
		}
	}
	return ways
}

// channelSlack is how far all channels of an opaque pixel may move at once without a change.
// The YIQ distance is a convex quadratic form that peaks at a corner of the colour cube, so
// scaling the cube by the threshold scales that peak to the limit.
func (r Rules) channelSlack() int {
	if r.Tolerance != nil {
		return *r.Tolerance
	}
	return int(255 * r.Threshold)
}
