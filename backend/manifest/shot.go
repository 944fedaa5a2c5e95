package manifest

import (
	"strings"

	"github.com/onionskin/onionskin/backend/pixel"
)

// Blob names a content-addressed object of a repo: the SHA-256 of its bytes in hex, then ".png"
// or ".gif" for an image that a viewer may show. Anything else has no extension and is opaque.
type Blob string

// ShotStatus says how a shot came to be in a build.
type ShotStatus string

// Only captured and inherited shots have an image.
const (
	Captured  ShotStatus = "captured"
	Inherited ShotStatus = "inherited"
	// Skipped was found but left out. Its variants may be unknown, so it speaks for every
	// variant of its ID that the build does not list.
	Skipped ShotStatus = "skipped"
	Failed  ShotStatus = "failed"
)

// Shot is one subject in one variant.
type Shot struct {
	Key string `json:"key"`
	// ID is a story id, a page path or a PNG's relative path.
	ID string `json:"id"`
	Variant
	// Group and Name are for people: a story's title and name, or a page's folder and file.
	Group string `json:"group,omitempty"`
	Name  string `json:"name,omitempty"`
	// File is the source file that defines the subject.
	File string `json:"file,omitempty"`

	Status ShotStatus `json:"status"`
	// Error is why the shot failed or was skipped.
	Error string `json:"error,omitempty"`
	// Flaky marks a subject whose play function may fail without failing the shot.
	Flaky bool `json:"flaky,omitempty"`
	// Ignored marks a skipped subject that changed only through modules that are to be ignored.
	Ignored bool `json:"ignored,omitempty"`
	// Reason is why a shot was taken and not inherited.
	Reason string `json:"reason,omitempty"`
	// From is the build that captured an inherited shot.
	From string `json:"from,omitempty"`

	Width     int    `json:"width,omitempty"`
	Height    int    `json:"height,omitempty"`
	Image     Blob   `json:"image,omitempty"`
	PixelHash string `json:"pixelHash,omitempty"`
	// Rows holds a hash of each row. Small images have none: decoding them costs less than a fetch.
	Rows Blob `json:"rows,omitempty"`
	// Inputs lists what the page loaded.
	Inputs Blob `json:"inputs,omitempty"`
	// Elements describes what was visible.
	Elements Blob `json:"elements,omitempty"`
	// Motion is a GIF for review. It is never compared.
	Motion Blob `json:"motion,omitempty"`

	// Masks are the areas painted over before the image was taken.
	Masks      []pixel.Box  `json:"masks,omitempty"`
	Rules      *pixel.Rules `json:"rules,omitempty"`
	DurationMs int          `json:"durationMs,omitempty"`
	Notes      []Note       `json:"notes,omitempty"`
}

// Note is something met while capturing that a reviewer may want to know.
type Note struct {
	// Kind is a word such as "request", "blocked", "dialog" or "error".
	Kind string `json:"kind"`
	Text string `json:"text"`
}

// Variant is one way of showing a subject. Imported images have the zero Variant.
type Variant struct {
	// Viewport is "WIDTHxHEIGHT" in CSS pixels.
	Viewport string `json:"viewport,omitempty"`
	Mode     string `json:"mode,omitempty"`
	// Target names the browser. It is empty for the local Chromium.
	Target string `json:"target,omitempty"`
}

// Key identifies a subject in this variant, as ID@VIEWPORT+MODE~TARGET without the parts that
// are empty. It is text for people and programs, never a file name.
func (v Variant) Key(id string) string {
	if v == (Variant{}) {
		return id
	}
	key := id + "@" + v.Viewport
	if v.Mode != "" {
		key += "+" + separators.Replace(v.Mode)
	}
	if v.Target != "" {
		key += "~" + separators.Replace(v.Target)
	}
	return key
}

var separators = strings.NewReplacer("%", "%25", "@", "%40", "~", "%7E")

// HasImage reports whether the shot has pixels to compare.
func (s *Shot) HasImage() bool {
	return s.Status == Captured || s.Status == Inherited
}

// Blobs lists all that the shot can name. Those that it lacks are empty.
func (s *Shot) Blobs() []Blob { return []Blob{s.Image, s.Rows, s.Inputs, s.Elements, s.Motion} }
