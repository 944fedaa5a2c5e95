package pixel

// Box is a rectangle in image pixels.
type Box struct {
	X      int `json:"x"`
	Y      int `json:"y"`
	Width  int `json:"width"`
	Height int `json:"height"`
}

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
