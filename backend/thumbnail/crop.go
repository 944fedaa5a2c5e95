package thumbnail

import (
	"bytes"
	"cmp"
	"image"
	"slices"

	"github.com/onionskin/onionskin/backend/pixel"
)

const (
	// Two pictures of maxWidth fit side by side in a comment on GitHub. These are CSS pixels.
	maxWidth, maxHeight = 360, 360
	// minHeight and margin give a change some context.
	minHeight, margin = 120, 24
	// tallest is the ratio of height to width beyond which a whole shot would shrink to a sliver.
	tallest = 3
)

// aroundChange frames the largest region, with those others that leave it large enough to see.
func aroundChange(regions []pixel.Box, width, height int) pixel.Box {
	if len(regions) == 0 {
		regions = []pixel.Box{{Width: width, Height: height}}
	}
	largestFirst := func(a, b pixel.Box) int { return cmp.Compare(b.Width*b.Height, a.Width*a.Height) }
	var change image.Rectangle
	for _, region := range slices.SortedStableFunc(slices.Values(regions), largestFirst) {
		joined := change.Union(image.Rect(region.X, region.Y, region.X+region.Width, region.Y+region.Height))
		reach := max(joined.Dx(), maxHeight)
		switch {
		case change.Empty():
			change = joined
			change.Max.Y = min(change.Max.Y, change.Min.Y+reach)
		case joined.Dx() <= max(change.Dx()+2*margin, maxWidth*density) && joined.Dy() <= reach:
			change = joined
		}
	}
	return frame(change, width, height)
}

// aroundContent frames a shot without its blank margins, in which a small component would be lost.
func aroundContent(png []byte, width, height int) (pixel.Box, error) {
	const size = 4
	var content image.Rectangle
	var blank []byte
	y := 0
	height = min(height, max(width*tallest, maxHeight))
	err := pixel.Scan(png, pixel.Box{Width: width, Height: height}, func(line []byte) {
		if y == 0 {
			blank = bytes.Repeat(line[:size], width)
		}
		if !bytes.Equal(line, blank) {
			left, right := 0, len(line)-1
			for line[left] == blank[left] {
				left++
			}
			for line[right] == blank[right] {
				right--
			}
			content = content.Union(image.Rect(left/size, y, right/size+1, y+1))
		}
		y++
	})
	if content.Empty() {
		content = image.Rect(0, 0, width, height)
	}
	return frame(content, width, height), err
}

// frame adds context to a subject, within the image.
func frame(subject image.Rectangle, width, height int) (area pixel.Box) {
	area.X, area.Width = widen(subject.Min.X, subject.Dx(), maxWidth, width)
	area.Y, area.Height = widen(subject.Min.Y, subject.Dy(), minHeight, height)
	// Cutting off a sliver saves no room, and makes a small component look broken.
	if height <= min(area.Height+2*margin, maxHeight) {
		area.Y, area.Height = 0, height
	}
	return area
}

func widen(start, length, least, limit int) (int, int) {
	wide := max(min(max(length+2*margin, least), limit), 1)
	return max(min(start-(wide-length)/2, limit-wide), 0), wide
}

func shownWidth(area pixel.Box) int {
	return max(min(area.Width, maxWidth, area.Width*maxHeight/area.Height), 1)
}
