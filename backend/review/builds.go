package review

import (
	"context"
	"slices"
	"sync"

	"github.com/onionskin/onionskin/backend/catalog"
	"github.com/onionskin/onionskin/backend/compare"
	"github.com/onionskin/onionskin/backend/manifest"
	"github.com/onionskin/onionskin/backend/pixel"
)

// Builds compares two builds, with their verdicts. It reads only the images whose pixel hashes differ.
func Builds(ctx context.Context, cat *catalog.Catalog, base, head *manifest.Build) (*compare.Comparison, error) {
	return new(Memo).Builds(ctx, cat, base, head)
}

// finish settles what is pending, and adds the groups and verdicts.
func finish(ctx context.Context, cat *catalog.Catalog, c *compare.Comparison) error {
	if err := settle(ctx, c, fromRepo(cat.Repo(c.BaseBuild.Repo)), fromRepo(cat.Repo(c.HeadBuild.Repo)), (*compare.Pair).Judge); err != nil {
		return err
	}
	c.FindGroups()
	if !c.Differs() {
		return nil
	}
	return ApplyApprovals(ctx, cat, c)
}

// WithRules returns a copy of a build in which its rules, and those of each shot that has its own, are edited.
func WithRules(build *manifest.Build, edit func(pixel.Rules) (pixel.Rules, error)) (_ *manifest.Build, err error) {
	edited := *build
	if edited.Rules, err = edit(build.Rules); err != nil {
		return nil, err
	}
	edited.Shots = slices.Clone(build.Shots)
	for i, shot := range edited.Shots {
		if shot.Rules != nil {
			rules, err := edit(*shot.Rules)
			if err != nil {
				return nil, err
			}
			edited.Shots[i].Rules = &rules
		}
	}
	return &edited, nil
}

func fromRepo(repo *catalog.Repo) loader {
	return func(ctx context.Context, shot *manifest.Shot) (side compare.Side, err error) {
		var extras sync.WaitGroup
		extras.Go(func() { side.Rows = optional(ctx, repo, shot.Rows) })
		extras.Go(func() { side.Elements = optional(ctx, repo, shot.Elements) })
		side.Name = repo.BlobKey(shot.Image)
		side.PNG, err = Image(ctx, repo, shot)
		extras.Wait()
		return side, err
	}
}

// Record stores a comparison in the head's repo, and then refreshes that repo's index. The result
// stands even if the refresh fails, so that is only a warning.
func Record(ctx context.Context, cat *catalog.Catalog, c *compare.Comparison, tool string, warn func(string, ...any), describe ...func(*manifest.Result)) (*manifest.Result, error) {
	result, err := c.Result()
	if err != nil {
		return nil, err
	}
	result.Tool = tool
	for _, add := range describe {
		add(result)
	}
	repo := cat.Repo(result.Repo)
	if err := repo.PutResult(ctx, result); err != nil {
		return nil, err
	}
	if err := repo.Refresh(ctx); err != nil {
		warn("the result is stored, but the index was not refreshed: %v", err)
	}
	return result, nil
}
