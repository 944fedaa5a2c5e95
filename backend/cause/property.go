package cause

import (
	"math"
	"strconv"
	"strings"
)

// reachOf says which pixels a property can change by itself, beside those of what it moves.
type reachOf int

const (
	nothing reachOf = iota
	ownText
	edges
	corners
	ownBox
	subtree
)

// traits are what matters about a property. backend/capture/inpage/paint.ts chooses the properties.
type traits struct {
	reach     reachOf
	inherited bool
	// moves is set if it can move or resize elements.
	moves bool
}

func among(list, word string) bool { return strings.Contains(" "+list+" ", " "+word+" ") }

func traitsOf(property string) traits {
	starts := func(prefix string) bool { return strings.HasPrefix(property, prefix) }
	switch {
	case among("color text-shadow accent-color -webkit-text-stroke-width", property):
		return traits{reach: ownText, inherited: true}
	case starts("font-"), starts("list-style"),
		among("line-height letter-spacing word-spacing text-align text-transform text-indent white-space word-break overflow-wrap direction writing-mode", property):
		return traits{reach: ownText, inherited: true, moves: true}
	case starts("fill"), starts("stroke"), among("visibility color-scheme", property):
		return traits{reach: ownBox, inherited: true}
	case property == "border-radius":
		return traits{reach: corners}
	case among("border-collapse border-spacing", property):
		return traits{reach: subtree, moves: true}
	case starts("border-"), starts("outline-"), property == "box-shadow":
		return traits{reach: edges, moves: property == "border-width"}
	case starts("background-"), starts("object-"), among("backdrop-filter checked disabled value placeholder-color", property):
		return traits{reach: ownBox}
	case starts("text-"), among("opacity filter mix-blend-mode clip-path mask-image z-index", property):
		return traits{reach: subtree}
	case among("transform rotate scale translate overflow scroll appearance -webkit-line-clamp", property):
		return traits{reach: subtree, moves: true}
	}
	return traits{moves: true}
}

// isMeasured holds for what scripts often set from a measurement, which then follows another change.
func isMeasured(property string) bool {
	return among("width height min-width min-height max-width max-height inset top left transform translate scroll", property)
}

// words splits a value at the spaces outside its brackets.
func words(value string) (all []string) {
	depth, start := 0, 0
	for i := range len(value) {
		switch value[i] {
		case '(':
			depth++
		case ')':
			depth--
		case ' ':
			if depth == 0 {
				all, start = append(all, value[start:i]), i+1
			}
		}
	}
	return append(all, value[start:])
}

// sidesOf spells out a shorthand's four values. It is nil for another property, or for elliptic corners.
func sidesOf(property, value string) []string {
	parts := words(value)
	if !among("margin padding inset border-width border-style border-color border-radius", property) || len(parts) > 4 || among(value, "/") {
		return nil
	}
	for len(parts) < 4 {
		parts = append(parts, parts[max(0, len(parts)-2)])
	}
	return parts
}

// longhand names one side of a shorthand.
func longhand(property string, side int) string {
	name := [...]string{"top", "right", "bottom", "left"}[side]
	switch kind, isBorder := strings.CutPrefix(property, "border-"); {
	case kind == "radius":
		return "border-" + [...]string{"top-left", "top-right", "bottom-right", "bottom-left"}[side] + "-radius"
	case isBorder:
		return "border-" + name + "-" + kind
	case property == "inset":
		return name
	}
	return property + "-" + name
}

// pixelsIn reads a length in px.
func pixelsIn(word string) (float64, bool) {
	number, isLength := strings.CutSuffix(strings.Trim(word, ",)"), "px")
	length, err := strconv.ParseFloat(number[strings.LastIndexByte(number, '(')+1:], 64)
	return length, isLength && err == nil
}

// longest returns the largest length in a value.
func longest(value string) (most float64) {
	for word := range strings.FieldsSeq(value) {
		if length, ok := pixelsIn(word); ok {
			most = max(most, math.Abs(length))
		}
	}
	return most
}

// scaledBy reports whether one value is another with lengths multiplied, as lengths in em are by the font's size.
func scaledBy(from, to string, factor float64) bool {
	a, b := words(from), words(to)
	if len(a) != len(b) {
		return false
	}
	for i := range a {
		x, isLength := pixelsIn(a[i])
		y, _ := pixelsIn(b[i])
		if a[i] != b[i] && (!isLength || math.Abs(x*factor-y) > 0.02+math.Abs(y)/1000) {
			return false
		}
	}
	return true
}

// growth is the factor between two lengths, or NaN.
func growth(from, to string) float64 {
	x, isLength := pixelsIn(from)
	if y, ok := pixelsIn(to); ok && isLength && x != 0 {
		return y / x
	}
	return math.NaN()
}

// shortColours writes opaque rgb() colours as people do.
func shortColours(value string) string {
	before, rest, found := strings.Cut(value, "rgb(")
	if !found {
		return value
	}
	channels, after, _ := strings.Cut(rest, ")")
	hex := "#"
	for channel := range strings.SplitSeq(channels, ", ") {
		n, err := strconv.ParseUint(channel, 10, 8)
		if err != nil {
			return value
		}
		hex += strconv.FormatUint(n+0x100, 16)[1:]
	}
	return before + hex + shortColours(after)
}
