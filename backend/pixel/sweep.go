package pixel

import "fmt"

// side feeds one image to a kernel.
type side struct {
	name          string
	width, height int
	// open starts on the image, of which only the first rows will be read.
	open func(rows int) bands

	source bands
	unread []row
	loaded int
}

func (f *file) side(name string) *side {
	return &side{name: name, width: f.width, height: f.height, open: f.openAhead}
}

func (m *Image) side() *side {
	return &side{width: m.Width, height: m.Height, open: func(int) bands { return decoded(m.rows) }}
}

func named(name string, err error) error {
	if name == "" {
		return err
	}
	return fmt.Errorf("%s: %w", name, err)
}

// load slides a window down until it ends with the row before end.
func (s *side) load(w *window, end int) (err error) {
	for ; s.loaded < end; s.loaded++ {
		if len(s.unread) == 0 {
			if s.unread, err = s.source.next(); err != nil {
				return named(s.name, err)
			}
		}
		*w.row(s.loaded), s.unread = s.unread[0], s.unread[1:]
	}
	return nil
}

// widthAt is the width of row y, which is 0 below the image.
func (s *side) widthAt(y int) int {
	if y < s.height {
		return s.width
	}
	return 0
}

// sweep visits each row that may have changes. The images share their top left corner: the area
// that both have is compared as if they were cropped to it, and what only one has is changed.
func sweep(a, b *side, suspect suspects, rules Rules, visit func(y int, changed, excused bitRow)) error {
	k := newKernel(min(a.width, b.width), min(a.height, b.height), rules)
	scan := fastest(k)
	if suspect.end > 0 {
		rows := min(suspect.end+reach, k.height)
		a.source, b.source = a.open(rows), b.open(rows)
		defer a.source.close()
		defer b.source.close()
	}

	width, shared := max(a.width, b.width), tilesIn(k.width)
	changed, excused := make(bitRow, tilesIn(width)), make(bitRow, tilesIn(width))
	for y := range max(a.height, b.height) {
		differs := suspect.has(y)
		if y < suspect.end {
			// Both sides advance even through rows known to be equal, so that they decode in parallel.
			end := min(y+reach+1, k.height)
			if err := a.load(&k.base, end); err != nil {
				return err
			}
			if err := b.load(&k.head, end); err != nil {
				return err
			}
			differs = differs && !sameSpan(k.base.row(y), k.head.row(y), 0, k.width)
		}
		narrow, wide := min(a.widthAt(y), b.widthAt(y)), max(a.widthAt(y), b.widthAt(y))
		if !differs && narrow == wide {
			continue
		}

		clear(changed)
		clear(excused)
		if differs {
			scan.mark(y, changed[:shared])
			ignore(changed, y, width, rules.Ignore)
			if !rules.IncludeAntiAliasing {
				scan.excuse(y, changed[:shared], excused[:shared])
				for tile := range shared {
					changed[tile] &^= excused[tile]
				}
			}
		}
		if narrow < wide {
			changed.set(narrow, wide)
			ignore(changed, y, width, rules.Ignore)
		}
		visit(y, changed, excused)
	}
	return nil
}

func ignore(changed bitRow, y, width int, areas []Box) {
	for _, area := range areas {
		part := area.intersect(Box{Y: y, Width: width, Height: 1})
		changed.unset(part.X, part.right())
	}
}
