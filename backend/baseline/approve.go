package baseline

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"time"

	"github.com/onionskin/onionskin/backend/compare"
	"github.com/onionskin/onionskin/backend/glob"
	"github.com/onionskin/onionskin/backend/manifest"
)

// Approval says what approve did. Its JSON is what approve --json prints.
type Approval struct {
	// Baseline is the id of the new baseline, if it is in the store. Else Folder is where it is.
	Baseline string          `json:"baseline,omitempty"`
	Folder   string          `json:"folder,omitempty"`
	Accepted []*compare.Pair `json:"accepted"`
	// Rejected changes and Failed shots were left as the baseline had them.
	Rejected []*compare.Pair `json:"rejected"`
	Failed   []*compare.Pair `json:"failed"`
	// So were the Outdated ones, whose baseline has changed since the check.
	Outdated []*compare.Pair `json:"outdated,omitempty"`

	check           *Check
	next            *manifest.Build
	changesBaseline bool
	// landed are the chosen changes of the check that the baseline had already.
	landed []*compare.Pair
}

func (a *Approval) reviewed() []*compare.Pair {
	return slices.DeleteFunc(slices.Clone(a.Accepted), func(p *compare.Pair) bool { return !p.Reviewable() })
}

func matches(pattern string, pair *compare.Pair) bool {
	shot := cmp.Or(pair.Head, pair.Base)
	return glob.Matches(pattern, pair.Key, pair.ID, shot.File, shot.Group+"/"+shot.Name)
}

// choose builds the next baseline: the old one, with the accepted shots in place of theirs.
func (c *Check) choose(patterns []string, shown *compare.Comparison) (*Approval, error) {
	base, head := c.BaseBuild, c.HeadBuild
	a := &Approval{check: c, Accepted: []*compare.Pair{}, Rejected: []*compare.Pair{}, Failed: []*compare.Pair{}}
	shots := map[string]manifest.Shot{}
	for _, shot := range base.Shots {
		shots[shot.Key] = carry(shot, base, head)
	}
	unused := slices.Clone(patterns)
	chosen := func(pair *compare.Pair) bool {
		return len(patterns) == 0 || slices.ContainsFunc(patterns, func(pattern string) bool { return matches(pattern, pair) })
	}
	use := func(pair *compare.Pair) {
		unused = slices.DeleteFunc(unused, func(pattern string) bool { return matches(pattern, pair) })
	}
	seen := map[manifest.Change]bool{}
	for _, pair := range shown.Shots {
		seen[pair.Change()] = true
		if now, listed := shots[pair.Key]; pair.Reviewable() && chosen(pair) && listed == (pair.Head != nil) && now.PixelHash == pair.Change().To {
			a.landed = append(a.landed, pair)
			use(pair)
		}
	}
	for _, pair := range c.Shots {
		// A baseline image that cannot be read is mended by a good shot.
		mends := pair.Status == compare.Failed && pair.Head != nil && pair.Head.HasImage()
		switch {
		case !chosen(pair) || pair.Status == compare.Skipped:
			continue
		case pair.Status == compare.Unchanged:
			// The old pixels stay, so that changes too small to report cannot add up unseen.
			kept := shots[pair.Key]
			a.changesBaseline = a.changesBaseline || !reflect.DeepEqual(base.RulesFor(pair.Base), pair.Rules)
			kept.Rules = pair.Head.Rules
			shots[pair.Key] = kept
			continue
		case pair.Status == compare.Failed && !mends:
			a.Failed = append(a.Failed, pair)
		case !seen[pair.Change()]:
			a.Outdated = append(a.Outdated, pair)
		case pair.Verdict == manifest.Rejected && len(patterns) == 0:
			a.Rejected = append(a.Rejected, pair)
		default:
			a.Accepted = append(a.Accepted, pair)
			if pair.Base != nil {
				delete(shots, pair.Base.Key)
			}
			if pair.Head != nil {
				shots[pair.Key] = carry(*pair.Head, head, head)
			}
		}
		use(pair)
	}
	if len(unused) > 0 {
		return nil, fmt.Errorf("no change of the last check matches %q, so nothing was approved", unused[0])
	}
	moved := len(c.Environment) > 0 && !c.Missing
	if moved && (len(patterns) > 0 || head.Filtered || len(a.Failed)+len(a.Rejected)+len(a.Outdated) > 0) {
		return nil, fmt.Errorf("the baseline is from another environment (%s differs), and one baseline cannot mix two: "+
			"approve there, or here after a check of every shot with none failed or rejected, and with no pattern", c.Environment[0].Name)
	}
	a.changesBaseline = a.changesBaseline || len(a.Accepted) > 0 || moved

	a.next = &manifest.Build{BuildInfo: head.BuildInfo, Environment: head.Environment, Rules: head.Rules}
	a.next.ID, a.next.CreatedAt, a.next.Label, a.next.Filtered = "", time.Time{}, "", false
	a.next.Derived = &manifest.Derivation{Reason: approvedReason, From: slices.DeleteFunc([]string{base.ID, head.ID}, func(id string) bool { return id == "" })}
	for _, shot := range shots {
		a.next.Shots = append(a.next.Shots, shot)
	}
	return a, nil
}

// carry readies a shot of one build for a baseline that has the default rules of another.
func carry(shot manifest.Shot, from, to *manifest.Build) manifest.Shot {
	if rules := from.RulesFor(&shot); !reflect.DeepEqual(rules, to.Rules) {
		shot.Rules = &rules
	}
	if shot.Status == manifest.Captured {
		shot.Status, shot.From = manifest.Inherited, from.ID
	}
	return shot
}
