package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	desktopbrowser "github.com/pkg/browser"
	"github.com/spf13/cobra"

	"github.com/onionskin/onionskin/backend/catalog"
	"github.com/onionskin/onionskin/backend/manifest"
	"github.com/onionskin/onionskin/backend/report"
	"github.com/onionskin/onionskin/backend/review"
	"github.com/onionskin/onionskin/viewer"
)

func init() { commands = append(commands, newView) }

func newView(a *app) *cobra.Command {
	var addr, shot string
	var noOpen, exact bool
	cmd := &cobra.Command{
		Use:   "view [BASE HEAD]",
		Short: "Serve the viewer on loopback and print its URL",
		Long: `Serves the viewer on loopback until Ctrl-C. It reads the store with your credentials and needs
no index, so it works with a private bucket. With two refs, it opens on their differences.`,
		Example: `  onionskin view
  onionskin view main my-branch
  onionskin view --store s3://shots/ui --addr 127.0.0.1:8080 --no-open`,
		Args: takes(0, 2),
		RunE: func(cmd *cobra.Command, refs []string) error {
			ctx := cmd.Context()
			c, err := a.openExisting(ctx)
			if err != nil {
				return err
			}
			link, err := a.viewerLink(ctx, c, refs, shot)
			if err != nil {
				return err
			}
			link.Exact = exact
			listener, err := viewer.Listen(addr)
			if err != nil {
				return err
			}
			defer listener.Close()

			url := link.At("http://" + listener.Addr().String() + "/")
			if !a.json {
				fmt.Println(url)
			} else if err := printJSON(map[string]string{"url": url}); err != nil {
				return err
			}
			fmt.Fprintf(os.Stderr, "Serving %s. Press Ctrl-C to stop.\n", c.Store())
			if !noOpen {
				go openInBrowser(url)
			}
			return viewer.Serve(ctx, listener, c)
		},
	}
	cmd.Flags().StringVar(&addr, "addr", "127.0.0.1:0", "the loopback address to listen on; port 0 is any free one")
	cmd.Flags().BoolVar(&noOpen, "no-open", false, "do not open a browser")
	cmd.Flags().StringVar(&shot, "shot", "", "open the shot that has this `id` or key")
	cmd.Flags().BoolVar(&exact, "exact", false, "preview exact rules, which mark every pixel that differs")
	return cmd
}

// viewerLink checks the refs, but links to them as typed: a reload then shows a label's newest build.
func (a *app) viewerLink(ctx context.Context, c *catalog.Catalog, refs []string, shot string) (report.Link, error) {
	if len(refs) == 0 && shot != "" {
		return report.Link{}, errors.New("--shot opens a shot of a comparison: give BASE and HEAD too")
	}
	if len(refs) == 0 {
		return report.Link{Repo: a.config.Repo, Project: a.config.Project}, nil
	}
	scope, err := a.scopeIn(ctx, c)
	if err != nil {
		return report.Link{}, err
	}
	base, head, err := scope.FindBoth(ctx, refs[0], refs[1])
	if err != nil {
		return report.Link{}, err
	}
	link := report.Link{Repo: head.Repo, Project: scope.Project, Base: linkedRef(base), Head: linkedRef(head)}
	// When both refs name other repos, this one may not be in the store at all.
	if base.Repo == scope.Repo {
		link.Repo = scope.Repo
	}
	if shot != "" {
		all := slices.Concat(head.Shots, base.Shots)
		i := slices.IndexFunc(all, func(s manifest.Shot) bool { return s.Key == shot || s.ID == shot })
		if i < 0 {
			return report.Link{}, fmt.Errorf("--shot: neither build has the id or key %q", shot)
		}
		link.ID, link.Key = all[i].ID, all[i].Key
	}
	return link, nil
}

// linkedRef replaces a name that only git knows, since the viewer cannot ask it.
func linkedRef(found review.Found) string {
	if found.FromGit {
		return found.Commit
	}
	return found.Ref
}

func openInBrowser(url string) {
	desktopbrowser.Stdout, desktopbrowser.Stderr = io.Discard, io.Discard
	if err := desktopbrowser.OpenURL(url); err != nil {
		warn("no browser could be opened, so open the URL yourself: %v", err)
	}
}
