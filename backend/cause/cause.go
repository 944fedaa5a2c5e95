// Package cause says why two shots differ, from the records of their elements. It does no I/O, so
// it compiles to WASM.
package cause

import (
	"sort"
	"strconv"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/onionskin/onionskin/backend/pixel"
)

const (
	// MaxCauses is the most that a shot lists. Its Group stands for all.
	MaxCauses = 20
	maxBoxes  = 100
)

// Cause is a change to an element that explains changed pixels. Its Property is that of a style, or
// one of text, image, added, removed, moved and tag.
type Cause struct {
	Element  string `json:"element"`
	Property string `json:"property"`
	From     string `json:"from"`
	To       string `json:"to"`
	// Count is how many such elements the shot has, and Base and Head are where.
	Count int         `json:"count"`
	Base  []pixel.Box `json:"-"`
	Head  []pixel.Box `json:"-"`

	// identity is the edit without its element, and change its wording.
	identity, change string
	rank             rank
	pixels           int
}

// Change says what happened to the element.
func (c Cause) Change() string {
	switch c.Property {
	case "added", "removed", "moved":
		return strings.TrimSuffix(c.Property+" “"+c.From+c.To+"”", " “”")
	case "text":
		return "text “" + c.From + "” → “" + c.To + "”"
	}
	return c.Property + " " + shortColours(c.From) + " → " + shortColours(c.To)
}

func (c Cause) String() string { return c.Element + ": " + c.Change() }

// Finding is why a shot changed.
type Finding struct {
	// Causes have the likeliest origin first.
	Causes []Cause `json:"causes"`
	// Unexplained is set if the causes do not account for all changed pixels. Some lie in UnexplainedIn.
	Unexplained   bool   `json:"unexplained,omitempty"`
	UnexplainedIn string `json:"unexplainedIn,omitempty"`
	// Group is shared by the shots that have the same edits and no other change.
	Group string `json:"group,omitempty"`
}

// Doubt says what is not explained, if anything.
func (f *Finding) Doubt() string {
	where := ""
	if f.UnexplainedIn != "" {
		where = " in " + f.UnexplainedIn
	}
	switch {
	case !f.Unexplained:
		return ""
	case len(f.Causes) == 0:
		return "nothing explains the pixels" + where
	}
	return "nothing explains some pixels" + where
}

// Explanation is the finding in one line. It is empty for shots that have no records.
func (f *Finding) Explanation() string {
	var parts []string
	if len(f.Causes) > 0 {
		parts = append(parts, f.Causes[0].String()+more(len(f.Causes)-1, ", and ", " more"))
	}
	if f.Unexplained {
		parts = append(parts, f.Doubt())
	}
	return strings.Join(parts, "; ")
}

// Explain reads two stored records beside the pixels that differ, and uses the mask up. Common is
// the part that both images have. Records that cannot be read explain nothing.
func Explain(baseRecord, headRecord []byte, mask *pixel.Mask, common pixel.Box, images Images) Finding {
	finding := Finding{Causes: []Cause{}, Unexplained: true}
	base, baseErr := decode(baseRecord)
	head, headErr := decode(headRecord)
	names := map[string]string{}
	if baseErr != nil || headErr != nil || base.Scale != head.Scale || base.link(names) != nil || head.link(names) != nil {
		return finding
	}
	match(base, head)
	var d differ
	d.compare(base, head)
	p := picture{mask, head.Scale}

	var explained area
	byWording := map[string]int{}
	displaces, moved := p.count(d.displaced) > 0 || common.Width != mask.Width || common.Height != mask.Height, false
	for _, e := range d.edits {
		pixels := p.count(e.area)
		moves := e.moves && displaces && e.shifted()
		if pixels == 0 && !moves {
			continue
		}
		moved, explained = moved || moves, append(explained, e.area...)
		c := e.cause()
		i, seen := byWording[c.Element+"\x00"+e.identity]
		if !seen {
			i = len(finding.Causes)
			byWording[c.Element+"\x00"+e.identity], finding.Causes = i, append(finding.Causes, c)
		}
		finding.Causes[i].count(e, pixels, p.scale)
	}
	stray := p.changedUnseen(d.unknown)
	if p.clear(explained); moved && stray == nil {
		stray = p.altered(base, head, explained, images)
		p.clear(d.displaced)
	}
	if stray != nil {
		finding.UnexplainedIn = selector(stray)
	} else {
		finding.Unexplained, finding.UnexplainedIn = p.remainder(common, head)
		finding.Unexplained = finding.Unexplained || len(finding.Causes) == 0
	}

	causes := finding.Causes
	sort.SliceStable(causes, func(i, j int) bool {
		return causes[i].rank < causes[j].rank || causes[i].rank == causes[j].rank && causes[i].pixels > causes[j].pixels
	})
	if !finding.Unexplained {
		finding.Group = groupOf(causes)
	}
	finding.Causes = causes[:min(len(causes), MaxCauses)]
	return finding
}

// cause words an edit. Of a shorthand, one side that changed alone is named.
func (e *edit) cause() Cause {
	element := e.head
	if element == nil {
		element = e.base
	}
	c := Cause{Element: selector(element), Property: e.property, From: e.from, To: e.to, identity: e.identity, rank: e.rank}
	if c.change = e.shared; c.change == "" {
		c.change = c.Change()
	}
	from, to := sidesOf(e.property, e.from), sidesOf(e.property, e.to)
	var changed []int
	alike := true
	for i := range min(len(from), len(to)) {
		if from[i] != to[i] {
			changed = append(changed, i)
			alike = alike && from[i] == from[changed[0]] && to[i] == to[changed[0]]
		}
	}
	if len(changed) == 0 {
		return c
	}
	side := changed[0]
	if len(changed) == 1 {
		c.Property, c.From, c.To = longhand(e.property, side), from[side], to[side]
		c.change = c.Change()
	}
	// One radius or colour is one edit, at whichever corners or sides an element shows it.
	if alike && among("border-radius border-color", e.property) {
		c.change = Cause{Property: e.property, From: from[side], To: to[side]}.Change()
	}
	c.identity = c.change
	return c
}

func (c *Cause) count(e *edit, pixels int, scale float64) {
	c.Count, c.pixels = c.Count+1, c.pixels+pixels
	if e.base != nil && len(c.Base) < maxBoxes {
		c.Base = append(c.Base, e.base.box.inPixels(scale))
	}
	if e.head != nil && len(c.Head) < maxBoxes {
		c.Head = append(c.Head, e.head.box.inPixels(scale))
	}
}

// groupOf digests the set of edits. A design token reaches many kinds of element, so those do not count.
func groupOf(causes []Cause) string {
	var sum uint64
	seen := map[string]int{}
	for _, c := range causes {
		if seen[c.identity]++; seen[c.identity] == 1 {
			sum += xxh3.HashString(c.identity)
		}
	}
	return strconv.FormatUint(sum>>12, 36)
}

// picture is the changed pixels, seen in CSS pixels.
type picture struct {
	mask  *pixel.Mask
	scale float64
}

func (p picture) count(a area) (pixels int) {
	for _, r := range a {
		pixels += p.mask.Count(r.inPixels(p.scale))
	}
	return pixels
}

func (p picture) clear(a area) {
	for _, r := range a {
		p.mask.Clear(r.inPixels(p.scale))
	}
}

// changedUnseen returns an element of unknown content in which pixels changed, if there is one.
func (p picture) changedUnseen(unknown []*node) *node {
	for _, n := range unknown {
		if p.count(area{n.box.grown(-max(rim(n), rim(n.twin)))}) > 0 {
			return n
		}
	}
	return nil
}

// remainder reports whether any changed pixel is left, and where.
func (p picture) remainder(common pixel.Box, head *record) (found bool, where string) {
	x, y, found := p.mask.First(common)
	if !found {
		return false, ""
	}
	// Of the elements there, the last in the document is the innermost or the uppermost.
	for _, n := range head.Elements {
		if b := n.box.inPixels(p.scale); x >= b.X && x < b.X+b.Width && y >= b.Y && y < b.Y+b.Height {
			where = selector(n)
		}
	}
	return true, where
}
