package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/onionskin/onionskin/backend/capture"
	"github.com/onionskin/onionskin/backend/git"
	"github.com/onionskin/onionskin/backend/history"
	"github.com/onionskin/onionskin/backend/manifest"
	"github.com/onionskin/onionskin/backend/report"
	"github.com/onionskin/onionskin/backend/review"
)

func init() { commands = append(commands, newHistory) }

func newHistory(a *app) *cobra.Command {
	var q history.Query
	cmd := &cobra.Command{
		Use:   "history [ID]",
		Short: "List a shot's changes and judge its stability, or list the flakiest shots",
		Long: `List each commit of a branch at which a shot's pixels changed, and say whether fresh captures of
the newest commit agree. ID is a shot's id, or a key for one variant. Without it, list the shots
that have varied most often.`,
		Example: `  onionskin history button--primary
  onionskin history /pricing.html@375x667 --branch main --limit 500
  onionskin history`,
		Args: takes(0, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			ctx := cmd.Context()
			if q.Limit < 1 {
				return fmt.Errorf("--limit is %d: it must be at least 1", q.Limit)
			}
			scope, err := a.openScope(ctx)
			if err != nil {
				return err
			}
			if len(args) == 0 {
				return a.listFlakiest(ctx, scope, q.Branch, storeFlags(cmd, "repo"))
			}
			// Outside a checkout there is no branch to prefer.
			checkout, _ := git.Describe(ctx, ".")
			q.Project, q.Preferred = scope.Project, checkout.Branch
			h, err := scope.History(ctx, args[0], q)
			if err != nil {
				return err
			}
			for _, object := range h.Unreadable {
				warn("%s could not be read: %s", object.Key, object.Error)
			}
			where := storeFlags(cmd)
			if cmd.Flags().Changed("repo") || h.Repo != scope.Repo {
				where = append(where, "--repo="+h.Repo)
			}
			return a.conclude(h, report.History(h, where, time.Now()), len(h.Unreadable) == 0, false)
		},
	}
	cmd.Flags().StringVar(&q.Branch, "branch", "", "the branch to follow (default: the one checked out if it has builds, else the default branch)")
	cmd.Flags().StringVar(&q.Through, "through", "", "end at this `ref`, and judge the stability of its build")
	cmd.Flags().IntVar(&q.Limit, "limit", history.DefaultLimit, "read at most `N` builds")
	return cmd
}

// storeFlags repeats the flags that located the store, and any more, for a command that is offered next.
func storeFlags(cmd *cobra.Command, more ...string) (words []string) {
	names := append([]string{"store", "server", "config", "s3-endpoint", "s3-region", "s3-path-style", "s3-profile", "s3-instance-role"}, more...)
	cmd.Flags().Visit(func(flag *pflag.Flag) {
		if slices.Contains(names, flag.Name) {
			words = append(words, "--"+flag.Name+"="+flag.Value.String())
		}
	})
	return words
}

func (a *app) listFlakiest(ctx context.Context, scope review.Scope, branch string, where []string) error {
	shots, err := scope.Flakiest(ctx, branch)
	if err != nil {
		return err
	}
	return a.conclude(map[string]any{"repo": scope.Repo, "shots": shots}, report.Flakiest(shots, where, time.Now()), true, false)
}

func (a *app) captureRepeatedly(cmd *cobra.Command, location string, flags *captureFlags, times int) error {
	ctx, start := cmd.Context(), time.Now()
	if times < 2 || times > history.MaxObservations {
		return fmt.Errorf("--repeat is %d: it must be from 2 to %d", times, history.MaxObservations)
	}
	if slices.ContainsFunc([]string{"base", "shard", "run"}, cmd.Flags().Changed) {
		return errors.New("--repeat shoots everything afresh on this machine: leave out --base, --shard and --run")
	}
	var builds []*manifest.Build
	cat, last, err := a.captureBy(ctx, location, flags, func(ctx context.Context, request capture.Request) (_ *manifest.Build, err error) {
		if builds, err = capture.Repeat(ctx, request, times); err == nil {
			return builds[times-1], nil
		} else if len(builds) > 0 {
			refresh(ctx, request.Repo)
			err = fmt.Errorf("capture %d of %d (those before it are stored): %w", len(builds)+1, times, err)
		}
		return nil, err
	})
	if err != nil {
		return err
	}
	repetition, err := review.Repeated(ctx, cat, builds, warn)
	if err != nil {
		return err
	}
	if !a.json {
		report.Capture(os.Stdout, last, time.Since(start))
	}
	described := struct {
		report.CapturedBuild
		Repeat *review.Repetition `json:"repeat"`
	}{report.CaptureJSON(last, cat.Repo(last.Repo).BlobKey), repetition}
	whole := !slices.ContainsFunc(builds, func(b *manifest.Build) bool { return b.Counts.Failed > 0 })
	return a.conclude(described, report.Repetition(repetition, storeFlags(cmd, "repo")), whole, false)
}
