package compare

import (
	"slices"
	"strconv"

	"github.com/zeebo/xxh3"

	"github.com/onionskin/onionskin/backend/manifest"
)

// Scope is where the verdicts on this comparison hold: the head's pull request, else its branch.
func (c *Comparison) Scope() string {
	if run := c.HeadBuild.Run; run != nil && run.Pull > 0 {
		return manifest.PullScope(run.Pull)
	}
	return "branch:" + c.HeadBuild.Branch
}

// ApplyApprovals gives each pair the newest verdict on its change, among those of the head's repo.
func (c *Comparison) ApplyApprovals(approvals []manifest.Approval) {
	newest := manifest.Verdicts(approvals, c.Scope(), c.HeadBuild.Project)
	for _, pair := range c.Shots {
		pair.Verdict, pair.Reviewer = "", ""
		if a := newest[pair.Change()]; a != nil && a.Verdict != manifest.Undone && pair.Reviewable() {
			pair.Verdict, pair.Reviewer, pair.JudgedAt = a.Verdict, a.Author, a.CreatedAt
		}
	}
}

// Reviewable reports whether the pair is a difference, or may turn out to be one. What failed or
// was skipped has not been seen, so it can have no verdict.
func (p *Pair) Reviewable() bool {
	return slices.Contains([]Status{Changed, Added, Removed, Renamed, Pending}, p.Status)
}

// Differs reports whether the pair is a difference that has not been accepted.
func (p *Pair) Differs() bool {
	return p.Verdict != manifest.Accepted && (p.Status == Changed || p.Status == Added || p.Status == Removed)
}

// Token is a short name for the pair's change, which is safe in any shell.
func (p *Pair) Token() string {
	change := p.Change()
	return strconv.FormatUint(xxh3.HashString(change.From+" "+change.To+" "+change.Key)>>12, 36)
}

// Count returns how many differences have a verdict.
func (c *Comparison) Count(verdict manifest.Verdict) (count int) {
	for _, pair := range c.Shots {
		if pair.Reviewable() && pair.Verdict == verdict {
			count++
		}
	}
	return count
}
