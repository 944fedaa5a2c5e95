package compare

import (
	"cmp"
	"slices"
	"time"

	"github.com/onionskin/onionskin/backend/cause"
	"github.com/onionskin/onionskin/backend/manifest"
	"github.com/onionskin/onionskin/backend/pixel"
)

// Status says what became of a shot.
type Status string

// Pending is the only status that a finished comparison never has.
const (
	Changed   Status = "changed"
	Added     Status = "added"
	Removed   Status = "removed"
	Renamed   Status = "renamed"
	Unchanged Status = "unchanged"
	// Failed could not be captured in one of the builds, or its image could not be read.
	Failed  Status = "failed"
	Ignored Status = "ignored"
	// Skipped was left out of one of the builds, so nothing is known of it.
	Skipped Status = "skipped"
	// Pending has two different pixel hashes, and waits for Comparison.Settle.
	Pending Status = "pending"
)

// Pair is one shot in both builds.
type Pair struct {
	Key    string `json:"key"`
	ID     string `json:"id"`
	Status Status `json:"status"`
	// Verdict is a reviewer's answer, or empty.
	Verdict       manifest.Verdict `json:"verdict"`
	Reviewer      string           `json:"reviewer,omitempty"`
	ChangedPixels int              `json:"changedPixels"`
	cause.Finding
	Regions []pixel.Box `json:"regions,omitempty"`
	Resized bool        `json:"resized,omitempty"`
	// RenamedFrom is the key that a renamed shot has in the base.
	RenamedFrom string `json:"renamedFrom,omitempty"`
	// Alignment and DiffImage are set by a caller that makes them.
	Alignment *pixel.Alignment `json:"alignment,omitempty"`
	DiffImage string           `json:"diffImage,omitempty"`
	// Error is why the pair failed or was skipped.
	Error string `json:"error,omitempty"`
	// Loosened lists the ways in which Rules pass more than the base's did.
	Loosened []string `json:"loosened,omitempty"`

	// Base and Head are nil where the build does not know the shot.
	Base *manifest.Shot `json:"-"`
	Head *manifest.Shot `json:"-"`
	// JudgedAt is when the verdict was given.
	JudgedAt time.Time `json:"-"`
	// Rules are the head's.
	Rules pixel.Rules `json:"-"`
}

// Change returns the content of the difference, which is what an approval names.
func (p *Pair) Change() manifest.Change {
	change := manifest.Change{Key: p.Key}
	if p.Base != nil {
		change.From = p.Base.PixelHash
	}
	if p.Head != nil {
		change.To = p.Head.PixelHash
	}
	return change
}

// lookup finds the shot that speaks for a key in one build.
type lookup struct {
	byKey      map[string]*manifest.Shot
	unshotByID map[string]*manifest.Shot
}

func newLookup(build *manifest.Build) lookup {
	l := lookup{make(map[string]*manifest.Shot, len(build.Shots)), map[string]*manifest.Shot{}}
	for i := range build.Shots {
		shot := &build.Shots[i]
		l.byKey[shot.Key] = shot
		// A story that could not be loaded has no known variants either.
		if !shot.HasImage() {
			l.unshotByID[shot.ID] = shot
		}
	}
	return l
}

func (l lookup) find(like *manifest.Shot) *manifest.Shot {
	return cmp.Or(l.byKey[like.Key], l.unshotByID[like.ID])
}

func pairShots(base, head *manifest.Build) []*Pair {
	inBase, inHead := newLookup(base), newLookup(head)
	pairs := make([]*Pair, 0, len(head.Shots))
	paired := make(map[*manifest.Shot]bool, len(base.Shots)+len(head.Shots))
	// Skipped shots go last: one that has stood in for a variant needs no pair of its own.
	for _, skipped := range []bool{false, true} {
		for _, build := range []*manifest.Build{head, base} {
			for i := range build.Shots {
				shot := &build.Shots[i]
				if paired[shot] || (shot.Status == manifest.Skipped) != skipped {
					continue
				}
				pair := &Pair{Key: shot.Key, ID: shot.ID, Finding: cause.Finding{Causes: []cause.Cause{}}, Base: inBase.find(shot), Head: inHead.find(shot)}
				pair.judge(base, head)
				paired[pair.Base], paired[pair.Head] = true, true
				pairs = append(pairs, pair)
			}
		}
	}
	slices.SortFunc(pairs, func(a, b *Pair) int { return cmp.Compare(a.Key, b.Key) })
	return joinRenames(pairs, base)
}

func (p *Pair) judge(base, head *manifest.Build) {
	p.Rules = head.Rules
	if p.Head != nil {
		p.Rules = head.RulesFor(p.Head)
	}
	switch {
	case isSkipped(p.Head) && p.Head.Ignored:
		p.Status, p.Error = Ignored, p.Head.Error
	case isSkipped(p.Head):
		p.Status, p.Error = Skipped, p.Head.Error
	case p.Head != nil && !p.Head.HasImage():
		p.Status, p.Error = Failed, failure(p.Head)
	case isSkipped(p.Base) && (p.Head == nil || base.Filtered):
		p.Status, p.Error = Skipped, "left out of the base build"
	case p.Head == nil:
		p.Status = Removed
	case p.Base == nil || isSkipped(p.Base):
		// With no filter to blame, the subject was switched off, and its first image needs a review.
		p.Status = Added
	case !p.Base.HasImage() && base.Run != nil:
		// Otherwise the change that mends a shot which is broken on the default branch could never pass.
		p.Status, p.Error = Added, "it failed in the base build: "+failure(p.Base)
	case !p.Base.HasImage():
		p.Status, p.Error = Failed, "in the base build: "+failure(p.Base)
	default:
		p.Status = Pending
		if p.Head.PixelHash != "" && p.Head.PixelHash == p.Base.PixelHash {
			p.Status = Unchanged
		}
		p.noteLoosened(base)
	}
}

func (p *Pair) noteLoosened(base *manifest.Build) {
	p.Loosened = p.Rules.Loosened(base.RulesFor(p.Base), p.Head.Width*p.Head.Height)
}

func isSkipped(shot *manifest.Shot) bool {
	return shot != nil && shot.Status == manifest.Skipped
}

func failure(shot *manifest.Shot) string {
	return cmp.Or(shot.Error, "the shot has no image")
}
