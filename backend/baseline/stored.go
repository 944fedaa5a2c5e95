package baseline

import (
	"context"

	"github.com/onionskin/onionskin/backend/compare"
	"github.com/onionskin/onionskin/backend/manifest"
)

const approvedReason = "approved baseline"

// storeKeeper has a baseline for each branch and environment. A new branch starts from the default one's.
type storeKeeper struct {
	loop *Loop
	name manifest.PointerName
	// at is the build that the branch's own pointer named when it was read.
	at string
}

func (k *storeKeeper) load(ctx context.Context, head *manifest.Build) (*manifest.Build, error) {
	k.name = manifest.PointerName{Kind: manifest.Approved, Project: head.Project, Branch: head.Branch, Fingerprint: head.Fingerprint}
	build, pointer, err := k.loop.follow(ctx, k.name)
	if pointer != nil {
		k.at = pointer.Build
	}
	if err != nil || pointer != nil || head.DefaultBranch == "" {
		return build, err
	}
	inherited := k.name
	inherited.Branch = head.DefaultBranch
	build, _, err = k.loop.follow(ctx, inherited)
	return build, err
}

func (k *storeKeeper) save(ctx context.Context, next *manifest.Build) error {
	if err := k.loop.Repo.PutBuild(ctx, next); err != nil {
		return err
	}
	return k.loop.Repo.MovePointer(ctx, k.name, k.at, next.ID)
}

// tidy leaves a build that no pointer came to name to gc.
func (*storeKeeper) tidy() error { return nil }

// otherEnvironment says how the newest baseline that this branch could have used differs, if there is one.
func (l *Loop) otherEnvironment(ctx context.Context, head *manifest.Build) ([]compare.Component, error) {
	index, err := l.Repo.Index(ctx)
	if err != nil {
		return nil, err
	}
	for _, info := range index.Builds {
		usable := info.Project == head.Project && (info.Branch == head.Branch || info.Branch == head.DefaultBranch)
		if usable && info.Derived != nil && info.Derived.Reason == approvedReason {
			other, err := l.Repo.Build(ctx, info.ID)
			if err != nil {
				return nil, err
			}
			return compare.Builds(other, head).Environment, nil
		}
	}
	return nil, nil
}
