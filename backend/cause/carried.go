package cause

import (
	"math"
	"slices"
	"strings"

	"github.com/onionskin/onionskin/backend/pixel"
)

// A change of layout repaints all that it moves, and so would cover for any change there that the
// records lack. So what has only moved must show the same pixels in its new place.

const (
	// exactGap is how far a channel may differ after a move by whole pixels.
	exactGap = 8
	// A move by a part of a pixel is drawn anew, so means over window pixels are compared. Half a
	// pixel moves such a mean by an eighth of the contrast.
	window, meanGap = 4, 48
	// strayPixels may differ in one element.
	strayPixels = 2
	// Past these limits, nothing is vouched for.
	maxCarriedPixels, maxSearches = 1 << 26, 2000
)

// Images decodes the base and the head. It is called only if something has moved.
type Images func() ([]*pixel.Image, error)

// carrying checks what was moved, against the two images.
type carrying struct {
	picture
	base, head *pixel.Image
	// repainted is what the edits explain by themselves, and others holds each element once.
	repainted area
	others    []*node
	searches  int
}

// motion is how far an element of the head is from its twin.
func (n *node) motion() point { return point{n.box.left - n.twin.box.left, n.box.top - n.twin.box.top} }

// altered returns an element that does not look as it did before it moved, if there is one.
func (p picture) altered(base, head *record, repainted area, images Images) *node {
	c := carrying{picture: p, repainted: repainted, others: slices.Clone(head.Elements)}
	for _, n := range base.Elements {
		if n.twin == nil {
			c.others = append(c.others, n)
		}
	}
	for _, n := range head.Elements {
		part, by, rigid := rigidPart(n)
		if !rigid || p.count(area{part, part.moved(point{-by.x, -by.y})}) == 0 {
			continue
		}
		if c.base == nil {
			if p.mask.Width*p.mask.Height > maxCarriedPixels {
				return n
			}
			both, err := images()
			if err != nil {
				return n
			}
			c.base, c.head = both[0], both[1]
		}
		// A space at the start of a text comes and goes with what stands before it, so its end may be what moved along.
		grown := point{n.box.width() - n.twin.box.width(), 0}
		fromEnd := n.Tag == textTag && math.Abs(grown.x) < longest(n.parent.get("font-size"))/2
		if !c.isCarried(n, part, by) && (!fromEnd || !c.isCarried(n, part.moved(point{max(grown.x, 0), 0}), point{by.x + grown.x, by.y})) {
			return n
		}
	}
	return nil
}

func isControl(n *node) bool { return among("input select textarea progress meter audio", n.Tag) }

// rigidPart is where an element of the head shows a text, a picture or a list's marker that has kept its shape.
func rigidPart(n *node) (part rect, by point, rigid bool) {
	if n.twin == nil || n.parent == nil || n.Hidden || n.twin.Hidden || len(n.edits) > 0 || drawingOf(n.parent) != nil {
		return part, by, false
	}
	part, by, rigid = n.box, n.motion(), n.box.sameSize(n.twin.box)
	size := longest(n.parent.get("font-size"))
	switch {
	case n.get("display") == "list-item" && n.get("direction") != "rtl":
		first := n
		for len(first.children) > 0 {
			first = first.children[0]
		}
		if first.Tag != textTag || first.twin == nil {
			return part, by, false
		}
		return rect{n.box.left - 3*size, first.box.top, n.box.left, min(first.box.bottom, first.box.top+1.5*size)}, point{by.x, first.motion().y}, true
	case n.Tag != textTag:
		return part, by, rigid && (n.Image != "" || n.Opaque || isControl(n))
	case isControl(n.parent):
		return part, by, false
	case n.parent.isPseudo():
		return part, by, rigid && len(n.parent.parent.edits) == 0
	case max(n.box.height(), n.twin.box.height()) < 2*size:
		// A line that is cut off ends with an ellipsis, somewhere short of its box.
		if part.right = part.left + min(n.box.width(), n.twin.box.width()); strings.HasSuffix(n.Text, "…") || strings.HasSuffix(n.twin.Text, "…") {
			part.right -= part.width()/3 + 2*size
		}
		return part, by, rigid || n.parent.get("direction") != "rtl"
	}
	// Several lines break alike only if they have a block to themselves, and either they or it kept their width.
	block := n.parent
	kept := rigid || block.twin != nil && len(block.edits) == 0 && math.Abs(block.box.width()-block.twin.box.width()) < 0.05
	part.bottom = part.top + min(n.box.height(), n.twin.box.height())
	return part, by, kept && len(block.children) == 1 && block.get("display") != "inline"
}

// isCarried tries each way in which the browser may have rounded the move.
func (c *carrying) isCarried(n *node, part rect, by point) bool {
	xs, ys := roundings(by.x*c.scale), roundings(by.y*c.scale)
	// The smoothing of a round edge also depends on its place.
	across, down, round := 1, 1, radius(n) > 0
	if round || len(xs) > 1 {
		across = window
	}
	if round || len(ys) > 1 {
		down = window
	}
	for _, dy := range ys {
		for _, dx := range xs {
			if c.matches(n, part.inPixels(c.scale), by, dx, dy, across, down) {
				return true
			}
		}
	}
	return false
}

// roundings has the nearest first.
func roundings(length float64) []int {
	nearest := math.Round(length)
	if math.Abs(length-nearest) < 0.03 {
		return []int{int(nearest)}
	}
	return []int{int(nearest), int(nearest + math.Copysign(1, length-nearest))}
}

func (c *carrying) matches(n *node, box pixel.Box, by point, dx, dy, across, down int) bool {
	var known []func(inHead, inBase point) bool
	strays, tolerance := 0, exactGap
	if across*down > 1 {
		tolerance = meanGap
	}
	for y := max(box.Y, dy, 0); y+down <= min(box.Y+box.Height, c.head.Height, c.base.Height+dy); y++ {
	pixels:
		for x := max(box.X, dx, 0); x+across <= min(box.X+box.Width, c.head.Width, c.base.Width+dx); x++ {
			if pixel.MeanGap(c.head, c.base, pixel.Box{X: x, Y: y, Width: across, Height: down}, dx, dy) <= tolerance {
				continue
			}
			inHead := point{(float64(x) + float64(across)/2) / c.scale, (float64(y) + float64(down)/2) / c.scale}
			inBase := point{inHead.x - by.x, inHead.y - by.y}
			for _, covers := range known {
				if covers(inHead, inBase) {
					continue pixels
				}
			}
			if covers := c.excuse(n, by, inHead, inBase); covers != nil {
				known = append(known, covers)
			} else if strays++; strays > strayPixels {
				return false
			}
		}
	}
	return true
}

// excuse finds an edit that repaints a spot of n, or an element that paints there and has moved otherwise.
func (c *carrying) excuse(n *node, by, inHead, inBase point) func(inHead, inBase point) bool {
	if c.searches++; c.searches > maxSearches {
		return nil
	}
	for _, r := range c.repainted {
		if r.has(inHead) || r.has(inBase) {
			return func(inHead, inBase point) bool { return r.has(inHead) || r.has(inBase) }
		}
	}
	for _, o := range c.others {
		if o == n || drawingOf(o.parent) == n || o.twin != nil && o.box.sameSize(o.twin.box) && o.motion().near(by) {
			continue
		}
		if covers := reachOfOther(o, n); covers(inHead, inBase) {
			return covers
		}
	}
	return nil
}

// reachOfOther says where another element can make n look different, by not having moved with it.
func reachOfOther(o, n *node) func(inHead, inBase point) bool {
	old := o.twin
	if old == nil {
		old = o
	}
	var here, there area
	here.painted(o)
	there.painted(old)
	isAbove := false
	for above := n.parent; above != nil; above = above.parent {
		isAbove = isAbove || above == o
	}
	// The page's background is everywhere, and so is the effect of being cut off.
	anywhere := isAbove && (among("html body", o.Tag) && isPicture(o) || o.get("overflow") != "visible")
	plain := o.twin != nil && o.Tag != textTag && !isPicture(o) && !isPicture(old) && !o.isPseudo() && o.get("display") != "inline"
	inner, oldInner := o.box.grown(-rim(o)), old.box.grown(-rim(old))
	return func(inHead, inBase point) bool {
		if plain && inner.has(inHead) && oldInner.has(inBase) {
			return false
		}
		return anywhere || here.has(inHead) || there.has(inBase)
	}
}
