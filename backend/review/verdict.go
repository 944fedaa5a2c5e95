package review

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/onionskin/onionskin/backend/catalog"
	"github.com/onionskin/onionskin/backend/compare"
	"github.com/onionskin/onionskin/backend/manifest"
)

// ErrUnknownChange means that a verdict names a change that its two builds do not have.
var ErrUnknownChange = errors.New("these builds have no such change")

// ApplyApprovals reads the verdicts that hold for a comparison.
func ApplyApprovals(ctx context.Context, cat *catalog.Catalog, c *compare.Comparison) error {
	approvals, err := cat.Repo(c.HeadBuild.Repo).Approvals(ctx)
	if err == nil {
		c.ApplyApprovals(approvals)
	}
	return err
}

// DecideByToken stores verdicts on the changes between two builds. If one token is unknown, it stores none.
func DecideByToken(ctx context.Context, cat *catalog.Catalog, base, head *manifest.Build, tokens map[manifest.Verdict][]string, author string) (approvals []*manifest.Approval, err error) {
	c := compare.Builds(base, head)
	pairs := map[manifest.Verdict][]*compare.Pair{}
	for verdict, list := range tokens {
		if pairs[verdict], err = byToken(c, list); err != nil {
			return nil, err
		}
	}
	for _, verdict := range slices.Sorted(maps.Keys(pairs)) {
		if len(pairs[verdict]) == 0 {
			continue
		}
		approval, err := Decide(ctx, cat, c, pairs[verdict], verdict, author)
		if err != nil {
			return nil, err
		}
		approvals = append(approvals, approval)
	}
	return approvals, nil
}

func byToken(c *compare.Comparison, tokens []string) ([]*compare.Pair, error) {
	known := map[string]*compare.Pair{}
	for _, pair := range c.Shots {
		if pair.Reviewable() {
			known[pair.Token()] = pair
		}
	}
	pairs := make([]*compare.Pair, len(tokens))
	for i, token := range tokens {
		if pairs[i] = known[token]; pairs[i] == nil {
			return nil, fmt.Errorf("%w: %q", ErrUnknownChange, token)
		}
	}
	return pairs, nil
}

// Decide stores one verdict on some pairs of a comparison. Each verdict is an object of its own,
// so reviewers never overwrite each other.
func Decide(ctx context.Context, cat *catalog.Catalog, c *compare.Comparison, pairs []*compare.Pair, verdict manifest.Verdict, author string) (*manifest.Approval, error) {
	repo := cat.Repo(c.HeadBuild.Repo)
	approvals, err := repo.Approvals(ctx)
	if err != nil {
		return nil, err
	}
	approval := &manifest.Approval{Project: c.HeadBuild.Project, Scope: c.Scope(), Author: author, Verdict: verdict, CreatedAt: time.Now()}
	// A verdict is newer than those that it follows, even if this machine's clock is behind.
	for _, earlier := range approvals {
		if earlier.Scope == approval.Scope && !earlier.CreatedAt.Before(approval.CreatedAt) {
			approval.CreatedAt = earlier.CreatedAt.Add(time.Millisecond)
		}
	}
	for _, pair := range pairs {
		approval.Changes = append(approval.Changes, pair.Change())
	}
	return approval, repo.PutApproval(ctx, approval)
}
