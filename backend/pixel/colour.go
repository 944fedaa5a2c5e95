package pixel

// The YIQ colour distance of Kotsarenko and Ramos, with the constants that pixelmatch 7.2 uses.
const (
	yRed, yGreen, yBlue       = 0.29889531, 0.58662247, 0.11448223
	iRed, iGreen, iBlue       = 0.59597799, -0.27417610, -0.32180189
	qRed, qGreen, qBlue       = 0.21147017, -0.52261711, 0.31114694
	yWeight, iWeight, qWeight = 0.5053, 0.299, 0.1957
	// maxDistance lies just above the distance between red and cyan, which are furthest apart.
	maxDistance = 35215
)

// shift is how far one colour lies from another in each channel.
//
// Its methods convert each product to float64. That forbids a fused multiply-add, which rounds
// differently and would make counts depend on the CPU.
type shift struct{ r, g, b float64 }

// shiftBetween returns p - q as they look over the backdrop of the pixel with that index.
func shiftBetween(p, q colour, index int) shift {
	pr, pg, pb, pa := p.channels()
	qr, qg, qb, qa := q.channels()
	if p&q >= opaque {
		return shift{float64(pr - qr), float64(pg - qg), float64(pb - qb)}
	}
	r, g, b := backdrop(index)
	return shift{
		float64(pr*pa-qr*qa-r*(pa-qa)) / 255,
		float64(pg*pa-qg*qa-g*(pa-qa)) / 255,
		float64(pb*pa-qb*qa-b*(pa-qa)) / 255,
	}
}

// backdrop is pixelmatch's checkerboard. Its colours vary, so no shape can hide on transparency.
func backdrop(index int) (r, g, b int) {
	const dark, lift = 48, 159
	offset := float64(index * rgba)
	return dark, dark + lift*(int(offset/1.618033988749895)&1), dark + lift*(int(offset/2.618033988749895)&1)
}

func (s shift) dot(r, g, b float64) float64 {
	return float64(s.r*r) + float64(s.g*g) + float64(s.b*b)
}

func (s shift) brightness() float64 { return s.dot(yRed, yGreen, yBlue) }

func (s shift) distance() float64 {
	y, i, q := s.brightness(), s.dot(iRed, iGreen, iBlue), s.dot(qRed, qGreen, qBlue)
	return float64(yWeight*y*y) + float64(iWeight*i*i) + float64(qWeight*q*q)
}

// widestGap is the most that any channel differs, alpha included.
func widestGap(p, q colour) int {
	pr, pg, pb, pa := p.channels()
	qr, qg, qb, qa := q.channels()
	return max(abs(pr-qr), abs(pg-qg), abs(pb-qb), abs(pa-qa))
}
