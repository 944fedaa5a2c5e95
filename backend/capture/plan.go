package capture

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/onionskin/onionskin/backend/browser"
	"github.com/onionskin/onionskin/backend/config"
	"github.com/onionskin/onionskin/backend/glob"
	"github.com/onionskin/onionskin/backend/manifest"
	"github.com/onionskin/onionskin/backend/pixel"
	"github.com/onionskin/onionskin/backend/source"
)

// ErrLeftOut means that the settings leave nothing to shoot.
var ErrLeftOut = errors.New("were left out")

// A long stories file is split, so that several tabs can work on it.
const maxBatch = 20

// plan decides what is shot. It needs no browser.
type plan struct {
	config.Capture
	kind    source.Kind
	rules   pixel.Rules
	present time.Time
	// target is empty for the local browser.
	target string
	// filtered is set once Only has left a subject out.
	filtered bool
}

func newPlan(kind source.Kind, settings config.Capture, rules pixel.Rules) (*plan, error) {
	if err := cmp.Or(settings.Validate(), rules.Validate()); err != nil {
		return nil, err
	}
	p := &plan{Capture: settings, kind: kind, rules: rules, target: settings.Target}
	p.present, _ = settings.Present()
	if browser.IsRemote(settings.Browser) {
		p.target = cmp.Or(p.target, "remote")
	}
	return p, nil
}

func seconds(s float64) time.Duration { return time.Duration(s * float64(time.Second)) }

func fileOf(subject source.Subject) string { return cmp.Or(subject.File, subject.Group, subject.ID) }

// matches tries a glob on all that a user may know a subject by.
func matches(pattern string, subject source.Subject) bool {
	return glob.Matches(pattern, subject.ID, subject.File, subject.Group+"/"+subject.Name)
}

func matchAny(globs []string, subject source.Subject) int {
	return slices.IndexFunc(globs, func(pattern string) bool { return matches(pattern, subject) })
}

// choose parts the subjects to shoot from those that are left out.
func (p *plan) choose(subjects []source.Subject) (chosen []source.Subject, skipped []manifest.Shot, err error) {
	sampled := map[int]bool{}
	for _, subject := range subjects {
		if subject.Test && !p.Tests {
			continue
		}
		if reason := p.leftOut(subject, sampled); reason != "" {
			skipped = append(skipped, p.unshot(subject, manifest.Skipped, reason).shot)
		} else {
			chosen = append(chosen, subject)
		}
	}
	if len(chosen) == 0 {
		return nil, nil, fmt.Errorf("all %d subjects %w: patterns match ids such as %q", len(subjects), ErrLeftOut, subjects[0].ID)
	}
	// A story can replace the run's viewports, so it only counts once.
	least := len(chosen)
	if p.kind == source.Site {
		least *= len(slices.Compact(slices.SortedFunc(slices.Values(p.Viewports), func(a, b config.Viewport) int { return cmp.Compare(a.String(), b.String()) })))
	}
	return chosen, skipped, manifest.CheckShots(least + len(skipped))
}

// divide groups subjects by their file into batches for one tab each, longest first.
func divide(subjects []source.Subject, size int) (batches [][]source.Subject) {
	open := map[string]int{}
	for _, subject := range subjects {
		i, ok := open[fileOf(subject)]
		if !ok || len(batches[i]) == size {
			i = len(batches)
			batches, open[fileOf(subject)] = append(batches, nil), i
		}
		batches[i] = append(batches[i], subject)
	}
	slices.SortStableFunc(batches, func(a, b []source.Subject) int { return len(b) - len(a) })
	return batches
}

// leftOut says why a subject is not shot, if it is not.
func (p *plan) leftOut(subject source.Subject, sampled map[int]bool) string {
	if i := matchAny(p.Exclude, subject); i >= 0 {
		return "excluded by " + p.Exclude[i]
	}
	if subject.Translation && !p.Site.AllLocales {
		return "a translation; site.allLocales includes it"
	}
	if i := matchAny(p.Site.Sample, subject); i >= 0 && p.kind == source.Site {
		if sampled[i] {
			return "another page is the sample of " + p.Site.Sample[i]
		}
		sampled[i] = true
	}
	if len(p.Only) > 0 && matchAny(p.Only, subject) < 0 {
		p.filtered = true
		return "left out by --only"
	}
	return ""
}
