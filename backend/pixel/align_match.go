package pixel

import (
	"cmp"
	"math"
	"slices"
)

const (
	// bandCost is the price of a band, in matching rows of background. It keeps one insertion from
	// being split to pair up rows that are alike by chance.
	bandCost = 4
	// survivors is how many of the best chains go on into a block that does not propose their shift.
	survivors = 12
)

// matcher finds the order-keeping pairing of rows that has the highest likeness, less a cost for
// each band. It tries only the shifts that landmarks propose, so its time grows with the height and
// not with its square.
type matcher struct {
	base, head *sketch
	// still is, for each strip, the first row at which it differs in place.
	still []int
}

// chain is a run of paired rows, and the best runs that lead up to it.
type chain struct {
	// Rows [top, end) of the base lie shift rows lower in the head.
	top, end, shift int
	score           int
	before          *chain
}

func findSegments(a, b *side, still stillness, ignored []Box) ([]Segment, error) {
	var m matcher
	var err error
	if m.base, err = sketchOf(a, len(still), ignored); err != nil {
		return nil, err
	}
	if m.head, err = sketchOf(b, len(still), ignored); err != nil {
		return nil, err
	}
	for columns := range slices.Chunk(still, stripWidth(len(still))) {
		m.still = append(m.still, slices.Min(columns))
	}
	return m.segments(m.bestChain()), nil
}

// likeness scores a row of the base against one of the head. What stayed in place says nothing of
// where the rest went.
func (m *matcher) likeness(baseY, headY int) (score int) {
	head := m.head.row(headY)
	for i, s := range m.base.row(baseY) {
		if max(baseY, headY) < m.still[i] {
			score += flatScore + exactScore
		} else {
			score += s.likeness(head[i])
		}
	}
	return score
}

// bestChain returns a chain that ends, perhaps with no rows, at the bottom of both images.
func (m *matcher) bestChain() *chain {
	first, growth := slices.Min(m.still), m.head.height-m.base.height
	cost := bandCost * flatScore * m.base.across
	index := indexLandmarks(m.head, first)
	// Everything above the first change is paired with itself.
	start := &chain{end: first}
	done := make(leaders, m.head.height+2)
	done.add(start)

	live := []chain{*start}
	ahead, aheadTop := index.propose(m.base, first, 0), first
	for top := first; top < m.base.height; top += blockRows {
		slices.SortStableFunc(live, func(a, b chain) int { return cmp.Compare(b.score, a.score) })
		here := ahead
		// A shift may begin anywhere in the blank space above its first landmark.
		for aheadTop <= top || (len(ahead) == 0 && aheadTop < m.base.height) {
			aheadTop += blockRows
			ahead = index.propose(m.base, aheadTop, live[0].shift)
		}
		live = withShifts(live, slices.Concat(here, ahead, []int{0, growth}))
		for y := top; y < min(top+blockRows, m.base.height); y++ {
			m.extend(live, done, y, first, cost)
		}
	}

	best := done.above(m.head.height)
	bottom := &chain{top: m.base.height, end: m.base.height, shift: growth, score: best.score - cost, before: best}
	for _, c := range live {
		if c.shift == growth && c.end == m.base.height && c.score >= bottom.score {
			return &c
		}
	}
	return bottom
}

// withShifts returns the best of the chains, which are given in that order, and one for each shift.
func withShifts(chains []chain, shifts []int) (live []chain) {
	for i, c := range chains {
		if i < survivors || slices.Contains(shifts, c.shift) {
			live = append(live, c)
		}
	}
	for _, shift := range shifts {
		if !slices.ContainsFunc(live, func(c chain) bool { return c.shift == shift }) {
			live = append(live, chain{shift: shift, end: -1, score: math.MinInt})
		}
	}
	return live
}

// extend pairs row y of the base at each live shift, going on from the row above or, if that scores
// higher, from the best chain that ends above both rows.
func (m *matcher) extend(live []chain, done leaders, y, first, cost int) {
	for i := range live {
		c := &live[i]
		headY := y + c.shift
		if headY < first || headY >= m.head.height {
			continue
		}
		if best := done.above(headY); c.end != y || best.score-cost > c.score {
			*c = chain{top: y, shift: c.shift, score: best.score - cost, before: best}
		}
		c.end, c.score = y+1, c.score+m.likeness(y, headY)
	}
	for _, c := range live {
		if c.end == y+1 && c.score > done.above(c.end+c.shift).score {
			done.add(new(c))
		}
	}
}

// leaders is a Fenwick tree of chains by the row of the head at which they end.
type leaders []*chain

func (l leaders) add(c *chain) {
	for i := c.end + c.shift + 1; i < len(l); i += i & -i {
		if l[i] == nil || c.score > l[i].score {
			l[i] = c
		}
	}
}

// above returns the best chain that uses no row of the head from headY on.
func (l leaders) above(headY int) (best *chain) {
	for i := headY + 1; i > 0; i -= i & -i {
		if l[i] != nil && (best == nil || l[i].score > best.score) {
			best = l[i]
		}
	}
	return best
}

// segments lays a chain out from the top. Each change of shift is one band and all other rows are
// paired, so that an edit is not taken for a removal and an insertion.
func (m *matcher) segments(last *chain) []Segment {
	var runs []*chain
	for c := last; c != nil; c = c.before {
		runs = append(runs, c)
	}
	var l layout
	l.add(Matched, slices.Min(m.still))
	for _, run := range slices.Backward(runs) {
		growth := run.shift - (l.headY - l.baseY)
		if growth == 0 {
			continue
		}
		removed, inserted := max(-growth, 0), max(growth, 0)
		// A run may have started late, as its shift is only tried near its landmarks. So its band
		// may go anywhere below the last one.
		l.add(Matched, m.bandPlace(l.baseY, l.headY, removed, inserted, run.top-l.baseY-removed))
		l.add(Removed, removed)
		l.add(Inserted, inserted)
	}
	l.add(Matched, m.base.height-l.baseY)
	return l.segments
}

// bandPlace returns how many of the paired rows are best put above a band.
func (m *matcher) bandPlace(baseY, headY, removed, inserted, paired int) (above int) {
	var gain, best int
	for i := range paired {
		gain += m.likeness(baseY+i, headY+i) - m.likeness(baseY+removed+i, headY+inserted+i)
		if gain >= best {
			above, best = i+1, gain
		}
	}
	return above
}

// layout stacks segments, and joins neighbours of one kind.
type layout struct {
	segments        []Segment
	y, baseY, headY int
}

func (l *layout) add(kind SegmentKind, height int) {
	if height == 0 {
		return
	}
	if n := len(l.segments); n == 0 || l.segments[n-1].Kind != kind {
		l.segments = append(l.segments, Segment{Kind: kind, Y: l.y, BaseY: l.baseY, HeadY: l.headY})
	}
	l.segments[len(l.segments)-1].Height += height
	l.y += height
	if kind != Inserted {
		l.baseY += height
	}
	if kind != Removed {
		l.headY += height
	}
}
