package cause

import (
	"math"
	"strings"

	"github.com/onionskin/onionskin/backend/pixel"
)

// fringe is how far anti-aliasing and rounding carry paint, in CSS pixels.
const fringe = 2

// rect is in CSS pixels.
type rect struct{ left, top, right, bottom float64 }

func (r rect) width() float64  { return r.right - r.left }
func (r rect) height() float64 { return r.bottom - r.top }

func (r rect) sameSize(o rect) bool {
	return math.Abs(r.width()-o.width()) < 0.05 && math.Abs(r.height()-o.height()) < 0.05
}

func (r rect) grown(by float64) rect {
	return rect{r.left - by, r.top - by, r.right + by, r.bottom + by}
}

func (r rect) inPixels(scale float64) pixel.Box {
	at := func(length float64) int { return int(min(max(length, -1e9), 1e9)) }
	x, y := at(math.Floor(r.left*scale)), at(math.Floor(r.top*scale))
	return pixel.Box{X: x, Y: y, Width: at(math.Ceil(r.right*scale)) - x, Height: at(math.Ceil(r.bottom*scale)) - y}
}

// point is in CSS pixels.
type point struct{ x, y float64 }

func (r rect) has(p point) bool {
	return p.x >= r.left && p.x < r.right && p.y >= r.top && p.y < r.bottom
}

func (p point) near(o point) bool { return math.Abs(p.x-o.x) < 0.03 && math.Abs(p.y-o.y) < 0.03 }

func (r rect) moved(by point) rect {
	return rect{r.left + by.x, r.top + by.y, r.right + by.x, r.bottom + by.y}
}

var everywhere = rect{0, 0, 1e9, 1e9}

// area is a set of rects, which may overlap.
type area []rect

func (a area) has(p point) bool {
	for _, r := range a {
		if r.has(p) {
			return true
		}
	}
	return false
}

// ring adds what lies between two rects.
func (a *area) ring(outer, inner rect) {
	if inner.width() <= 0 || inner.height() <= 0 {
		*a = append(*a, outer)
		return
	}
	*a = append(*a, rect{outer.left, outer.top, outer.right, inner.top}, rect{outer.left, inner.bottom, outer.right, outer.bottom},
		rect{outer.left, inner.top, inner.left, inner.bottom}, rect{inner.right, inner.top, outer.right, inner.bottom})
}

// spill bounds how far an element's shadows, outline and filters reach from its edges.
func spill(n *node) float64 {
	return fringe + 3*longest(n.get("box-shadow")) + 4*longest(n.get("filter")) + longest(n.get("outline-width")) + longest(n.get("outline-offset")) + longest(n.get("stroke-width"))
}

func radius(n *node) float64 {
	most := max(n.box.width(), n.box.height()) / 2
	if strings.Contains(n.get("border-radius"), "%") {
		return most
	}
	return min(longest(n.get("border-radius")), most)
}

// rim is how far inwards the look of an element's edges reaches.
func rim(n *node) float64 { return spill(n) + radius(n) + longest(n.get("border-width")) }

// isPicture holds for an element whose whole box is painted in a way that depends on its size and place.
func isPicture(n *node) bool {
	background := n.get("background-image")
	turned := n.isPseudo() && n.get("transform") != "none"
	return n.Image != "" || n.Opaque || n.Hidden || turned || background != "" && background != "none" || n.get("value") != "" ||
		(isControl(n) || n.Tag == "button") && n.get("appearance") != "none"
}

// paintsBox reports whether an element shows at all, apart from its content.
func paintsBox(n *node) bool {
	for _, off := range [...][2]string{{"background-color", "rgba(0, 0, 0, 0)"}, {"border-width", "0px"}, {"box-shadow", "none"}, {"outline-style", "none"}, {"backdrop-filter", "none"}, {"overflow", "visible"}} {
		if value := n.get(off[0]); value != "" && value != off[1] {
			return true
		}
	}
	return false
}

func (a *area) box(n *node) {
	switch {
	case n.Tag == textTag:
		// Letters can stand out of their box.
		*a = append(*a, n.box.grown(fringe+longest(n.parent.get("font-size"))/4+2*longest(n.parent.get("text-shadow"))))
	case n.isPseudo() && n.get("transform") != "none":
		*a = append(*a, n.box.grown(spill(n)+min(n.box.width(), n.box.height())))
	default:
		*a = append(*a, n.box.grown(spill(n)))
	}
}

// marker adds the place of a list item's bullet or number, on either side.
func (a *area) marker(n *node) {
	if size := longest(n.get("font-size")); n.get("display") == "list-item" && (n.get("list-style-type") != "none" || n.get("list-style-image") != "none") {
		b := n.box
		*a = append(*a, rect{b.left - 3*size, b.top, b.left + 2*size, b.bottom}, rect{b.right - 2*size, b.top, b.right + 3*size, b.bottom})
	}
}

// painted adds all that an element paints by itself.
func (a *area) painted(n *node) {
	if a.marker(n); n.Tag == textTag || isPicture(n) || paintsBox(n) {
		a.box(n)
	}
}

// reached adds what a property of an element can repaint.
func (a *area) reached(n *node, reach reachOf) {
	switch reach {
	case ownText:
		a.marker(n)
		if among("input select textarea progress", n.Tag) {
			a.box(n)
		}
		for _, child := range n.children {
			if child.Tag == textTag {
				a.box(child)
			}
		}
	case edges:
		a.ring(n.box.grown(spill(n)), n.box.grown(-rim(n)))
		// The cells of a table share their borders, and an inline box has edges on each line.
		if n.get("display") == "inline" || n.isPseudo() || n.Tag == "fieldset" {
			a.box(n)
		}
	case corners:
		outer, inner := n.box.grown(spill(n)), n.box.grown(-rim(n))
		if n.get("display") == "inline" || n.isPseudo() || n.Tag == "fieldset" || strings.Contains(n.get("border-style"), "d ") || among("dashed dotted", n.get("border-style")) {
			a.reached(n, edges)
		}
		*a = append(*a, rect{outer.left, outer.top, inner.left, inner.top}, rect{inner.right, outer.top, outer.right, inner.top},
			rect{outer.left, inner.bottom, inner.left, outer.bottom}, rect{inner.right, inner.bottom, outer.right, outer.bottom})
	case ownBox:
		if a.box(n); n.Tag == "html" || n.Tag == "body" {
			*a = append(*a, everywhere)
		}
	case subtree:
		around := spill(n)
		n.each(func(inside *node) {
			from := len(*a)
			a.painted(inside)
			for i := from; i < len(*a); i++ {
				(*a)[i] = (*a)[i].grown(around)
			}
		})
	}
}

// displaced adds what an element repaints by having moved or changed size. Inside a box of one
// colour, that is only the edges.
func (a *area) displaced(base, head *node) {
	a.marker(base)
	a.marker(head)
	switch {
	case head.Tag == textTag || isPicture(base) || isPicture(head) || paintsBox(head) && (head.get("display") == "inline" || head.isPseudo()):
		a.box(base)
		a.box(head)
	case paintsBox(base) || paintsBox(head):
		x, y := base.box, head.box
		inner := rect{max(x.left, y.left), max(x.top, y.top), min(x.right, y.right), min(x.bottom, y.bottom)}.grown(-max(rim(base), rim(head)))
		a.ring(x.grown(spill(base)), inner)
		a.ring(y.grown(spill(head)), inner)
	}
}
