package main

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"os"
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
	"github.com/onionskin/onionskin/backend/source"
)

func init() { commands = append(commands, newCapture) }

func newCapture(a *app) *cobra.Command {
	var flags captureFlags
	cmd := &cobra.Command{
		Use:   "capture SOURCE",
		Short: "Screenshot a Storybook or a site, and store the build",
		Example: `  onionskin capture storybook-static --label before
  onionskin capture dist --viewport 375x667 --viewport 1280x720 --store s3://shots/web`,
		Long: `Screenshot a source, and store the build. SOURCE is one of:

  a built Storybook, as a folder or a URL
  a site: a folder, a page's URL, a file with a URL on each line, or a sitemap
  a folder of PNGs`,
		Args: takes(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			start := time.Now()
			cat, build, err := a.capture(cmd.Context(), args[0], &flags)
			if err != nil {
				return err
			}
			if a.json {
				err = printJSON(report.CaptureJSON(build, cat.Repo(build.Repo).BlobKey))
			} else {
				report.Capture(os.Stdout, build, time.Since(start))
			}
			if err == nil && build.Counts.Failed > 0 {
				return errIncomplete
			}
			return err
		},
	}
	flags.add(cmd.Flags(), &a.config.Capture)
	return cmd
}

// captureFlags are those of every command that captures.
type captureFlags struct {
	label, branch, kind         string
	viewports, headers, cookies []string
}

func (f *captureFlags) add(flags *pflag.FlagSet, c *config.Capture) {
	flags.StringVar(&f.label, "label", "", "a name by which to refer to the build")
	flags.StringVar(&f.branch, "branch", "", "the branch to record (default: the one checked out)")
	flags.StringSliceVar(&f.viewports, "viewport", nil, "`WxH` to shoot at; repeatable (default 1280x720)")
	flags.StringArrayVar(&c.Only, "only", nil, "shoot only the subjects that match this `glob`; repeatable")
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
	flags.BoolVar(&c.Motion, "motion", false, "also record what moves as a GIF")
	flags.BoolVar(&c.Site.AllLocales, "all-locales", false, "also shoot the translations of pages")
	flags.StringVar(&f.kind, "kind", "", "storybook, site or images (default: detect it)")
	flags.StringVar(&c.Browser, "browser", "", "the browser's path or CDP URL (default: find one)")
	flags.Float64Var(&c.Timeout, "timeout", c.Timeout, "`seconds` that one shot may take")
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

func (a *app) capture(ctx context.Context, location string, flags *captureFlags) (*catalog.Catalog, *manifest.Build, error) {
	settings, err := flags.settings(a.config.Capture)
	if err != nil {
		return nil, nil, err
	}
	if err := settings.Validate(); err != nil {
		return nil, nil, err
	}
	src, err := source.Open(ctx, location, source.Options{
		Kind: source.Kind(flags.kind), Headers: settings.Site.Headers, Cookies: settings.Site.Cookies, Locale: settings.Locale,
		BasePath: settings.Site.BasePath,
	})
	if err != nil {
		return nil, nil, err
	}
	defer src.Close()
	checkout, err := git.Describe(ctx, ".")
	if err != nil {
		return nil, nil, err
	}
	store, err := a.openCatalog(ctx)
	if err != nil {
		return nil, nil, err
	}
	repo := store.Repo(cmp.Or(a.config.Repo, checkout.Repo))

	meter := progress.New(os.Stderr, "capturing")
	build, err := capture.Run(ctx, capture.Request{
		Source: src, Settings: settings, Rules: a.config.Rules, Repo: repo, Progress: meter.Set,
		Info: manifest.BuildInfo{
			Project: a.config.Project, Label: flags.label, Tool: tool(),
			Commit: checkout.Commit, Parents: checkout.Parents, Subject: checkout.Subject, Author: checkout.Author,
			CommitURL: checkout.CommitURL, Dirty: checkout.Dirty,
			Branch: cmp.Or(flags.branch, checkout.Branch), DefaultBranch: cmp.Or(a.config.DefaultBranch, checkout.DefaultBranch),
		},
	})
	meter.Close()
	if err != nil {
		return nil, nil, err
	}
	refresh(ctx, repo)
	return store, build, nil
}

// refresh is best effort: only a published viewer needs the stored index.
func refresh(ctx context.Context, repo *catalog.Repo) {
	if err := repo.Refresh(ctx); err != nil {
		warn("all is stored, but the index was not refreshed: %v", err)
	}
}
