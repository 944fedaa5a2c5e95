package compare

import (
	"cmp"
	"fmt"

	"github.com/zeebo/xxh3"

	"github.com/onionskin/onionskin/backend/manifest"
)

// Result returns the comparison as it is stored. Its ID, time and tool are left to the caller.
func (c *Comparison) Result() (*manifest.Result, error) {
	if c.Pending > 0 {
		return nil, fmt.Errorf("the comparison is not finished: %d shots are pending", c.Pending)
	}
	head := c.HeadBuild
	result := &manifest.Result{
		Format: manifest.Format,
		ResultInfo: manifest.ResultInfo{
			Repo: head.Repo, Project: head.Project, Base: c.Base, Head: c.Head,
			Branch: head.Branch, Commit: head.Commit, Counts: c.ResultCounts,
		},
		Shots: []manifest.Outcome{},
	}
	if c.BaseBuild.Repo != head.Repo {
		result.BaseRepo = c.BaseBuild.Repo
	}
	var changes []byte
	for _, pair := range c.Shots {
		if pair.Status == Unchanged {
			continue
		}
		change := pair.Change()
		result.Shots = append(result.Shots, manifest.Outcome{
			Change: change, ID: pair.ID, Status: string(pair.Status), ChangedPixels: pair.ChangedPixels, Error: pair.Error,
			RenamedFrom: pair.RenamedFrom,
		})
		if pair.Status != Skipped && pair.Status != Ignored {
			changes = fmt.Appendf(changes, "%q %q %q %q\n", pair.Status, change.Key, change.From, change.To)
		}
	}
	// What was not seen may differ on the next commit, so an approval must not carry over to it.
	if c.Failed > 0 || head.Filtered && c.Ignored == 0 {
		changes = append(changes, cmp.Or(head.Commit, head.ID)...)
	}
	result.Fingerprint = fmt.Sprintf("%08x", uint32(xxh3.Hash(changes)))
	return result, nil
}
