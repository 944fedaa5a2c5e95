// Package engine answers the viewer's questions with the packages that the CLI uses, so that both
// reach one verdict. The page fetches the objects and passes them in.
// frontend/src/engine/protocol.ts describes the same methods from the other side.
package engine

import (
	"fmt"

	"github.com/onionskin/onionskin/backend/codec"
	"github.com/onionskin/onionskin/backend/compare"
	"github.com/onionskin/onionskin/backend/manifest"
	"github.com/onionskin/onionskin/backend/pixel"
)

// Engine holds one comparison at a time. It is not safe for concurrent use.
type Engine struct {
	// Decoder is the host's PNG decoder, if it has one.
	Decoder pixel.Decoder

	emit       func(Band)
	comparison *compare.Comparison
	// dirs are the folders of the base's repo and the head's.
	dirs [2]string
	// held is the pair that was last studied.
	held *study
}

// New returns an engine that hands the bands of its pictures to emit.
func New(emit func(Band)) *Engine {
	return &Engine{emit: emit}
}

// request has the fields of every method.
type request struct {
	Repo    string `json:"repo"`
	Project string `json:"project"`
	Ref     string `json:"ref"`
	// Base, Head and Position name a pair of the open comparison.
	Base     string `json:"base"`
	Head     string `json:"head"`
	Position int    `json:"position"`
	// Question is about that pair.
	Question question       `json:"question"`
	History  historyRequest `json:"history"`
}

// Call runs a method. The request and the reply are JSON.
func (e *Engine) Call(method string, requestJSON []byte, objects [][]byte) ([]byte, error) {
	var r request
	if err := codec.Unmarshal(requestJSON, &r); err != nil {
		return nil, err
	}
	var given [6][]byte
	copy(given[:], objects)
	reply, err := e.dispatch(method, r, [2][]byte(given[:2]), [2][]byte(given[2:4]), [2][]byte(given[4:]))
	if err != nil {
		return nil, err
	}
	return codec.Marshal(reply)
}

func (e *Engine) dispatch(method string, r request, objects, rowHashes, records [2][]byte) (any, error) {
	switch method {
	case "index":
		return manifest.DecodeIndex(objects[0])
	case "repoKey":
		return repoKey(r.Repo), nil
	case "repo":
		return listRepo(objects[0])
	case "readings":
		return readings(r), nil
	case "resolve":
		return resolve(r, objects[0])
	case "compare":
		return e.compare(objects)
	case "verdicts":
		return e.verdicts(r, objects[0])
	case "settle":
		return e.settle(r, objects, rowHashes, records)
	case "causes":
		return e.causes(r)
	case "groups":
		return e.groups(r)
	case "inspect":
		return e.inspect(r, objects)
	case "explore", "detail", "probe", "drawDiff":
		return e.study(method, r, objects)
	case "window":
		return chooseWindow(r.History, objects[0])
	case "reading":
		return readHistory(r.History, objects[0])
	case "trails":
		return trails(r.History), nil
	case "flakyKey":
		return manifest.FlakyKey(manifest.RepoDir(r.Repo)), nil
	case "flakiest":
		return flakiest(objects[0])
	default:
		return nil, fmt.Errorf("the engine has no method %q", method)
	}
}
