package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/onionskin/onionskin/backend/ci"
	"github.com/onionskin/onionskin/backend/progress"
	"github.com/onionskin/onionskin/backend/report"
	"github.com/onionskin/onionskin/backend/source"
)

func init() { commands = append(commands, newCI) }

func newCI(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use: "ci", Short: "Record the default branch, and review other branches against it", Example: "  onionskin ci run",
		Args: cobra.NoArgs, RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	for _, step := range [][2]string{
		{"run", "Build, then record the baseline or review, whichever applies"},
		{"build", "Run the build command"},
		{"baseline", "On the default branch, store the commit's build"},
		{"review", "On a pull request, compare with its base"},
	} {
		cmd.AddCommand(newCIStep(a, step[0], step[1]))
	}
	return cmd
}

func newCIStep(a *app, step, short string) *cobra.Command {
	var flags captureFlags
	var files artifacts
	var built string
	cmd := &cobra.Command{
		Use: step, Short: short, Args: takes(0),
		Example: fmt.Sprintf("  onionskin ci %[1]s --store s3://shots/ui\n  onionskin ci %[1]s --source storybook-static", step),
		RunE: func(cmd *cobra.Command, _ []string) error {
			ctx, start := cmd.Context(), time.Now()
			meter := progress.New(os.Stderr, "capturing")
			defer meter.Close()
			job, err := a.newJob(ctx, &flags, built, meter)
			if err != nil {
				return err
			}
			does := func(name string) bool { return slices.Contains([]string{name, "run"}, step) }
			if does("build") {
				if err := job.Build(ctx); err != nil {
					return err
				}
			}
			switch {
			case does("baseline") && job.IsBaseline():
				return a.ciBaseline(ctx, job, flags.explain, start)
			case does("review") && job.IsReview():
				return a.ciReview(ctx, job, flags.explain, &files)
			case step == "build":
				return a.conclude(map[string]string{"source": job.Output()}, "The source is in "+report.Text(job.Output())+"\n", true, false)
			}
			reason := map[string]string{
				"baseline": "this is not a commit of the default branch", "review": "this is not a pull request",
				"run": "this is neither a commit of the default branch nor a pull request",
			}[step]
			return a.conclude(map[string]string{"skipped": reason}, "Nothing was shot: "+reason+"\n", true, false)
		},
	}
	cmd.Flags().StringVar(&built, "source", "", "a built `folder` to use, in place of running the build command")
	flags.add(cmd.Flags(), &a.config.Capture)
	files.add(cmd.Flags())
	return cmd
}

func (a *app) newJob(ctx context.Context, flags *captureFlags, built string, meter *progress.Meter) (*ci.Job, error) {
	service, err := ci.Detect(os.Getenv)
	if err != nil {
		return nil, err
	}
	cat, request, checkout, err := a.captureRequest(ctx, flags, meter)
	if err != nil {
		return nil, err
	}
	// A service knows these better than its detached checkout does.
	request.Info.Branch, request.Info.DefaultBranch = flags.branch, a.config.DefaultBranch
	job := &ci.Job{
		Context: service, Checkout: checkout, Config: a.config.CI, Catalog: cat, Capture: request,
		Folder: a.home, Source: built, Kind: source.Kind(flags.kind), Log: os.Stderr,
		Say: func(format string, args ...any) { fmt.Fprintln(os.Stderr, printable(fmt.Sprintf(format, args...))) },
	}
	return job, job.Start(ctx)
}

func (a *app) ciBaseline(ctx context.Context, job *ci.Job, explain bool, start time.Time) error {
	build, r, err := job.Baseline(ctx)
	if err != nil {
		return err
	}
	var text strings.Builder
	text.WriteString(report.Reasons(build, explain))
	report.Capture(&text, build, time.Since(start))
	if r != nil {
		text.WriteString(reviewText(r))
	}
	output := struct {
		report.CapturedBuild
		Review *ci.Review `json:"review,omitempty"`
	}{report.CaptureJSON(build, job.Capture.Repo.BlobKey), r}
	return a.conclude(output, text.String(), build.Counts.Failed == 0, false)
}

func (a *app) ciReview(ctx context.Context, job *ci.Job, explain bool, files *artifacts) error {
	r, err := job.Review(ctx)
	if err != nil {
		return err
	}
	return cmp.Or(files.write(ctx, job.Catalog, r.Comparison),
		a.conclude(r, report.Reasons(r.HeadBuild, explain)+reviewText(r), r.Complete(), r.Differs()))
}

func reviewText(r *ci.Review) string {
	return report.Review(r.Comparison, r.BaseReason, r.Fallback, r.Flaky)
}
