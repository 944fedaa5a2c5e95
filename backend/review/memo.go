package review

import (
	"context"
	"reflect"

	"github.com/onionskin/onionskin/backend/catalog"
	"github.com/onionskin/onionskin/backend/cause"
	"github.com/onionskin/onionskin/backend/compare"
	"github.com/onionskin/onionskin/backend/manifest"
	"github.com/onionskin/onionskin/backend/pixel"
)

// Memo lets builds that are amended and compared again cost only the pairs that are new. The zero
// Memo is ready for use, by one goroutine.
type Memo struct{ judged map[evidence]judgement }

// evidence is what a pair is judged by, besides its rules.
type evidence struct{ baseImage, headImage, baseElements, headElements manifest.Blob }

func evidenceOf(pair *compare.Pair) evidence {
	return evidence{pair.Base.Image, pair.Head.Image, pair.Base.Elements, pair.Head.Elements}
}

type judgement struct {
	rules   pixel.Rules
	diff    pixel.Diff
	finding cause.Finding
}

// Builds is the function of that name, and reads no pair of images twice. One that could not be read is tried again.
func (m *Memo) Builds(ctx context.Context, cat *catalog.Catalog, base, head *manifest.Build) (*compare.Comparison, error) {
	c := compare.Builds(base, head)
	for _, pair := range c.Unsettled() {
		if was, known := m.judged[evidenceOf(pair)]; known && reflect.DeepEqual(was.rules, pair.Rules) {
			pair.Finding = was.finding
			c.Settle(pair, was.diff, nil)
		}
	}
	pending := c.Unsettled()
	if err := finish(ctx, cat, c); err != nil {
		return nil, err
	}
	if m.judged == nil {
		m.judged = map[evidence]judgement{}
	}
	for _, pair := range pending {
		if pair.Status != compare.Failed {
			diff := pixel.Diff{Changed: pair.Status == compare.Changed, ChangedPixels: pair.ChangedPixels, Regions: pair.Regions, Resized: pair.Resized}
			m.judged[evidenceOf(pair)] = judgement{pair.Rules, diff, pair.Finding}
		}
	}
	return c, nil
}
