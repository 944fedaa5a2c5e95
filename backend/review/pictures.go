package review

import (
	"bytes"
	"context"

	"github.com/onionskin/onionskin/backend/catalog"
	"github.com/onionskin/onionskin/backend/compare"
	"github.com/onionskin/onionskin/backend/manifest"
	"github.com/onionskin/onionskin/backend/pixel"
)

// Picture is a PNG with its caption.
type Picture struct {
	Caption string
	PNG     []byte
}

// Pictures returns what there is to see of a pair. With an error come those that could be read.
func Pictures(ctx context.Context, cat *catalog.Catalog, c *compare.Comparison, pair *compare.Pair) (pictures []Picture, err error) {
	for _, side := range []struct {
		caption, repo string
		shot          *manifest.Shot
	}{{"Base", c.BaseBuild.Repo, pair.Base}, {"Head", c.HeadBuild.Repo, pair.Head}} {
		if side.shot == nil || !side.shot.HasImage() {
			continue
		}
		png, readErr := Image(ctx, cat.Repo(side.repo), side.shot)
		if readErr != nil {
			err = readErr
			continue
		}
		pictures = append(pictures, Picture{side.caption, png})
	}
	if err != nil || pair.Status != compare.Changed {
		return pictures, err
	}
	var mask pixel.Mask
	var drawn bytes.Buffer
	base, head := pixel.Input{PNG: pictures[0].PNG}, pixel.Input{PNG: pictures[1].PNG}
	if _, err = pixel.Compare(base, head, pair.Rules, &mask); err == nil {
		err = pixel.Draw(&drawn, base, head, &mask, nil)
	}
	if err != nil {
		return pictures, err
	}
	return append(pictures, Picture{"Difference", drawn.Bytes()}), nil
}
