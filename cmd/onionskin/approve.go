package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/onionskin/onionskin/backend/forge"
	"github.com/onionskin/onionskin/backend/gate"
	"github.com/onionskin/onionskin/backend/git"
	"github.com/onionskin/onionskin/backend/manifest"
	"github.com/onionskin/onionskin/backend/report"
	"github.com/onionskin/onionskin/backend/review"
)

func init() { commands = append(commands, newApprove) }

func newApprove(a *app) *cobra.Command {
	var branch, base, head string
	var accept, reject, undo []string
	cmd := &cobra.Command{
		Use:   "approve [PATTERN...]",
		Short: "Accept the last check's changes, or those that match",
		Long: `Accept the changes that the last check found into the baseline. A pattern is a glob for a shot's
key, id, file or title. A shot that failed is never recorded.

With --base and --head, it stores verdicts on a comparison instead. A published viewer, which cannot
write, spells that command for you.`,
		Example: `  onionskin approve
  onionskin approve 'button--*' '/docs/**'`,
		RunE: func(cmd *cobra.Command, patterns []string) error {
			if base+head == "" && len(accept)+len(reject)+len(undo) == 0 {
				return a.approveCheck(cmd, branch, patterns)
			}
			if base == "" || head == "" || len(patterns) > 0 || len(accept)+len(reject)+len(undo) == 0 {
				return errors.New("verdicts on a comparison need --base, --head, one of --accept, --reject and --undo, and no pattern")
			}
			return a.storeVerdicts(cmd.Context(), base, head, map[manifest.Verdict][]string{
				manifest.Accepted: accept, manifest.Rejected: reject, manifest.Undone: undo,
			})
		},
	}
	flags := cmd.Flags()
	a.addBaselineFlag(flags)
	flags.StringVar(&branch, "branch", "", "the branch that check was given (default: the one checked out)")
	flags.StringVar(&base, "base", "", "the `ref` that the comparison starts from")
	flags.StringVar(&head, "head", "", "the `ref` that is under review")
	flags.StringSliceVar(&accept, "accept", nil, "`tokens` of changes to accept")
	flags.StringSliceVar(&reject, "reject", nil, "`tokens` of changes to reject")
	flags.StringSliceVar(&undo, "undo", nil, "`tokens` of changes whose verdict to take back")
	return cmd
}

func (a *app) approveCheck(cmd *cobra.Command, branch string, patterns []string) error {
	ctx := cmd.Context()
	checkout, err := git.Describe(ctx, ".")
	if err != nil {
		return err
	}
	cat, err := a.openCatalog(ctx)
	if err != nil {
		return err
	}
	loop, err := a.loop(cmd, cat, cmp.Or(a.config.Repo, checkout.Repo), cmp.Or(branch, checkout.Branch))
	if err != nil {
		return err
	}
	approval, err := loop.Approve(ctx, patterns, git.User(ctx, "."))
	if err != nil {
		return err
	}
	refresh(ctx, loop.Repo)
	return a.conclude(approval, report.Approval(approval), len(approval.Failed)+len(approval.Outdated) == 0, false)
}

func (a *app) storeVerdicts(ctx context.Context, baseRef, headRef string, tokens map[manifest.Verdict][]string) error {
	scope, err := a.openScope(ctx)
	if err != nil {
		return err
	}
	base, head, err := scope.FindBoth(ctx, baseRef, headRef)
	if err != nil {
		return err
	}
	approvals, err := review.DecideByToken(ctx, scope.Catalog, base.Build, head.Build, tokens, git.User(ctx, "."))
	if err != nil {
		return err
	}
	repo := scope.Catalog.Repo(head.Repo)
	refresh(ctx, repo)
	text := ""
	for _, approval := range approvals {
		text += fmt.Sprintf("%d %s\n", len(approval.Changes), approval.Verdict)
	}
	status, err := gate.Follow(ctx, repo, head.Build, forge.AccessFrom(os.Getenv))
	if err != nil {
		warn("the pull request's status will follow on its next run: %v", err)
	}
	return a.conclude(map[string]any{"approvals": approvals, "status": status}, text+statusText(status), true, false)
}
