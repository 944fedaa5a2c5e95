package gate

import (
	"fmt"
	"testing"

	"github.com/onionskin/onionskin/backend/manifest"
)

func TestTheStatusOfAResult(t *testing.T) {
	changed := manifest.Outcome{Change: manifest.Change{Key: "a", From: "1", To: "2"}, Status: "changed"}
	added := manifest.Outcome{Change: manifest.Change{Key: "b", To: "3"}, Status: "added"}
	both, some := []manifest.Outcome{changed, added}, manifest.ResultCounts{Changed: 1, Added: 1}
	verdict := func(v manifest.Verdict, pull int, shots ...manifest.Outcome) (approvals []manifest.Approval) {
		for _, shot := range shots {
			approvals = append(approvals, manifest.Approval{Scope: manifest.PullScope(pull), Verdict: v, Changes: []manifest.Change{shot.Change}})
		}
		return approvals
	}
	const link = "https://v.test/?r=web&a=base&b=head"
	for _, c := range []struct {
		required  bool
		counts    manifest.ResultCounts
		shots     []manifest.Outcome
		approvals []manifest.Approval
		want      string
	}{
		{true, manifest.ResultCounts{Unchanged: 1}, nil, nil, "success No changes detected " + link},
		{false, some, both, nil, "success 1 added, 1 modified " + link},
		{true, some, both, nil, "pending 1 added, 1 modified " + link + "&fp=f"},
		{true, some, both, verdict(manifest.Accepted, 7, changed), "pending 1 added, 1 modified " + link + "&fp=f"},
		{true, some, both, verdict(manifest.Accepted, 8, both...), "pending 1 added, 1 modified " + link + "&fp=f"},
		{true, some, both, verdict(manifest.Accepted, 7, both...), "success 1 added, 1 modified; approved " + link + "&fp=f"},
		{false, some, both, verdict(manifest.Rejected, 7, added), "failure 1 added, 1 modified; changes rejected " + link},
		{false, manifest.ResultCounts{Changed: 1, Added: 1, Failed: 1}, both, verdict(manifest.Accepted, 7, both...), "error Visual regression failed run"},
		{false, manifest.ResultCounts{Skipped: 3}, nil, nil, "error Visual regression failed run"},
	} {
		s := Of(&manifest.Result{Shots: c.shots, ResultInfo: manifest.ResultInfo{
			Repo: "web", Base: "base", Head: "head", Fingerprint: "f", Counts: c.counts, Pull: &manifest.Pull{Number: 7},
			Gate: &manifest.Gate{Required: c.required, ViewerURL: "https://v.test/", RunURL: "run"},
		}}, c.approvals)
		if got := fmt.Sprint(s.State, " ", s.Description, " ", s.URL); got != c.want {
			t.Errorf("got  %s\nwant %s", got, c.want)
		}
	}
}
