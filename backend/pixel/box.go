package pixel

import "fmt"

// Box is a rectangle in image pixels.
type Box struct {
	X      int `json:"x"`
	Y      int `json:"y"`
	Width  int `json:"width"`
	Height int `json:"height"`
}

func (b Box) String() string {
	return fmt.Sprintf("%dx%d at %d,%d", b.Width, b.Height, b.X, b.Y)
}

func boxBetween(left, top, right, bottom int) Box {
	return Box{X: left, Y: top, Width: right - left, Height: bottom - top}
}

func (b Box) right() int  { return b.X + b.Width }
func (b Box) bottom() int { return b.Y + b.Height }
func (b Box) empty() bool { return b.Width <= 0 || b.Height <= 0 }

func (b Box) intersect(o Box) Box {
	both := boxBetween(max(b.X, o.X), max(b.Y, o.Y), min(b.right(), o.right()), min(b.bottom(), o.bottom()))
	if both.empty() {
		return Box{}
	}
	return both
}

func (b Box) union(o Box) Box {
	if b.empty() {
		return o
	}
	return boxBetween(min(b.X, o.X), min(b.Y, o.Y), max(b.right(), o.right()), max(b.bottom(), o.bottom()))
}
