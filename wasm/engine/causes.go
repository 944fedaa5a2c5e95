package engine

import (
	"github.com/onionskin/onionskin/backend/cause"
	"github.com/onionskin/onionskin/backend/pixel"
)

// explanation is why a settled pair changed.
type explanation struct {
	Causes []shownCause `json:"causes"`
	// Doubt says what the causes leave unexplained.
	Doubt string `json:"doubt,omitempty"`
}

type shownCause struct {
	Element string `json:"element"`
	Change  string `json:"change"`
	Count   int    `json:"count"`
	// Base and Head are the elements' boxes in each image.
	Base []pixel.Box `json:"base,omitempty"`
	Head []pixel.Box `json:"head,omitempty"`
}

func (e *Engine) causes(r request) (*explanation, error) {
	pair, err := e.pair(r)
	if err != nil {
		return nil, err
	}
	shown := make([]shownCause, len(pair.Causes))
	for i, c := range pair.Causes {
		shown[i] = shownCause{c.Element, c.Change(), c.Count, c.Base, c.Head}
	}
	return &explanation{shown, pair.Doubt()}, nil
}

// groups are those of the pairs that are settled so far. With none, the reply is null.
func (e *Engine) groups(r request) ([]cause.Group, error) {
	c, err := e.opened(r)
	if err != nil {
		return nil, err
	}
	c.FindGroups()
	return c.Groups, nil
}
