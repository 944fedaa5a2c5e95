package engine

import (
	"fmt"
	"image/color"
	"slices"

	"github.com/onionskin/onionskin/backend/manifest"
	"github.com/onionskin/onionskin/backend/pixel"
)

// Layer is one of the pictures of a pair.
type Layer int

// The mask has the changed pixels on a transparent ground.
const (
	BaseLayer Layer = iota
	HeadLayer
	MaskLayer
)

// Band is a run of whole rows of a picture. RGBA is valid only until emit returns.
type Band struct {
	Layer            Layer
	Y, Width, Height int
	RGBA             []byte
}

// bandHeight is well within every browser's texture size.
const bandHeight = 1024

// The two differ in lightness as well as hue, so that colour-blind readers can tell them apart.
var (
	changedColour     = color.NRGBA{R: 0xd0, G: 0x00, B: 0x88, A: 0xff}
	antiAliasedColour = color.NRGBA{R: 0xff, G: 0xc8, B: 0x57, A: 0xff}
)

// inspect emits the pictures of a pair. An image that is not given is left out; with both, their
// diff is returned. Decoding here keeps pixels exact, which a browser's colour handling does not.
func (e *Engine) inspect(r request, pngs [2][]byte) (pixel.Diff, error) {
	pair, err := e.pair(r)
	if err != nil {
		return pixel.Diff{}, err
	}
	var images [2]*pixel.Image
	for layer, shot := range []*manifest.Shot{pair.Base, pair.Head} {
		if shot == nil || pngs[layer] == nil {
			continue
		}
		image, err := pixel.Decode(pngs[layer])
		if err != nil {
			return pixel.Diff{}, fmt.Errorf("%s: %w", imageName(Layer(layer), shot), err)
		}
		images[layer] = image
		e.emitBands(Layer(layer), image.Width, image.Height, func(dst []byte, area pixel.Box) bool {
			image.RGBA(dst, area)
			return true
		})
	}
	if images[BaseLayer] == nil || images[HeadLayer] == nil {
		return pixel.Diff{}, nil
	}

	var mask pixel.Mask
	diff, err := pixel.CompareImages(images[BaseLayer], images[HeadLayer], pair.Rules, &mask)
	if err != nil {
		return pixel.Diff{}, err
	}
	e.emitBands(MaskLayer, mask.Width, mask.Height, func(dst []byte, area pixel.Box) bool {
		from, to := area.Y*mask.Stride, (area.Y+area.Height)*mask.Stride
		if slices.Max(mask.Changed[from:to])|slices.Max(mask.AntiAliased[from:to]) == 0 {
			return false
		}
		mask.Paint(dst, area, changedColour, antiAliasedColour)
		return true
	})
	return diff, nil
}

// emitBands emits each band for which paint reports that it has something to show.
func (e *Engine) emitBands(layer Layer, width, height int, paint func(dst []byte, area pixel.Box) bool) {
	buffer := make([]byte, 4*width*min(height, bandHeight))
	for y := 0; y < height; y += bandHeight {
		area := pixel.Box{Y: y, Width: width, Height: min(bandHeight, height-y)}
		if rgba := buffer[:4*width*area.Height]; paint(rgba, area) {
			e.emit(Band{layer, y, width, area.Height, rgba})
		}
	}
}
