package engine

import (
	"encoding/base64"
	"errors"
	"fmt"
	"image"

	"github.com/onionskin/onionskin/backend/compare"
	"github.com/onionskin/onionskin/backend/manifest"
	"github.com/onionskin/onionskin/backend/pixel"
)

// question is what the page asks about one pair.
type question struct {
	Lens lens `json:"lens"`
	// Layer and Y name a band.
	Layer Layer `json:"layer"`
	Y     int   `json:"y"`
	// X and Rows name a pixel: Rows has its row in the base, then in the head.
	X    int   `json:"x"`
	Rows []int `json:"rows"`
}

// lens is a reader's departure from a pair's rules. It never reaches the verdict.
type lens struct {
	Threshold           *float64 `json:"threshold"`
	IncludeAntiAliasing *bool    `json:"includeAntiAliasing"`
	Align               bool     `json:"align"`
}

// finding is the difference between two images through a lens, in the pixels of its sheet.
type finding struct {
	Sheet         sheet           `json:"sheet"`
	ChangedPixels int             `json:"changedPixels"`
	Regions       []pixel.Box     `json:"regions"`
	Segments      []pixel.Segment `json:"segments,omitempty"`
}

// study is a pair with its images decoded. Decoding through pixel keeps them exact, which drawing
// them on a canvas does not.
type study struct {
	pair   *compare.Pair
	images [2]*pixel.Image
	// mask and found are for the lens that seen describes.
	seen  string
	mask  pixel.Mask
	found finding
}

func shotsOf(pair *compare.Pair) [2]*manifest.Shot { return [2]*manifest.Shot{pair.Base, pair.Head} }

// newStudy leaves out an image that is not given.
func (e *Engine) newStudy(pair *compare.Pair, pngs [2][]byte) (*study, error) {
	var layers []int
	var inputs []pixel.Input
	for layer, shot := range shotsOf(pair) {
		if shot != nil && pngs[layer] != nil {
			layers = append(layers, layer)
			inputs = append(inputs, pixel.Input{Name: imageName(Layer(layer), shot), PNG: pngs[layer], Decoder: e.Decoder})
		}
	}
	images, err := pixel.DecodeAll(inputs...)
	if err != nil {
		return nil, err
	}
	s := &study{pair: pair}
	for i, layer := range layers {
		s.images[layer] = images[i]
	}
	return s, nil
}

func (s *study) paired() bool { return s.images[BaseLayer] != nil && s.images[HeadLayer] != nil }

// look brings mask and found up to date for a lens.
func (s *study) look(l lens) error {
	if !s.paired() {
		return errors.New("the shot has only one image")
	}
	rules := s.pair.Rules
	if l.Threshold != nil {
		rules.Threshold, rules.Tolerance = *l.Threshold, nil
	}
	if l.IncludeAntiAliasing != nil {
		rules.IncludeAntiAliasing = *l.IncludeAntiAliasing
	}
	seen := fmt.Sprint(rules.Threshold, rules.Tolerance == nil, rules.IncludeAntiAliasing, l.Align)
	if seen == s.seen {
		return nil
	}
	s.seen = ""
	var diff pixel.AlignedDiff
	var err error
	if l.Align {
		diff, err = pixel.AlignImages(s.images[BaseLayer], s.images[HeadLayer], rules, &s.mask)
		diff.ChangedPixels = diff.Alignment.EditedPixels
	} else {
		diff.Diff, err = pixel.CompareImages(s.images[BaseLayer], s.images[HeadLayer], rules, &s.mask)
	}
	if err != nil {
		return err
	}
	s.seen, s.found = seen, finding{sheetOf(s.mask.Width, s.mask.Height), diff.ChangedPixels, diff.Regions, diff.Alignment.Segments}
	return nil
}

type inspection struct {
	Base    *picture    `json:"base,omitempty"`
	Head    *picture    `json:"head,omitempty"`
	Rules   pixel.Rules `json:"rules"`
	Finding *finding    `json:"finding,omitempty"`
}

type picture struct {
	Sheet sheet       `json:"sheet"`
	Masks []pixel.Box `json:"masks,omitempty"`
	// MotionKeys are the places to look for the GIF, in order.
	MotionKeys []string `json:"motionKeys,omitempty"`
}

// inspect emits the pictures of a pair and, if it has two, their difference under its own rules.
func (e *Engine) inspect(r request, pngs [2][]byte) (*inspection, error) {
	pair, err := e.pair(r)
	if err != nil {
		return nil, err
	}
	s, err := e.newStudy(pair, pngs)
	if err != nil {
		return nil, err
	}
	var pictures [2]*picture
	for layer, image := range s.images {
		if image == nil {
			continue
		}
		shot, dir := shotsOf(pair)[layer], e.dirs[layer]
		p := &picture{Sheet: sheetOf(image.Width, image.Height), Masks: shot.Masks}
		if shot.Motion != "" {
			p.MotionKeys = []string{manifest.BlobKey(dir, shot.Motion), manifest.TrashKey(dir, shot.Motion)}
		}
		// Other pairs are not held, so that looking ahead does not displace the one on the stage.
		if p.Sheet.Step > 1 {
			e.held = s
		}
		e.emitImage(Layer(layer), image, p.Sheet.Step, 0, image.Height)
		pictures[layer] = p
	}
	reply := &inspection{Base: pictures[BaseLayer], Head: pictures[HeadLayer], Rules: pair.Rules}
	if s.paired() {
		reply.Finding, err = e.explore(s, lens{})
	}
	return reply, err
}

// study answers a question about a pair, and keeps its images for the next. If it needs the
// files and is given none, the reply is null, and the page asks again with them.
func (e *Engine) study(method string, r request, pngs [2][]byte) (any, error) {
	pair, err := e.pair(r)
	if err != nil {
		return nil, err
	}
	held := e.held != nil && e.held.pair == pair
	if pngs[BaseLayer] == nil && pngs[HeadLayer] == nil && (!held || method == "drawDiff") {
		return nil, nil
	}
	if !held {
		e.held = nil
		if e.held, err = e.newStudy(pair, pngs); err != nil {
			return nil, err
		}
	}
	switch q := r.Question; method {
	case "explore":
		return e.explore(e.held, q.Lens)
	case "detail":
		return true, e.detail(e.held, q)
	case "probe":
		return e.held.probe(q), nil
	default:
		return e.held.drawDiff(q.Lens, pngs)
	}
}

// explore emits the stencils for a lens.
func (e *Engine) explore(s *study, l lens) (*finding, error) {
	if err := s.look(l); err != nil {
		return nil, err
	}
	for _, layer := range []Layer{ChangedLayer, ExcusedLayer} {
		e.emitStencil(layer, &s.mask, s.found.Sheet.Step, 0, s.mask.Height)
	}
	return &s.found, nil
}

// detail emits one band of a reduced picture at full size.
func (e *Engine) detail(s *study, q question) error {
	if q.Layer == BaseLayer || q.Layer == HeadLayer {
		if image := s.images[q.Layer]; image != nil {
			e.emitImage(q.Layer, image, 1, q.Y, q.Y+1)
		}
		return nil
	}
	err := s.look(q.Lens)
	if err == nil {
		e.emitStencil(q.Layer, &s.mask, 1, q.Y, q.Y+1)
	}
	return err
}

// probe gives a pixel's colour in each image as #rrggbbaa, or "" where the image lacks it.
func (s *study) probe(q question) []string {
	colours := make([]string, len(s.images))
	for layer, y := range q.Rows[:min(len(q.Rows), len(s.images))] {
		if image := s.images[layer]; image != nil && q.X >= 0 && q.X < image.Width && y >= 0 && y < image.Height {
			rgba := make([]byte, 4)
			image.RGBA(rgba, pixel.Box{X: q.X, Y: y, Width: 1, Height: 1})
			colours[layer] = fmt.Sprintf("#%x", rgba)
		}
	}
	return colours
}

// drawDiff returns the picture that the CLI draws of a difference, as a PNG in base64.
func (s *study) drawDiff(l lens, pngs [2][]byte) (encoded string, err error) {
	if err := s.look(l); err != nil {
		return "", err
	}
	base := pixel.Input{Name: imageName(BaseLayer, s.pair.Base), PNG: pngs[BaseLayer]}
	head := pixel.Input{Name: imageName(HeadLayer, s.pair.Head), PNG: pngs[HeadLayer]}
	err = pixel.DrawWith(base, head, &s.mask, s.found.Segments, func(picture image.PalettedImage) error {
		encoded = base64.StdEncoding.EncodeToString(encodePNG(picture))
		return nil
	})
	return encoded, err
}
