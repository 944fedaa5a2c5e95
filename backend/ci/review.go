package ci

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/onionskin/onionskin/backend/capture"
	"github.com/onionskin/onionskin/backend/catalog"
	"github.com/onionskin/onionskin/backend/compare"
	"github.com/onionskin/onionskin/backend/forge"
	"github.com/onionskin/onionskin/backend/manifest"
	"github.com/onionskin/onionskin/backend/review"
	"github.com/onionskin/onionskin/backend/source"
)

// Review is a finished comparison. Its JSON is what ci review --json prints.
type Review struct {
	*compare.Comparison
	Result     string `json:"result"`
	BaseReason string `json:"baseReason"`
	Fallback   bool   `json:"fallback"`
	// Flaky lists the keys whose difference vanished when they were shot again.
	Flaky       []string `json:"flaky"`
	Fingerprint string   `json:"fingerprint"`
	Owners      []string `json:"owners,omitempty"`
	// Status is set once the status that gates the merge is posted.
	Status     *forge.Status `json:"status,omitempty"`
	ViewerURL  string        `json:"viewerUrl,omitempty"`
	CommentURL string        `json:"commentUrl,omitempty"`
	// Unshared means that its builds end with the run.
	Unshared bool `json:"-"`

	stored *manifest.Result
	owners func(*compare.Pair) []string
}

// review shoots the source and compares it with its base. Without a base it still stores the build.
func (j *Job) review(ctx context.Context, step Step) (_ *Review, err error) {
	defer j.whileAnnounced(ctx)(&err)
	request, err := j.openOutput(ctx, step)
	if err != nil {
		return nil, err
	}
	defer request.Source.Close()
	b, noBase := j.findBase(ctx)
	if noBase == nil {
		request.Bases = []*manifest.Build{b.Build}
	}
	head, err := j.shoot(ctx, request)
	if err != nil {
		return nil, err
	}
	if noBase != nil {
		return nil, errors.Join(noBase, j.store(ctx, head))
	}
	return j.judge(ctx, request, b, head)
}

// judge compares like with like, shoots the differences again, and only then stores the head and the result.
func (j *Job) judge(ctx context.Context, request capture.Request, b *base, head *manifest.Build) (*Review, error) {
	head.Repo = j.Capture.Repo.Name()
	if err := j.matchEnvironment(ctx, b, head); err != nil {
		return nil, errors.Join(err, j.store(ctx, head))
	}
	var memo review.Memo
	vanished, err := j.reshoot(ctx, request, &memo, b, head)
	if err != nil {
		return nil, err
	}
	// Recording the result refreshes the index.
	if err := j.Capture.Repo.PutBuild(ctx, head); err != nil {
		return nil, err
	}
	r := &Review{BaseReason: b.reason, Fallback: b.fallback, Flaky: []string{}, Unshared: j.Store.Unshared}
	if r.Comparison, err = memo.Builds(ctx, j.Store.Catalog, b.Build, head); err != nil {
		return nil, err
	}
	r.owners = j.ownersOf(ctx, r.Comparison)
	r.stored, err = review.Record(ctx, j.Store.Catalog, r.Comparison, head.Tool, j.Say, func(result *manifest.Result) {
		c := j.Context
		result.BaseReason, result.Fallback, result.Pull, result.Commit = b.reason, b.fallback, c.Request, c.Head
		if c.Pull > 0 && c.Repository != "" {
			required := requiresReview(j.Config.RequireReview, c.Request.Author)
			result.Gate = &manifest.Gate{Repository: c.Repository, Required: required, ViewerURL: j.Config.ViewerURL, RunURL: c.JobURL}
		}
		addOwners(result, r.Comparison, r.owners)
	})
	if err != nil {
		return nil, err
	}
	r.Result, r.Fingerprint, r.Owners = r.stored.ID, r.stored.Fingerprint, r.stored.Owners
	for _, shot := range vanished {
		r.Flaky = append(r.Flaky, shot.Key)
	}
	if len(vanished) > 0 {
		if err := j.Capture.Repo.TallyFlaky(ctx, head, vanished); err != nil {
			j.Say("The flaky shots were not tallied: %v", err)
		}
	}
	return r, nil
}

func target(build *manifest.Build) string {
	if len(build.Shots) == 0 {
		return ""
	}
	return build.Shots[0].Target
}

func sameEnvironment(a, b *manifest.Build) bool {
	return maps.Equal(a.Environment, b.Environment) && target(a) == target(b)
}

// matchEnvironment replaces a base from another environment with its source, shot in this one.
// Without baselines, it replaces any.
func (j *Job) matchEnvironment(ctx context.Context, b *base, head *manifest.Build) error {
	why := "the environment differs in browser target"
	if components := compare.Builds(b.Build, head).Environment; len(components) > 0 {
		why = "the environment differs in " + components[0].Name
	}
	if sameEnvironment(b.Build, head) {
		if why = "baselines is false"; j.Config.Baselines || b.Derived != nil {
			return nil
		}
	} else if head.Source == string(source.Images) && b.Source == head.Source {
		// Imported images cannot be shot again. The comparison names what their sidecars disagree on.
		return nil
	}
	j.Say("The base is shot again here, because %s", why)
	request, done, err := j.Capture.Revive(ctx, b.Build)
	if err != nil {
		return fmt.Errorf("nothing was compared: %s, and the base cannot be shot again (%w): "+
			"run onionskin ci run on %.7s in this environment", why, err, b.Commit)
	}
	defer done()
	derive(&request.Info, "shot again in another environment", b.ID)
	// An earlier run may have done this already.
	index, err := request.Repo.Index(ctx)
	if err != nil {
		return err
	}
	fingerprint := catalog.Fingerprint(head.Environment)
	for _, info := range index.Builds {
		if info.Derived != nil && !info.Fork && slices.Contains(info.Derived.From, b.ID) && info.Fingerprint == fingerprint && request.Bases == nil {
			if earlier, err := request.Repo.Build(ctx, info.ID); err == nil {
				request.Bases = []*manifest.Build{earlier}
			}
		}
	}
	request.Info.Fork = request.Info.Fork || head.Fork
	request.Settings.Full = request.Settings.Full || !j.Config.Baselines
	again, err := j.take(ctx, request)
	if err != nil {
		return err
	}
	again.Files = b.Files
	b.Build, b.reason = again, b.reason+", shot again because "+why
	return j.Capture.Repo.PutBuild(ctx, again)
}
