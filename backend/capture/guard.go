package capture

import (
	"context"
	"errors"

	"github.com/onionskin/onionskin/backend/browser"
	"github.com/onionskin/onionskin/backend/outside"
)

// confine sends all that the browser and the replayer dial through the request's guard, if it has
// one. The caller calls done.
func (r *run) confine(ctx context.Context, options *browser.Options, replayer *outside.Replayer) (done func(), err error) {
	if r.Guard == nil {
		return func() {}, nil
	}
	if r.Source.Files == nil {
		return nil, errors.New("only a folder can be captured behind a guard")
	}
	gate, err := r.Guard.Open(ctx)
	if err != nil {
		return nil, err
	}
	options.Gate, replayer.Transport = gate, gate
	return gate.Close, nil
}
