package thumbnail

import (
	"image"

	"github.com/onionskin/onionskin/backend/pixel"
)

// density is how many pixels a picture may have for each CSS pixel, so that it is sharp on most screens.
const density = 2

// shrink averages square blocks of an area while it is decoded, so only the result is ever held.
func shrink(png []byte, area pixel.Box) (*image.RGBA, error) {
	block := max(blocks(area.Width, maxWidth*density), blocks(area.Height, maxHeight*density))
	out := image.NewRGBA(image.Rect(0, 0, blocks(area.Width, block), blocks(area.Height, block)))
	sums := make([]int, out.Stride)
	y := 0
	err := pixel.Scan(png, area, func(line []byte) {
		for x := range area.Width {
			from, sum := line[x*4:][:4], sums[x/block*4:][:4]
			alpha := int(from[3])
			sum[0] += int(from[0]) * alpha
			sum[1] += int(from[1]) * alpha
			sum[2] += int(from[2]) * alpha
			sum[3] += 0xff * alpha
		}
		if rows := y%block + 1; rows == block || y == area.Height-1 {
			for i, sum := range sums {
				columns := min(block, area.Width-i/4*block)
				out.Pix[y/block*out.Stride+i] = uint8(sum / (0xff * rows * columns))
			}
			clear(sums)
		}
		y++
	})
	return out, err
}

// blocks returns how many of a size cover a length.
func blocks(length, size int) int { return (length + size - 1) / size }
