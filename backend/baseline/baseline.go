// Package baseline keeps what check compares with: the shots that were last approved, in the store
// or as PNGs in a folder that is committed.
package baseline

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/onionskin/onionskin/backend/catalog"
	"github.com/onionskin/onionskin/backend/compare"
	"github.com/onionskin/onionskin/backend/manifest"
	"github.com/onionskin/onionskin/backend/review"
	"github.com/onionskin/onionskin/backend/store"
)

// Loop is the check-and-approve loop of one checkout.
type Loop struct {
	Catalog *catalog.Catalog
	Repo    *catalog.Repo
	Project string
	Branch  string
	// Checkout is the project's folder, as an absolute path. It tells apart people who share a store.
	Checkout string
	// Folder holds the baseline as PNGs. It is relative to Checkout, or empty to use the store.
	Folder string
}

// Check is a capture held against the baseline.
type Check struct {
	*compare.Comparison
	// Missing means that there is no baseline, so every shot is listed as added.
	Missing bool `json:"noBaseline,omitempty"`

	keeper keeper
}

// keeper is where a baseline lives.
type keeper interface {
	// load returns the baseline for a capture, as a stored build, or nil if there is none.
	load(ctx context.Context, head *manifest.Build) (*manifest.Build, error)
	// save replaces what load returned. It gives store.ErrConflict if that is out of date.
	save(ctx context.Context, next *manifest.Build) error
	// tidy removes, after a load, what an interrupted save left.
	tidy() error
}

func (l *Loop) keeper() keeper {
	if l.Folder != "" {
		return &folderKeeper{loop: l}
	}
	return &storeKeeper{loop: l}
}

// own names a pointer that only this checkout uses.
func (l *Loop) own(kind manifest.PointerKind) manifest.PointerName {
	host, _ := os.Hostname()
	checkout := sha256.Sum256([]byte(host + "\x00" + l.Checkout))
	return manifest.PointerName{Kind: kind, Project: l.Project, Branch: l.Branch, Fingerprint: fmt.Sprintf("%.8x", checkout)}
}

// follow returns the build that a pointer names, or nil if it is not set.
func (l *Loop) follow(ctx context.Context, name manifest.PointerName) (*manifest.Build, *manifest.Pointer, error) {
	pointer, err := l.Repo.Pointer(ctx, name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil, nil
	}
	if err != nil {
		return nil, nil, err
	}
	build, err := l.Repo.Build(ctx, pointer.Build)
	if !errors.Is(err, fs.ErrNotExist) {
		return build, pointer, err
	}
	// The pointer may have moved on since it was read, and gc have taken the build that it left.
	if now, err := l.Repo.Pointer(ctx, name); err == nil && now.Build != pointer.Build {
		return l.follow(ctx, name)
	}
	return nil, pointer, nil
}

// Check compares a new build with the baseline, and remembers it for Approve.
func (l *Loop) Check(ctx context.Context, head *manifest.Build) (*Check, error) {
	check, err := l.Compare(ctx, head)
	if err != nil {
		return nil, err
	}
	return check, l.Repo.SetPointer(ctx, manifest.Pointer{PointerName: l.own(manifest.Checked), Build: head.ID, Base: check.Base, Folder: l.Folder})
}

// Forget ends the last check, which something newer has outdated, so that Approve cannot take it.
func (l *Loop) Forget(ctx context.Context) error {
	return l.Catalog.Store().Delete(ctx, manifest.PointerKey(l.Repo.Dir(), l.own(manifest.Checked)))
}

// Compare is Check, and remembers nothing.
func (l *Loop) Compare(ctx context.Context, head *manifest.Build) (*Check, error) {
	check := &Check{keeper: l.keeper()}
	base, err := check.keeper.load(ctx, head)
	if err != nil {
		return nil, err
	}
	if check.Missing = base == nil; check.Missing {
		base = &manifest.Build{BuildInfo: manifest.BuildInfo{Repo: head.Repo}, Rules: head.Rules}
	}
	if check.Comparison, err = review.Builds(ctx, l.Catalog, base, head); err != nil {
		return nil, err
	}
	// What was accepted under an earlier baseline has been undone since, and may not come back unseen.
	for _, pair := range check.Shots {
		if pair.Verdict == manifest.Accepted && (check.Missing || pair.JudgedAt.Before(base.CreatedAt)) {
			pair.Verdict, pair.Reviewer = "", ""
		}
	}
	if check.Missing && l.Folder == "" {
		check.Environment, err = l.otherEnvironment(ctx, head)
	}
	return check, err
}

// Trustworthy reports whether the check's verdict is about the source: every shot was compared, and
// no difference can be the environment's.
func (c *Check) Trustworthy() bool {
	return !c.Missing && c.Complete() && (len(c.Environment) == 0 || !c.Differs())
}

// shown is the comparison that a check showed. The baseline may have moved since, as by a pull.
func (l *Loop) shown(ctx context.Context, baseID string, now *Check) (_ *compare.Comparison, err error) {
	if baseID == now.Base {
		return now.Comparison, nil
	}
	base := &manifest.Build{}
	if baseID != "" {
		if base, err = l.Repo.Build(ctx, baseID); errors.Is(err, fs.ErrNotExist) {
			return nil, fmt.Errorf("the last check is too old to approve: run it again: %w", err)
		} else if err != nil {
			return nil, err
		}
	}
	return compare.Builds(base, now.HeadBuild), nil
}

// Approve accepts the changes of the last check that match a pattern, or all that were not rejected.
func (l *Loop) Approve(ctx context.Context, patterns []string, author string) (approval *Approval, err error) {
	head, pointer, err := l.follow(ctx, l.own(manifest.Checked))
	if err != nil {
		return nil, err
	}
	if head == nil {
		return nil, errors.New("there is no check to approve in this checkout and branch: run onionskin check SOURCE, or upload SOURCE --wait")
	}
	if l.Folder == "" {
		l.Folder = pointer.Folder
	}
	var shown *compare.Comparison
	err = store.RetryConflicts(ctx, func() error {
		check, err := l.Compare(ctx, head)
		if err != nil {
			return err
		}
		if shown, err = l.shown(ctx, pointer.Base, check); err != nil {
			return err
		}
		if approval, err = check.choose(patterns, shown); err != nil {
			return err
		}
		if err := check.keeper.tidy(); err != nil || !approval.changesBaseline {
			return err
		}
		return check.keeper.save(ctx, approval.next)
	})
	if err != nil {
		return nil, err
	}
	approval.Folder, approval.Baseline = l.Folder, approval.next.ID
	// A first baseline answers no review, and would only swell the index.
	if approval.check.Missing {
		return approval, nil
	}
	reviewed := approval.reviewed()
	// A run that stopped after it had saved the baseline left their verdict to this one.
	if len(approval.landed) > 0 && pointer.Base != "" {
		if err := review.ApplyApprovals(ctx, l.Catalog, shown); err != nil {
			return nil, err
		}
		for _, pair := range approval.landed {
			if pair.Verdict == "" || pair.Verdict == manifest.Rejected && len(patterns) > 0 {
				reviewed = append(reviewed, pair)
			}
		}
	}
	if len(reviewed) > 0 {
		_, err = review.Decide(ctx, l.Catalog, approval.check.Comparison, reviewed, manifest.Accepted, author)
	}
	return approval, err
}
