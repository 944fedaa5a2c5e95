package pixel

func parseBoth(base, head Input) (a, b *side, err error) {
	baseFile, err := base.parse()
	if err != nil {
		return nil, nil, err
	}
	headFile, err := head.parse()
	if err != nil {
		return nil, nil, err
	}
	return baseFile.side(base.Name), headFile.side(head.Name), nil
}

// cursor reads an image downwards, at its caller's pace.
type cursor struct {
	side   side
	latest window
}

// cursor starts another pass over the image, which must be closed.
func (s *side) cursor() *cursor {
	return &cursor{side: side{name: s.name, width: s.width, height: s.height, source: s.open(s.height)}}
}

// seek returns row y, which must not lie above the last one sought. It is valid until the next.
func (c *cursor) seek(y int) (*row, error) {
	return c.latest.row(y), c.side.load(&c.latest, y+1)
}

func (c *cursor) close() { c.side.source.close() }

// pick returns an image made of some of the rows, which are given from the top.
func (s *side) pick(rows []int) *side {
	return &side{width: s.width, height: len(rows), open: func(int) bands { return &picker{cursor: s.cursor(), wanted: rows} }}
}

// picker copies its rows, since the cursor reuses their memory while it skips others.
type picker struct {
	*cursor
	wanted []int
	ring   [bandsInUse][2 * reach]row
	turn   int
}

func (p *picker) next() ([]row, error) {
	rows := p.ring[p.turn%len(p.ring)][:min(2*reach, len(p.wanted))]
	p.turn++
	for i := range rows {
		r, err := p.seek(p.wanted[i])
		if err != nil {
			return nil, err
		}
		rows[i] = row{pix: resize(rows[i].pix, len(r.pix)+overread)[:len(r.pix)], step: r.step}
		copy(rows[i].pix, r.pix)
	}
	p.wanted = p.wanted[len(rows):]
	return rows, nil
}
