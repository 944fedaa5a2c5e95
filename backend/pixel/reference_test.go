package pixel

import (
	"image"
	"image/color"
	"math"
	"slices"
)

// reference is the definition in docs/diff.md written as plainly as possible. It shares no code
// with the kernel.
type reference struct {
	a, b  *image.NRGBA
	rules Rules
}

type finding int

const (
	same finding = iota
	counted
	excused
)

func (r reference) shared() image.Rectangle { return r.a.Rect.Intersect(r.b.Rect) }

func (r reference) judge(p image.Point) finding {
	for _, box := range r.rules.Ignore {
		if p.In(image.Rect(box.X, box.Y, box.X+box.Width, box.Y+box.Height)) {
			return same
		}
	}
	switch {
	case p.In(r.a.Rect) != p.In(r.b.Rect):
		return counted
	case !p.In(r.shared()) || !r.differs(p):
		return same
	case !r.rules.IncludeAntiAliasing && (r.antiAliased(r.a, p) || r.antiAliased(r.b, p)):
		return excused
	}
	return counted
}

func visible(m *image.NRGBA, p image.Point) color.NRGBA {
	if c := m.NRGBAAt(p.X, p.Y); c.A != 0 {
		return c
	}
	return color.NRGBA{}
}

func (r reference) differs(p image.Point) bool {
	c, d := visible(r.a, p), visible(r.b, p)
	if r.rules.Tolerance != nil {
		apart := func(u, v uint8) bool { return int(max(u, v)-min(u, v)) > *r.rules.Tolerance }
		return apart(c.R, d.R) || apart(c.G, d.G) || apart(c.B, d.B) || apart(c.A, d.A)
	}
	y, i, q := r.yiq(c, d, p)
	return float64(0.5053*y*y)+float64(0.299*i*i)+float64(0.1957*q*q) > 35215*r.rules.Threshold*r.rules.Threshold
}

func (r reference) yiq(c, d color.NRGBA, p image.Point) (y, i, q float64) {
	offset := float64(4 * (p.Y*r.shared().Dx() + p.X))
	blend := func(u, v uint8, period float64) float64 {
		behind := 48 + 159*(int(math.Floor(offset/period))%2)
		return float64(int(u)*int(c.A)+behind*(255-int(c.A))-int(v)*int(d.A)-behind*(255-int(d.A))) / 255
	}
	red, green, blue := blend(c.R, d.R, 1), blend(c.G, d.G, 1.618033988749895), blend(c.B, d.B, 2.618033988749895)
	return float64(red*0.29889531) + float64(green*0.58662247) + float64(blue*0.11448223),
		float64(red*0.59597799) - float64(green*0.27417610) - float64(blue*0.32180189),
		float64(red*0.21147017) - float64(green*0.52261711) + float64(blue*0.31114694)
}

func (r reference) neighbours(p image.Point) (around []image.Point, border int) {
	for _, step := range []image.Point{{-1, -1}, {-1, 0}, {-1, 1}, {0, -1}, {0, 1}, {1, -1}, {1, 0}, {1, 1}} {
		if n := p.Add(step); n.In(r.shared()) {
			around = append(around, n)
		} else {
			border = 1
		}
	}
	return around, border
}

func (r reference) antiAliased(m *image.NRGBA, p image.Point) bool {
	around, equals := r.neighbours(p)
	deltas := make([]float64, len(around))
	for i, n := range around {
		if deltas[i], _, _ = r.yiq(visible(m, p), visible(m, n), p); deltas[i] == 0 {
			equals++
		}
	}
	if equals > 2 || len(around) == 0 || slices.Min(deltas) >= 0 || slices.Max(deltas) <= 0 {
		return false
	}
	anchors := func(delta float64) bool {
		n := around[slices.Index(deltas, delta)]
		return r.flat(r.a, n) && r.flat(r.b, n)
	}
	return anchors(slices.Min(deltas)) || anchors(slices.Max(deltas))
}

func (r reference) flat(m *image.NRGBA, p image.Point) bool {
	around, equals := r.neighbours(p)
	for _, n := range around {
		if visible(m, n) == visible(m, p) {
			equals++
		}
	}
	return equals > 2
}
