package ci

import (
	"context"
	"slices"

	"github.com/onionskin/onionskin/backend/capture"
	"github.com/onionskin/onionskin/backend/compare"
	"github.com/onionskin/onionskin/backend/manifest"
	"github.com/onionskin/onionskin/backend/review"
)

// reshoot takes each difference again on both sides, in a new page, and puts those shots in the
// builds. A base that this changes becomes a new build. It returns the shots that no longer differ.
func (j *Job) reshoot(ctx context.Context, request capture.Request, memo *review.Memo, b *base, head *manifest.Build) (vanished []*manifest.Shot, err error) {
	first, err := memo.Builds(ctx, j.Store.Catalog, b.Build, head)
	if err != nil {
		return nil, err
	}
	doubted := j.doubted(first)
	if len(doubted) == 0 {
		return nil, nil
	}
	j.Say("Shooting the differences again on both sides")
	headAgain, baseAgain, err := j.shootBoth(ctx, request, b.Build, doubted)
	if err != nil {
		j.Say("They could not be shot again, and so are reported: %v", err)
		return nil, ctx.Err()
	}

	amended := *b.Build
	amended.Shots = slices.Clone(amended.Shots)
	stale := false
	for i := range amended.Shots {
		shot := &amended.Shots[i]
		if again := baseAgain[shot.Key]; again != nil && headAgain[shot.Key] != nil && again.PixelHash != shot.PixelHash {
			stale = true
			replace(shot, again)
		} else if shot.Status == manifest.Captured {
			shot.Status, shot.From, shot.Reason = manifest.Inherited, b.ID, ""
		}
	}
	for _, shot := range doubted {
		if again := headAgain[shot.Key]; again != nil && baseAgain[shot.Key] != nil && again.PixelHash != shot.PixelHash {
			replace(shot, again)
		}
	}
	if stale {
		derive(&amended.BuildInfo, "with its stale shots taken again", b.ID)
		amended.Fork = amended.Fork || head.Fork
		if err := j.Capture.Repo.PutBuild(ctx, &amended); err != nil {
			return nil, err
		}
		b.Build = &amended
	}
	second, err := memo.Builds(ctx, j.Store.Catalog, b.Build, head)
	if err != nil {
		return nil, err
	}
	for _, pair := range second.Shots {
		if pair.Status == compare.Unchanged && slices.Contains(doubted, pair.Head) {
			// A copy, since storing the head sorts its shots.
			vanished = append(vanished, new(*pair.Head))
		}
	}
	return vanished, nil
}

// doubted returns the head's shots whose difference may be chance. A broad or a large one is not.
func (j *Job) doubted(c *compare.Comparison) (shots []*manifest.Shot) {
	subjects := map[string]bool{}
	for _, pair := range c.Shots {
		if pair.Status != compare.Changed {
			continue
		}
		subjects[pair.ID] = true
		area := max(pair.Base.Width, pair.Head.Width) * max(pair.Base.Height, pair.Head.Height)
		if pair.Differs() && float64(pair.ChangedPixels) <= j.Config.ReshootBelow*float64(area) {
			shots = append(shots, pair.Head)
		}
	}
	if len(subjects) > j.Config.ReshootMaxStories {
		return nil
	}
	return shots
}

// shootBoth returns, by key, the shots that succeeded.
func (j *Job) shootBoth(ctx context.Context, request capture.Request, stored *manifest.Build, shots []*manifest.Shot) (head, base map[string]*manifest.Shot, err error) {
	revived, done, err := j.Capture.Revive(ctx, stored)
	if err != nil {
		return nil, nil, err
	}
	defer done()
	sides := [2]map[string]*manifest.Shot{{}, {}}
	for side, r := range []capture.Request{request, revived} {
		r.Again, r.Keep, r.Progress = shots, false, nil
		build, err := j.take(ctx, r)
		if err != nil {
			return nil, nil, err
		}
		for i := range build.Shots {
			if shot := &build.Shots[i]; shot.HasImage() {
				sides[side][shot.Key] = shot
			}
		}
	}
	return sides[0], sides[1], nil
}

// replace keeps the record of what the shot loaded, which has not changed.
func replace(shot, again *manifest.Shot) {
	inputs := shot.Inputs
	*shot = *again
	shot.Inputs = inputs
}
