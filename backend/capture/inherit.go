package capture

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/onionskin/onionskin/backend/affected"
	"github.com/onionskin/onionskin/backend/catalog"
	"github.com/onionskin/onionskin/backend/config"
	"github.com/onionskin/onionskin/backend/git"
	"github.com/onionskin/onionskin/backend/manifest"
	"github.com/onionskin/onionskin/backend/source"
)

// optionsDigest stands for all but the source and the environment that decides a shot.
func (r *run) optionsDigest() string {
	return r.settingsDigest(r.script.page, r.script.worker, r.Source.Cookies, r.Info.Tool)
}

// decidingSettings starts from every setting, so that a new one counts unless it is cleared here.
func (r *run) decidingSettings() config.Capture {
	s := r.plan.Capture
	s.Browser, s.Workers, s.Timeout, s.Budget, s.Full = "", 0, 0, 0, false
	s.Only, s.Exclude, s.IgnoreModules, s.Site.Sample, s.Site.AllLocales, s.Frozen.Branches = nil, nil, nil, nil, false, nil
	return s
}

func (r *run) settingsDigest(more ...any) string {
	text, _ := json.Marshal(append([]any{r.decidingSettings(), r.plan.rules, r.plan.target}, more...))
	return fmt.Sprintf("%.16x", sha256.Sum256(text))
}

// blanketReason says why nothing can be inherited, if that is known without looking at the store.
func (r *run) blanketReason() string {
	switch {
	case r.Again != nil:
		return "it differed, and was shot again"
	case r.repeated:
		return "--repeat was given"
	case r.plan.Full:
		return "a full capture was asked for"
	case r.Source.Files == nil:
		return "what a server holds cannot be traced"
	}
	return ""
}

// bases reads, one at a time, the builds to inherit from.
func (r *run) bases(ctx context.Context, head *manifest.Build) (readers []func() (*manifest.Build, error), err error) {
	for _, base := range r.Bases {
		readers = append(readers, func() (*manifest.Build, error) { return base, nil })
	}
	if len(r.Bases) > 0 && !r.AlsoRecent {
		return readers, nil
	}
	index, err := r.Repo.Index(ctx)
	if err != nil {
		return nil, err
	}
	info := head.BuildInfo
	info.Fingerprint = catalog.Fingerprint(head.Environment)
	for _, recent := range affected.Bases(index.Builds, info) {
		if !slices.ContainsFunc(r.Bases, func(b *manifest.Build) bool { return b.ID == recent.ID }) {
			readers = append(readers, func() (*manifest.Build, error) { return r.Repo.Build(ctx, recent.ID) })
		}
	}
	return readers, nil
}

// inherit records the shots that an earlier build has, and returns the subjects that are left.
func (r *run) inherit(ctx context.Context, head *manifest.Build, subjects []source.Subject) ([]source.Subject, error) {
	readers, err := r.bases(ctx, head)
	if err != nil {
		return nil, err
	}
	var ignorable func(source.Subject) bool
	ignored := map[string]bool{}
	for i := 0; i < len(readers) && len(subjects) > 0; i++ {
		base, err := readers[i]()
		if err != nil {
			// A damaged build only costs time.
			continue
		}
		verdicts, err := r.tracer.Judge(ctx, r.Repo, base, head, subjects)
		if err != nil {
			return nil, err
		}
		if i == 0 {
			ignorable = r.ignorable(ctx, base)
		}
		subjects = slices.DeleteFunc(subjects, func(subject source.Subject) bool {
			v := verdicts[subject.ID]
			r.saver.add(v.Shots...)
			r.reasons[subject.ID] = cmp.Or(r.reasons[subject.ID], v.Reason)
			ignored[subject.ID] = ignored[subject.ID] || i == 0 && v.Edited && ignorable != nil && ignorable(subject)
			return v.Shots != nil
		})
	}
	return slices.DeleteFunc(subjects, func(subject source.Subject) bool {
		if ignored[subject.ID] {
			shot := r.plan.unshot(subject, manifest.Skipped, "changed only through ignoreModules").shot
			shot.Ignored, r.plan.filtered = true, true
			r.saver.add(shot)
		}
		return ignored[subject.ID]
	}), nil
}

// ignorable is nil where nothing may be ignored: the default branch's builds must be whole, and
// only git can say what was edited since a base.
func (r *run) ignorable(ctx context.Context, base *manifest.Build) func(source.Subject) bool {
	mayBeDefault := r.Info.Branch == r.Info.DefaultBranch || r.Info.Branch == "" || r.Info.DefaultBranch == ""
	if len(r.plan.IgnoreModules) == 0 || mayBeDefault || base.Dirty || base.Commit == "" || r.Info.Derived != nil {
		return nil
	}
	changed, err := git.Changed(ctx, ".", base.Commit)
	if err != nil {
		return nil
	}
	return affected.Ignorable(r.Source, r.plan.IgnoreModules, changed)
}

// storeInputs names, in each shot, the record of what it depends on.
func (r *run) storeInputs(ctx context.Context, shots []manifest.Shot) error {
	if r.tracer == nil || r.Again != nil || r.survey != nil {
		return nil
	}
	text, err := r.tracer.Encode()
	if err != nil {
		return err
	}
	blob, err := r.Repo.PutBlob(ctx, text, "")
	for i := range shots {
		shots[i].Inputs = blob
	}
	return err
}
