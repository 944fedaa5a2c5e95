package engine

import (
	"errors"
	"fmt"

	"github.com/onionskin/onionskin/backend/compare"
	"github.com/onionskin/onionskin/backend/manifest"
	"github.com/onionskin/onionskin/backend/pixel"
)

type listing struct {
	Base        manifest.BuildInfo  `json:"base"`
	Head        manifest.BuildInfo  `json:"head"`
	Environment []compare.Component `json:"environment,omitempty"`
	Entries     []entry             `json:"entries"`
	// IndexKey and ApprovalsKey are where the head's repo lists and takes verdicts.
	IndexKey     string `json:"indexKey"`
	ApprovalsKey string `json:"approvalsKey"`
}

// entry is as much of a pair as the viewer shows, since a listing can have many thousands.
type entry struct {
	Position int    `json:"position"`
	Key      string `json:"key"`
	ID       string `json:"id"`
	outcome
	Loosened []string `json:"loosened,omitempty"`
	// RowKeys name the row hashes of the base and the head, where they can shorten settling.
	RowKeys []string `json:"rowKeys,omitempty"`
	// RecordKeys name their records of elements, where both have one.
	RecordKeys []string `json:"recordKeys,omitempty"`
	Base       *side    `json:"base,omitempty"`
	Head       *side    `json:"head,omitempty"`
}

type outcome struct {
	Status        compare.Status `json:"status"`
	ChangedPixels int            `json:"changedPixels"`
	Resized       bool           `json:"resized,omitempty"`
	Error         string         `json:"error,omitempty"`
	// Token is set on a pair that can have a verdict.
	Token string `json:"token,omitempty"`
	// Explanation says in a line why the pair changed, and Group which others did so too.
	Explanation string `json:"explanation,omitempty"`
	Group       string `json:"group,omitempty"`
	// OtherCauses are those that Explanation leaves out, for the search.
	OtherCauses []string `json:"otherCauses,omitempty"`
	// Focus is the largest changed region, which a thumbnail shows.
	Focus *pixel.Box `json:"focus,omitempty"`
}

type side struct {
	ID string `json:"id"`
	manifest.Variant
	Group  string          `json:"group,omitempty"`
	Name   string          `json:"name,omitempty"`
	Width  int             `json:"width,omitempty"`
	Height int             `json:"height,omitempty"`
	Notes  []manifest.Note `json:"notes,omitempty"`
	// ImageKeys are the places to look for the image, in order.
	ImageKeys []string `json:"imageKeys,omitempty"`
}

func (e *Engine) compare(manifests [2][]byte) (*listing, error) {
	base, err := manifest.DecodeBuild(manifests[0])
	if err != nil {
		return nil, fmt.Errorf("the base build: %w", err)
	}
	head, err := manifest.DecodeBuild(manifests[1])
	if err != nil {
		return nil, fmt.Errorf("the head build: %w", err)
	}
	e.comparison = compare.Builds(base, head)
	baseDir, headDir := manifest.RepoDir(base.Repo), manifest.RepoDir(head.Repo)
	e.dirs, e.held = [2]string{baseDir, headDir}, nil
	entries := make([]entry, len(e.comparison.Shots))
	for i, pair := range e.comparison.Shots {
		entries[i] = entry{Position: i, Key: pair.Key, ID: pair.ID, outcome: outcomeOf(pair), Loosened: pair.Loosened, Head: sideOf(headDir, pair.Head)}
		// A pair that is unchanged already has equal pixel hashes: its head shows both.
		if pair.Status != compare.Unchanged {
			entries[i].Base = sideOf(baseDir, pair.Base)
		}
		if pair.Status == compare.Pending && pair.Base.Rows != "" && pair.Head.Rows != "" && pair.Base.Width == pair.Head.Width {
			entries[i].RowKeys = []string{manifest.BlobKey(baseDir, pair.Base.Rows), manifest.BlobKey(headDir, pair.Head.Rows)}
		}
		if pair.Status == compare.Pending && pair.HasRecords() {
			entries[i].RecordKeys = []string{manifest.BlobKey(baseDir, pair.Base.Elements), manifest.BlobKey(headDir, pair.Head.Elements)}
		}
	}
	return &listing{
		Base: base.BuildInfo, Head: head.BuildInfo, Environment: e.comparison.Environment, Entries: entries,
		IndexKey: manifest.RepoIndexKey(headDir), ApprovalsKey: headDir + "/" + manifest.ApprovalsFolder,
	}, nil
}

func outcomeOf(pair *compare.Pair) outcome {
	o := outcome{Status: pair.Status, ChangedPixels: pair.ChangedPixels, Resized: pair.Resized, Error: pair.Error, Explanation: pair.Explanation(), Group: pair.Group}
	if pair.Reviewable() {
		o.Token = pair.Token()
	}
	for i := 1; i < len(pair.Causes); i++ {
		o.OtherCauses = append(o.OtherCauses, pair.Causes[i].String())
	}
	for i, region := range pair.Regions {
		if o.Focus == nil || region.Width*region.Height > o.Focus.Width*o.Focus.Height {
			o.Focus = &pair.Regions[i]
		}
	}
	return o
}

func sideOf(dir string, shot *manifest.Shot) *side {
	if shot == nil {
		return nil
	}
	s := &side{ID: shot.ID, Variant: shot.Variant, Group: shot.Group, Name: shot.Name, Width: shot.Width, Height: shot.Height, Notes: shot.Notes}
	if shot.HasImage() {
		s.ImageKeys = []string{manifest.BlobKey(dir, shot.Image), manifest.TrashKey(dir, shot.Image)}
	}
	return s
}

// opened refuses a request that was meant for an earlier comparison.
func (e *Engine) opened(r request) (*compare.Comparison, error) {
	c := e.comparison
	if c == nil || c.Base != r.Base || c.Head != r.Head {
		return nil, errors.New("that comparison is no longer open")
	}
	return c, nil
}

func (e *Engine) pair(r request) (*compare.Pair, error) {
	c, err := e.opened(r)
	if err != nil {
		return nil, err
	}
	if r.Position < 0 || r.Position >= len(c.Shots) {
		return nil, fmt.Errorf("the comparison has no pair %d", r.Position)
	}
	return c.Shots[r.Position], nil
}

// settle decides a pending pair without keeping its pixels.
func (e *Engine) settle(r request, pngs, rowHashes, records [2][]byte) (outcome, error) {
	pair, err := e.pair(r)
	if err != nil {
		return outcome{}, err
	}
	var sides [2]compare.Side
	for layer, shot := range shotsOf(pair) {
		sides[layer] = compare.Side{Input: pixel.Input{Name: imageName(Layer(layer), shot), PNG: pngs[layer], Rows: rowHashes[layer], Decoder: e.Decoder}, Elements: records[layer]}
	}
	diff, err := pair.Judge(sides[BaseLayer], sides[HeadLayer])
	e.comparison.Settle(pair, diff, err)
	return outcomeOf(pair), nil
}

func imageName(layer Layer, shot *manifest.Shot) string {
	return fmt.Sprintf("the %s image %s", [...]string{"base", "head"}[layer], shot.Image)
}
