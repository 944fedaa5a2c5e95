package manifest

import (
	"cmp"
	"strconv"
	"time"
)

// Change is the content of a difference. From and To are pixel hashes; an added shot has no
// From and a removed one no To.
type Change struct {
	Key  string `json:"key"`
	From string `json:"from,omitempty"`
	To   string `json:"to,omitempty"`
}

// Verdict is a reviewer's answer to a change.
type Verdict string

// Undone takes back an earlier verdict.
const (
	Accepted Verdict = "accepted"
	Rejected Verdict = "rejected"
	Undone   Verdict = "undone"
)

// Approval is one verdict on one or more changes. It never changes once it is stored; for each
// change, the newest approval in a scope wins.
type Approval struct {
	Format    int       `json:"format"`
	ID        string    `json:"id"`
	Repo      string    `json:"repo"`
	Project   string    `json:"project,omitempty"`
	CreatedAt time.Time `json:"createdAt"`
	// Scope is where the verdict holds: "pull:NUMBER" or "branch:NAME".
	Scope   string   `json:"scope"`
	Author  string   `json:"author"`
	Verdict Verdict  `json:"verdict"`
	Changes []Change `json:"changes"`
}

// PullScope is the scope of a pull request's verdicts.
func PullScope(number int) string { return "pull:" + strconv.Itoa(number) }

// Verdicts returns the newest approval of each change, in one scope of a project.
func Verdicts(approvals []Approval, scope, project string) map[Change]*Approval {
	newest := map[Change]*Approval{}
	for _, a := range Sorted(approvals, func(a, b *Approval) int { return cmp.Or(a.CreatedAt.Compare(b.CreatedAt), cmp.Compare(a.ID, b.ID)) }) {
		if a.Scope != scope || a.Project != project {
			continue
		}
		for _, change := range a.Changes {
			newest[change] = a
		}
	}
	return newest
}
