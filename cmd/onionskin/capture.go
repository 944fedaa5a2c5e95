package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/onionskin/onionskin/backend/capture"
	"github.com/onionskin/onionskin/backend/catalog"
	"github.com/onionskin/onionskin/backend/config"
	"github.com/onionskin/onionskin/backend/git"
	"github.com/onionskin/onionskin/backend/manifest"
	"github.com/onionskin/onionskin/backend/progress"
	"github.com/onionskin/onionskin/backend/report"
	"github.com/onionskin/onionskin/backend/review"
	"github.com/onionskin/onionskin/backend/source"
)

func init() { commands = append(commands, newCapture) }

func newCapture(a *app) *cobra.Command {
	var flags captureFlags
	var part shardFlags
	var repeat int
	cmd := &cobra.Command{
		Use:   "capture SOURCE",
		Short: "Screenshot a Storybook or a site, and store the build",
		Example: `  onionskin capture storybook-static --label before
  onionskin capture dist --viewport 375x667 --viewport 1280x720 --store s3://shots/web
  onionskin capture storybook-static --repeat 5 --only 'checkout--*'
  onionskin capture storybook-static --shard 2/4 --run "$BUILD_ID" --store s3://shots/web`,
		Long: `Screenshot a source, and store the build. SOURCE is one of:

  a built Storybook, as a folder or a URL
  a site: a folder, a page's URL, a file with a URL on each line, or a sitemap
  a folder of PNGs`,
		Args: takes(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			start := time.Now()
			if a.server != "" && (cmd.Flags().Changed("repeat") || cmd.Flags().Changed("shard")) {
				return errors.New("--repeat and --shard need a browser here, and not --server: a server divides a build by itself")
			}
			if cmd.Flags().Changed("repeat") {
				return a.captureRepeatedly(cmd, args[0], &flags, repeat)
			}
			if spec, err := part.parse(cmd.Flags()); err != nil {
				return err
			} else if spec.Count > 0 {
				return a.captureShard(cmd.Context(), args[0], &flags, spec)
			}
			cat, build, err := a.capture(cmd.Context(), args[0], &flags)
			if err != nil {
				return err
			}
			return a.reportCapture(cat, build, &flags, nil, func() { report.Capture(os.Stdout, build, time.Since(start)) })
		},
	}
	flags.add(cmd.Flags(), &a.config.Capture)
	flags.addBase(cmd.Flags())
	part.add(cmd.Flags())
	cmd.Flags().IntVar(&repeat, "repeat", 0, "capture `N` times, inheriting nothing, and say which shots varied")
	return cmd
}

func (a *app) reportCapture(cat *catalog.Catalog, build *manifest.Build, flags *captureFlags, waiting []int, summarise func()) (err error) {
	if a.json {
		described := report.CaptureJSON(build, cat.Repo(build.Repo).BlobKey)
		described.Waiting = waiting
		err = printJSON(described)
	} else {
		fmt.Print(report.Reasons(build, flags.explain))
		summarise()
	}
	if err == nil && build.Counts.Failed > 0 {
		return errIncomplete
	}
	return err
}

// captureFlags are those of every command that captures.
type captureFlags struct {
	label, branch, kind, base   string
	explain                     bool
	viewports, headers, cookies []string
	set                         *pflag.FlagSet
}

func (f *captureFlags) add(flags *pflag.FlagSet, c *config.Capture) {
	f.set = flags
	flags.StringVar(&f.label, "label", "", "a name by which to refer to the build")
	flags.StringVar(&f.branch, "branch", "", "the branch to record (default: the one checked out)")
	flags.StringSliceVar(&f.viewports, "viewport", nil, "`WxH` to shoot at; repeatable (default 1280x720)")
	flags.StringArrayVar(&c.Only, "only", nil, "shoot only the subjects that match this `glob`; repeatable")
	flags.BoolVar(&c.Full, "full", false, "shoot everything, and inherit nothing")
	flags.BoolVar(&f.explain, "explain", false, "say why each shot was taken")
	flags.IntVar(&c.Workers, "workers", 0, "tabs to shoot in at once (default: 1.5 a core)")
	flags.BoolVar(&c.Offline, "offline", false, "let no request leave the source")
	flags.StringArrayVar(&c.Exclude, "exclude", nil, "skip the subjects that match this `glob`; repeatable")
	flags.StringArrayVar(&c.Mask, "mask", nil, "paint over what this CSS `selector` matches; repeatable")
	flags.StringVar(&c.WaitFor, "wait-for", "", "wait until this CSS `selector` matches something visible")
	flags.StringArrayVar(&f.headers, "header", nil, "send `\"Name: value\"` to the source's origin; repeatable")
	flags.StringArrayVar(&f.cookies, "cookie", nil, "send `name=value` to the source's origin; repeatable")
	flags.Float64Var(&c.Scale, "scale", c.Scale, "device pixels for each CSS pixel")
	flags.StringVar(&c.ColorScheme, "color-scheme", c.ColorScheme, "light or dark")
	flags.BoolVar(&c.Tests, "tests", false, "also run Storybook's .test() entries")
	flags.BoolVar(&c.Causes, "causes", true, "record each shot's elements, to say why it changed")
	flags.BoolVar(&c.Motion, "motion", false, "also record what moves as a GIF")
	flags.BoolVar(&c.Site.AllLocales, "all-locales", false, "also shoot the translations of pages")
	flags.StringVar(&f.kind, "kind", "", "storybook, site or images (default: detect it)")
	flags.StringVar(&c.Browser, "browser", "", "the browser's path or CDP URL (default: find one)")
	flags.Float64Var(&c.Timeout, "timeout", c.Timeout, "`seconds` that one shot may take")
}

func (f *captureFlags) addBase(flags *pflag.FlagSet) {
	flags.StringVar(&f.base, "base", "", "inherit unaffected shots from this `ref` (default: recent builds)")
}

func (f *captureFlags) settings(c config.Capture) (config.Capture, error) {
	if len(f.viewports) > 0 {
		c.Viewports = nil
	}
	for _, text := range f.viewports {
		viewport, err := config.ParseViewport(text)
		if err != nil {
			return c, err
		}
		c.Viewports = append(c.Viewports, viewport)
	}
	// A header's name has no case, so a flag replaces the file's in any spelling.
	c.Site.Headers = maps.Clone(c.Site.Headers)
	for _, header := range f.headers {
		name, _, _ := strings.Cut(header, ":")
		maps.DeleteFunc(c.Site.Headers, func(set, _ string) bool { return strings.EqualFold(set, strings.TrimSpace(name)) })
	}
	var headerErr, cookieErr error
	c.Site.Headers, headerErr = withPairs(c.Site.Headers, f.headers, ":", `--header needs "Name: value"`)
	c.Site.Cookies, cookieErr = withPairs(c.Site.Cookies, f.cookies, "=", "--cookie needs name=value")
	return c, cmp.Or(headerErr, cookieErr)
}

func withPairs(values map[string]string, pairs []string, separator, advice string) (map[string]string, error) {
	all := map[string]string{}
	maps.Copy(all, values)
	for _, pair := range pairs {
		name, value, found := strings.Cut(pair, separator)
		if !found {
			return nil, errors.New(advice)
		}
		all[strings.TrimSpace(name)] = strings.TrimSpace(value)
	}
	return all, nil
}

// captureRequest is complete but for its source.
func (a *app) captureRequest(ctx context.Context, flags *captureFlags, meter *progress.Meter, open func(context.Context) (*catalog.Catalog, error)) (cat *catalog.Catalog, request capture.Request, checkout git.Context, err error) {
	request = capture.Request{Rules: a.config.Rules, Progress: meter.Set}
	if i := slices.IndexFunc(localFlags, flags.set.Changed); i >= 0 && a.server != "" {
		say("Warning: --%s has no effect on a server, which has its own browsers", localFlags[i])
	}
	if request.Settings, err = flags.settings(a.config.Capture); err == nil {
		err = config.Locate(a.configPath, errors.Join(request.Settings.Validate(), a.config.ValidateRules()))
	}
	if err == nil {
		checkout, err = git.Describe(ctx, ".")
	}
	if err == nil {
		cat, err = open(ctx)
	}
	if err != nil {
		return nil, request, checkout, err
	}
	request.Repo = cat.Repo(cmp.Or(a.config.Repo, checkout.Repo))
	request.Info = manifest.BuildInfo{
		Project: a.config.Project, Label: flags.label, Tool: tool(),
		Commit: checkout.Commit, Parents: checkout.Parents, Subject: checkout.Subject, Author: checkout.Author,
		CommitURL: checkout.CommitURL, Dirty: checkout.Dirty,
		Branch: cmp.Or(flags.branch, checkout.Branch), DefaultBranch: cmp.Or(a.config.DefaultBranch, checkout.DefaultBranch),
	}
	return cat, request, checkout, nil
}

func (a *app) capture(ctx context.Context, location string, flags *captureFlags) (*catalog.Catalog, *manifest.Build, error) {
	if a.server != "" {
		return a.captureBy(ctx, location, flags, a.runOnServer)
	}
	return a.captureBy(ctx, location, flags, capture.Run)
}

// captureBy leaves the shooting and storing to run, which gives no build if it stored none.
func (a *app) captureBy(ctx context.Context, location string, flags *captureFlags, run func(context.Context, capture.Request) (*manifest.Build, error)) (*catalog.Catalog, *manifest.Build, error) {
	meter := progress.New(os.Stderr, "capturing")
	defer meter.Close()
	cat, request, _, err := a.captureRequest(ctx, flags, meter, a.openCatalog)
	if err != nil {
		return nil, nil, err
	}
	if request.Source, err = source.Open(ctx, location, capture.SourceOptions(request.Settings, source.Kind(flags.kind))); err != nil {
		return nil, nil, err
	}
	defer request.Source.Close()
	if flags.base != "" {
		scope := review.Scope{Catalog: cat, Repo: request.Repo.Name(), Project: a.config.Project, Checkout: ".", Warn: warn}
		base, err := scope.Find(ctx, flags.base)
		if err != nil {
			return nil, nil, fmt.Errorf("--base: %w", err)
		}
		request.Bases = []*manifest.Build{base.Build}
	}
	build, err := run(ctx, request)
	if err != nil {
		return nil, nil, err
	}
	if build != nil && a.server == "" {
		refresh(ctx, request.Repo)
	}
	return cat, build, nil
}

// refresh is best effort: only a published viewer needs the stored index.
func refresh(ctx context.Context, repo *catalog.Repo) {
	if err := repo.Refresh(ctx); err != nil {
		warn("all is stored, but the index was not refreshed: %v", err)
	}
}
