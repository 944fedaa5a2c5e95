package cause

import (
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/zeebo/xxh3"
)

// rank orders edits by how likely each is to be the origin of the others.
type rank int

const (
	structural rank = iota
	ofContent
	ofStyle
	measured
)

// edit is one difference between two records. Those that only follow from it add to its area.
type edit struct {
	// base and head are the element. One is nil if it was added or removed.
	base, head         *node
	property, from, to string
	// identity is the same for edits that a reviewer would judge as one.
	identity string
	// shared words that, if the property and the values say more.
	shared string
	rank   rank
	moves  bool
	area   area
	// origin is the edit that this one follows from, or itself.
	origin *edit
}

// differ lists the edits between two matched records.
type differ struct {
	edits []*edit
	// displaced is what was repainted by moving, and unknown the elements whose content may have changed unseen.
	displaced area
	unknown   []*node
}

func (d *differ) add(e *edit) *edit {
	if e.origin = e; e.identity == "" {
		e.identity = e.property + "\x00" + e.from + "\x00" + e.to
	}
	d.edits = append(d.edits, e)
	return e
}

func (d *differ) compare(base, head *record) {
	for _, n := range head.Elements {
		old := n.twin
		if old == nil {
			d.alone(n, true)
			continue
		}
		if old.box != n.box || old.Hidden != n.Hidden {
			d.displaced.displaced(old, n)
		}
		if !old.Hidden && !n.Hidden {
			d.compareStyles(old, n)
			d.compareContent(old, n)
		}
	}
	for _, n := range base.Elements {
		if n.twin == nil {
			d.alone(n, false)
		}
	}
}

// alone handles an element that only one side has. Only the outermost of a subtree is an edit.
func (d *differ) alone(n *node, added bool) {
	holder := n.parent.twin
	if holder == nil {
		return
	}
	var covered area
	covered.reached(n, subtree)
	// It has come into sight, or left it, with its parent.
	if holder.Hidden || n.Hidden || holder.get("visibility") != n.parent.get("visibility") {
		d.displaced = append(d.displaced, covered...)
		return
	}
	if n.Opaque && n.Tag == textTag {
		return
	}
	e := &edit{property: "added", to: firstText(n), head: n, moves: true, area: covered}
	looks := n.content
	n.each(func(inside *node) { looks = mix(looks, xxh3.HashString(inside.style.text)) })
	if !added {
		e.property, e.from, e.to, e.base, e.head = "removed", e.to, "", n, nil
	}
	if n.Tag == textTag {
		e.property, e.rank = "text", ofContent
	}
	e.identity = e.property + strconv.FormatBool(added) + strconv.FormatUint(looks, 16)
	if drawing := drawingOf(n.parent); drawing != nil && n.Tag != textTag {
		d.redrawn(drawing, added, covered)
		return
	}
	d.add(e)
}

func firstText(n *node) (text string) {
	n.each(func(inside *node) {
		if text == "" {
			text = inside.Text
		}
	})
	return shorten(text)
}

// drawingOf returns the svg element that an element is, or is a part of.
func drawingOf(n *node) *node {
	for ; n != nil && n.Image != ""; n = n.parent {
		if n.Tag == "svg" && n.twin != nil {
			return n
		}
	}
	return nil
}

// redrawn makes one edit of all that changed in a drawing's geometry.
func (d *differ) redrawn(drawing *node, inHead bool, covered area) {
	if !inHead {
		drawing = drawing.twin
	}
	for _, e := range drawing.edits {
		if e.property == "image" {
			e.area = append(e.area, covered...)
			return
		}
	}
	name := func(n *node) string { return "drawing#" + strconv.FormatUint(n.content>>32|1<<32, 16)[1:] }
	e := &edit{base: drawing.twin, head: drawing, property: "image", from: name(drawing.twin), to: name(drawing), rank: ofContent, moves: true, area: covered}
	// A chart is drawn anew for a box of another size.
	if !drawing.box.sameSize(drawing.twin.box) {
		e.rank = measured
	}
	drawing.edits = append(drawing.edits, d.add(e))
}

func (d *differ) compareContent(base, head *node) {
	var both area
	changed := func(property, from, to string, r rank) *edit {
		both.reached(base, subtree)
		both.reached(head, subtree)
		return d.add(&edit{base: base, head: head, property: property, from: from, to: to, rank: r, moves: true, area: both})
	}
	switch {
	case head.Tag == textTag && (base.Opaque || head.Opaque):
		// Text that was withheld is taken to be the same for as long as its size is.
		if !base.box.sameSize(head.box) {
			d.unknown = append(d.unknown, head)
		}
	case head.Tag == "canvas" && base.Image != head.Image, base.Image == head.Image && (base.Opaque || head.Opaque):
		d.unknown = append(d.unknown, head)
	case base.Image != head.Image && base.get("visibility") == head.get("visibility"):
		if drawing := drawingOf(head); drawing != nil {
			both.box(base)
			both.box(head)
			d.redrawn(drawing, true, both)
		} else {
			changed("image", imageName(base.Image), imageName(head.Image), ofContent)
		}
	case base.Text != head.Text && !isCutAlike(base.Text, head.Text):
		from, to := differing(base.Text, head.Text)
		was, is := base.Text[from[0]:from[1]], head.Text[to[0]:to[1]]
		e := changed("text", excerpt(base.Text, from), excerpt(head.Text, to), ofContent)
		e.identity, e.shared = "text\x00"+was+"\x00"+is, Cause{Property: "text", From: shorten(was), To: shorten(is)}.Change()
	}
	switch {
	case base.Tag != head.Tag:
		changed("tag", base.Tag, head.Tag, structural)
	case head.parent != nil && base.parent != head.parent.twin && head.parent.twin != nil && base.parent.twin != nil, isOutOfOrder(head):
		changed("moved", "", firstText(head), structural).identity = "moved" + strconv.FormatUint(head.content, 16)
	}
}

// isOutOfOrder holds for an element that has changed places with the sibling before it.
func isOutOfOrder(n *node) bool {
	before := n.before
	return before != nil && before.twin != nil && before.twin.parent == n.twin.parent && before.twin.index > n.twin.index
}

func imageName(image string) string {
	return strings.TrimSuffix(strings.TrimSuffix(strings.TrimPrefix(image, "url("), unknownHash), ")")
}

// isCutAlike holds for one text that is cut off at two lengths.
func isCutAlike(a, b string) bool {
	x, xCut := strings.CutSuffix(a, "…")
	y, yCut := strings.CutSuffix(b, "…")
	return xCut && strings.HasPrefix(y, x) || yCut && strings.HasPrefix(x, y)
}

const maxExcerpt = 60

// differing returns the range of each text that lies between the whole words which both start and end with.
func differing(a, b string) (inA, inB [2]int) {
	start, end := 0, 0
	for i := 0; i < min(len(a), len(b)) && a[i] == b[i]; i++ {
		if a[i] == ' ' {
			start = i + 1
		}
	}
	for i := 1; i <= min(len(a), len(b))-start && a[len(a)-i] == b[len(b)-i]; i++ {
		if a[len(a)-i] == ' ' {
			end = i
		}
	}
	return [2]int{start, len(a) - end}, [2]int{start, len(b) - end}
}

// excerpt is a short text whole, or a long one from where it differs.
func excerpt(text string, part [2]int) string {
	if len(text) > maxExcerpt && part[0] > 0 {
		text = "…" + text[part[0]:]
	}
	return shorten(text)
}

func shorten(text string) string {
	if len(text) <= maxExcerpt {
		return text
	}
	end := maxExcerpt
	for end > 0 && !utf8.RuneStart(text[end]) {
		end--
	}
	return text[:end] + "…"
}

func (d *differ) compareStyles(base, head *node) {
	if base.style.text == head.style.text {
		return
	}
	// What others can follow from goes first.
	for i, property := range append([]string{"color", "font-size"}, head.style.names...) {
		from, known := base.style.values[property]
		to := head.get(property)
		if !known || from == to || to == "" || i > 1 && among("color font-size", property) {
			continue
		}
		t := traitsOf(property)
		e := &edit{base: base, head: head, property: property, from: from, to: to, rank: ofStyle, moves: t.moves}
		if isMeasured(property) {
			e.rank = measured
		}
		head.edits = append(head.edits, e)
		if origin := originOf(e, t.inherited); origin != nil {
			e.origin = origin.origin
		} else if follows(e) {
			e.origin = e
			continue
		} else {
			d.add(e)
		}
		e.origin.area.reached(base, t.reach)
		e.origin.area.reached(head, t.reach)
	}
}

func (n *node) edit(property string) *edit {
	if n != nil {
		for _, e := range n.edits {
			if e.property == property {
				return e
			}
		}
	}
	return nil
}

// originOf returns the edit that another was inherited or computed from, if any.
func originOf(e *edit, inherited bool) *edit {
	if above := e.head.parent.edit(e.property); inherited && above != nil {
		if above.from == e.from && above.to == e.to || scaledBy(e.from, e.to, growth(above.from, above.to)) {
			return above
		}
	}
	if colour := e.head.edit("color"); colour != e && colour != nil && e.property != "background-color" {
		if strings.ReplaceAll(e.from, colour.from, colour.to) == e.to || isRecoloured(e, colour) {
			return colour
		}
	}
	if size := e.head.edit("font-size"); size != e && size != nil && scaledBy(e.from, e.to, growth(size.from, size.to)) {
		return size
	}
	// The children of a flex or grid container become blocks, with sizes of their own.
	if among("display min-width min-height float vertical-align", e.property) {
		return e.head.parent.edit("display")
	}
	return nil
}

// isRecoloured holds for a border whose sides that changed are all in the text's colour.
func isRecoloured(e, colour *edit) bool {
	from, to := sidesOf(e.property, e.from), sidesOf(e.property, e.to)
	for i := range min(len(from), len(to)) {
		if from[i] != to[i] && (from[i] != colour.from || to[i] != colour.to) {
			return false
		}
	}
	return len(from) > 0 && len(to) > 0
}

// follows holds for a length of a pseudo-element, known only as layout made it, that grew with an ancestor.
func follows(e *edit) bool {
	from, isLength := pixelsIn(e.from)
	to, _ := pixelsIn(e.to)
	if !e.head.isPseudo() || !isLength || !isMeasured(e.property) {
		return false
	}
	for above := e.head.parent; above != nil && above.twin != nil; above = above.parent {
		grown := above.box.height() - above.twin.box.height()
		if among("width left", e.property) {
			grown = above.box.width() - above.twin.box.width()
		}
		if math.Abs(to-from-grown) < 0.1 || math.Abs(to-from-grown/2) < 0.1 {
			return true
		}
	}
	return false
}

// shifted reports whether anything near an edit has moved or changed size.
func (e *edit) shifted() bool {
	if e.base == nil || e.head == nil {
		return true
	}
	moved := func(n *node) bool { return n != nil && n.twin != nil && n.box != n.twin.box }
	found := moved(e.head.parent) || moved(e.head.before) || moved(e.head.after)
	e.head.each(func(n *node) { found = found || moved(n) })
	return found
}
