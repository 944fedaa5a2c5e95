package engine

import (
	"github.com/onionskin/onionskin/backend/manifest"
)

type ruling struct {
	Verdict  manifest.Verdict `json:"verdict"`
	Reviewer string           `json:"reviewer"`
}

// verdicts returns, by token, what the index of the head's repo says of the open comparison's changes.
func (e *Engine) verdicts(r request, repoIndex []byte) (map[string]ruling, error) {
	c, err := e.opened(r)
	if err != nil {
		return nil, err
	}
	index, err := manifest.DecodeRepoIndex(repoIndex)
	if err != nil {
		return nil, err
	}
	c.ApplyApprovals(index.Approvals)
	rulings := map[string]ruling{}
	for _, pair := range c.Shots {
		if pair.Verdict != "" {
			rulings[pair.Token()] = ruling{pair.Verdict, pair.Reviewer}
		}
	}
	return rulings, nil
}
