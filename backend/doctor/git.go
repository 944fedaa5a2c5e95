package doctor

import (
	"cmp"
	"context"
	"time"

	"github.com/onionskin/onionskin/backend/config"
	"github.com/onionskin/onionskin/backend/git"
)

func (p Patient) git(ctx context.Context) []Check {
	const name = "git depth"
	checkout, err := git.Describe(ctx, ".")
	if err != nil {
		return []Check{found(name, Failure, "%v", err).mendBy("Make git status work here.")}
	}
	if checkout.Commit == "" {
		return []Check{found(name, Skipped, "this is not a git checkout with a commit, which only ci needs")}
	}
	ctx, cancel := context.WithTimeout(ctx, 15*time.Second)
	defer cancel()
	history, branch := git.History{Dir: checkout.Root}, cmp.Or(p.Config.DefaultBranch, checkout.DefaultBranch)
	if branch == "" {
		branch = history.RemoteDefault(ctx)
	}
	switch shallow := history.IsShallow(ctx); {
	case shallow && (branch == "" || history.RemoteTip(ctx, branch) == ""):
		return []Check{found(name, Warning, "the clone is shallow, and its remote does not give the default branch, so ci cannot find a base").
			mendBy("Run git fetch --unshallow, or check out with full history (fetch-depth: 0 on GitHub Actions).")}
	case branch == "":
		return []Check{found(name, Warning, "the default branch cannot be told").mendBy("Set defaultBranch in %s.", config.FileName)}
	case shallow:
		return []Check{found(name, OK, "the clone is shallow, and ci can fetch what it needs of %s", branch)}
	}
	return []Check{found(name, OK, "the history is whole, and the default branch is %s", branch)}
}
