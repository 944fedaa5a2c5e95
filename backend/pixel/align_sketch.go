package pixel

import (
	"slices"

	"github.com/zeebo/xxh3"
)

// Rows are matched strip by strip, so that one still counts when a part of it has changed.
const (
	maxStrips     = 32
	minStripWidth = 32
	// edgeContrast is the step in a channel between neighbours that makes an edge. It lies above
	// dithering and gradients, and below the faintest borders in common use.
	edgeContrast = 12
)

// What a pair of strips adds to an alignment's score. Detail says more than a background does, and
// exactness only breaks ties.
const (
	flatScore   = 64
	detailScore = 4 * flatScore
	exactScore  = 1
)

// stripSketch describes a piece of a row.
type stripSketch struct {
	hash uint32
	// look is a flat strip's colour or else a hash of where its edges are, which a change of
	// background leaves alone.
	look uint32
	kind stripKind
}

type stripKind uint8

const (
	flatStrip stripKind = iota
	detailedStrip
	ignoredStrip
)

func describeStrip(r *row, from, to int) (look uint32, kind stripKind) {
	const prime = 16777619
	last := r.at(from)
	for x := from + 1; x < to; x++ {
		c := r.at(x)
		if c != last && widestGap(c, last) >= edgeContrast {
			look, kind = (look^uint32(x))*prime, detailedStrip
		}
		last = c
	}
	if kind == flatStrip {
		look = uint32(last)
	}
	return look, kind
}

// likeness is 0 for strips that do not look alike.
func (s stripSketch) likeness(o stripSketch) (score int) {
	switch {
	case s.kind == ignoredStrip || o.kind == ignoredStrip:
		return flatScore
	case s.kind != o.kind:
		return 0
	case s.kind == detailedStrip && s.look == o.look:
		score = detailScore
	case s.kind == flatStrip && (s.look == o.look || widestGap(colour(s.look), colour(o.look)) < edgeContrast):
		score = flatScore
	}
	if s.hash == o.hash {
		score += exactScore
	}
	return score
}

// sketch is all that matching keeps of an image.
type sketch struct {
	across, height int
	strips         []stripSketch
}

func (s *sketch) row(y int) []stripSketch { return s.strips[y*s.across:][:s.across] }

func stripWidth(width int) int { return max(minStripWidth, (width+maxStrips-1)/maxStrips) }

// sketchOf describes the first columns of an image.
func sketchOf(image *side, width int, ignored []Box) (*sketch, error) {
	each := stripWidth(width)
	s := &sketch{across: (width + each - 1) / each, height: image.height}
	s.strips = make([]stripSketch, s.across*s.height)
	above := make([]stripSketch, s.across)
	rows := image.cursor()
	defer rows.close()
	for y := range s.height {
		r, err := rows.seek(y)
		if err != nil {
			return nil, err
		}
		line := s.row(y)
		for i := range line {
			area := boxBetween(i*each, y, min((i+1)*each, width), y+1)
			if hash := uint32(xxh3.Hash(r.pix[area.X*r.step : area.right()*r.step])); y == 0 || hash != above[i].hash {
				look, kind := describeStrip(r, area.X, area.right())
				above[i] = stripSketch{hash, look, kind}
			}
			line[i] = above[i]
			if slices.ContainsFunc(ignored, func(box Box) bool { return box.intersect(area) == area }) {
				line[i] = stripSketch{kind: ignoredStrip}
			}
		}
	}
	return s, nil
}

// landmarks visits a key for each place in row y where something starts or ends. Rows that repeat
// the one above, such as blank ones, have none.
func (s *sketch) landmarks(y int, visit func(key uint32)) {
	if y == 0 {
		return
	}
	mix := func(key, value uint32) uint32 { return (key ^ key>>15 ^ value) * 0x9e3779b1 }
	above, line := s.row(y-1), s.row(y)
	if slices.Equal(above, line) {
		return
	}
	var whole uint32
	for i, now := range line {
		whole = mix(whole, now.hash)
		if now.likeness(above[i]) < flatScore {
			visit(mix(mix(mix(0, uint32(i+1)), above[i].look), now.look))
		}
	}
	// This one finds content too faint to have edges.
	visit(whole)
}
