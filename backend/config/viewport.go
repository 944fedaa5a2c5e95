package config

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
)

// MaxViewportSide bounds a viewport's width and height.
const MaxViewportSide = 8192

// Viewport is a window's size in CSS pixels.
type Viewport struct{ Width, Height int }

// DefaultViewport also gives its height to a viewport that names only a width.
var DefaultViewport = Viewport{1280, 720}

// ParseViewport reads "WIDTHxHEIGHT", or a width alone.
func ParseViewport(text string) (Viewport, error) {
	width, height, both := strings.Cut(strings.NewReplacer("X", "x", "×", "x", " ", "").Replace(text), "x")
	v := DefaultViewport
	v.Width, _ = strconv.Atoi(width)
	if both {
		v.Height, _ = strconv.Atoi(height)
	}
	if min(v.Width, v.Height) < 1 || max(v.Width, v.Height) > MaxViewportSide {
		return v, fmt.Errorf("%q is not a viewport: give WIDTHxHEIGHT, such as 1280x720, with sides from 1 to %d", text, MaxViewportSide)
	}
	return v, nil
}

func (v Viewport) String() string { return fmt.Sprintf("%dx%d", v.Width, v.Height) }

// MarshalText implements encoding.TextMarshaler.
func (v Viewport) MarshalText() ([]byte, error) { return []byte(v.String()), nil }

// UnmarshalJSON takes a string, {"width", "height"} or, for a width alone, a number.
func (v *Viewport) UnmarshalJSON(data []byte) (err error) {
	text := string(data)
	size := struct{ Width, Height int }{Height: DefaultViewport.Height}
	if json.Unmarshal(data, &text) != nil && json.Unmarshal(data, &size) == nil {
		text = Viewport(size).String()
	}
	*v, err = ParseViewport(text)
	return err
}
