package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/onionskin/onionskin/backend/api"
	"github.com/onionskin/onionskin/backend/catalog"
	"github.com/onionskin/onionskin/backend/ci"
	"github.com/onionskin/onionskin/backend/config"
	"github.com/onionskin/onionskin/backend/forge"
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
		{"build", "Run the build command, and host the Storybook"},
		{"baseline", "On the default branch, store the commit's build"},
		{"review", "On a pull request, compare with its base and post the comment and status"},
	} {
		cmd.AddCommand(newCIStep(a, ci.Step(step[0]), step[1]))
	}
	return cmd
}

func newCIStep(a *app, step ci.Step, short string) *cobra.Command {
	var flags captureFlags
	var files report.Files
	var part shardFlags
	var built string
	cmd := &cobra.Command{
		Use: string(step), Short: short, Args: takes(0),
		Example: fmt.Sprintf("  onionskin ci %[1]s --store s3://shots/ui\n  onionskin ci %[1]s --source storybook-static", step),
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			ctx, start := cmd.Context(), time.Now()
			meter := progress.New(os.Stderr, "capturing")
			defer meter.Close()
			job := &ci.Job{Config: a.config.CI, Folder: a.home, Source: built, Kind: source.Kind(flags.kind), Log: os.Stderr, Say: say}
			if job.Shard, err = part.parse(cmd.Flags()); err != nil {
				return err
			}
			if err := config.Locate(a.configPath, a.config.CI.Validate()); err != nil {
				return err
			}
			if job.Context, err = ci.Detect(os.Getenv); err != nil {
				return err
			}
			defer func() { job.Store.Close() }()
			_, job.Capture, job.Checkout, err = a.captureRequest(ctx, &flags, meter, func(ctx context.Context) (_ *catalog.Catalog, err error) {
				// A run that gets no secrets has no token either, and does without the server.
				if a.server != "" && (!job.Context.Restricted || os.Getenv(api.TokenVariable) != "") {
					job.Store.Catalog, err = a.openCatalog(ctx)
					job.Store.Location, job.Server = a.location(), a.client
					return job.Store.Catalog, err
				}
				job.Store, err = ci.OpenStore(ctx, a.location(), job.Context, say)
				return job.Store.Catalog, err
			})
			if err != nil {
				return err
			}
			// A service knows these better than its detached checkout does.
			job.Capture.Info.Branch, job.Capture.Info.DefaultBranch = flags.branch, a.config.DefaultBranch
			if err := job.Start(ctx); err != nil {
				return err
			}
			switch out, err := job.Run(ctx, step); {
			case err != nil:
				return err
			case out.Skipped != "":
				return a.conclude(map[string]string{"skipped": out.Skipped}, "Nothing was shot: "+report.Text(out.Skipped)+"\n", true, false)
			case out.Waiting != nil:
				return a.conclude(map[string][]int{"waiting": out.Waiting}, fmt.Sprintf("This shard is in. The build waits for shards %v\n", out.Waiting), true, false)
			case out.Build != nil:
				return a.concludeBaseline(cmd, out, job.Capture.Repo, flags.explain, start)
			case out.Review != nil:
				r := out.Review
				// Once a status gates the merge, changes need not fail the job.
				return cmp.Or(files.Write(ctx, job.Store.Catalog, r.Comparison),
					a.conclude(r, report.Reasons(r.HeadBuild, flags.explain)+reviewText(cmd, r), r.Complete(), r.Differs() && r.Status == nil))
			default:
				return a.conclude(map[string]string{"source": job.Output(), "storybook": out.Storybook}, "The source is in "+report.Text(job.Output())+"\n", true, false)
			}
		},
	}
	cmd.Flags().StringVar(&built, "source", "", "a built `folder` to use, in place of running the build command")
	part.add(cmd.Flags())
	flags.add(cmd.Flags(), &a.config.Capture)
	addReportFlags(cmd.Flags(), &files)
	return cmd
}

func say(format string, args ...any) {
	fmt.Fprintln(os.Stderr, printable(fmt.Sprintf(format, args...)))
}

func (a *app) concludeBaseline(cmd *cobra.Command, out ci.Outcome, repo *catalog.Repo, explain bool, start time.Time) error {
	var text strings.Builder
	if out.Known {
		fmt.Fprintf(&text, "This commit has its build already: %s\n", out.Build.ID)
	} else {
		text.WriteString(report.Reasons(out.Build, explain))
		report.Capture(&text, out.Build, time.Since(start))
	}
	if out.Review != nil {
		text.WriteString(reviewText(cmd, out.Review))
	}
	output := struct {
		report.CapturedBuild
		Review *ci.Review `json:"review,omitempty"`
	}{report.CaptureJSON(out.Build, repo.BlobKey), out.Review}
	return a.conclude(output, text.String(), out.Build.Counts.Failed == 0, false)
}

func reviewText(cmd *cobra.Command, r *ci.Review) string {
	text := report.Review(r.Comparison, r.BaseReason, r.Fallback, r.Flaky)
	if !r.Unshared {
		text += "To look: " + nextCommand(cmd, []string{"view", r.Base, r.Head}) + "\n"
	}
	if r.ViewerURL != "" {
		text += "Or open " + report.Text(r.ViewerURL) + "\n"
	}
	if r.CommentURL != "" {
		text += "Comment: " + report.Text(r.CommentURL) + "\n"
	}
	return text + statusText(r.Status)
}

func statusText(status *forge.Status) string {
	if status == nil {
		return ""
	}
	return report.Text(fmt.Sprintf("Status %q is %s: %s", status.Context, status.State, status.Description)) + "\n"
}
