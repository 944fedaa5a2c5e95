package catalog

import (
	"context"
	"fmt"
	"slices"

	"github.com/onionskin/onionskin/backend/manifest"
)

// Listing is a repo's builds, newest first. Its JSON is what builds --json prints.
type Listing struct {
	Repo       string                `json:"repo"`
	Builds     []manifest.BuildInfo  `json:"builds"`
	Unreadable []manifest.Unreadable `json:"unreadable,omitempty"`
}

// List returns the builds of one project, or of all if that is empty. Finding none is an error
// that matches manifest.ErrNoBuild.
func (r *Repo) List(ctx context.Context, project string) (Listing, error) {
	index, err := r.Index(ctx)
	if err != nil {
		return Listing{}, err
	}
	if isAbsent(index) {
		return Listing{}, r.catalog.noRepo(ctx, r.name)
	}
	builds := slices.DeleteFunc(index.Builds, func(b manifest.BuildInfo) bool { return project != "" && b.Project != project })
	if len(builds)+len(index.Unreadable) == 0 {
		return Listing{}, fmt.Errorf("%w of %q is in the project %q: leave out --project to list all", manifest.ErrNoBuild, r.name, project)
	}
	return Listing{r.name, builds, index.Unreadable}, nil
}

func isAbsent(index *manifest.RepoIndex) bool {
	return len(index.Builds)+len(index.Unreadable) == 0
}

// noRepo is the error for a repo without builds. The repos that it offers are only a hint, so
// failing to list them does not replace it.
func (c *Catalog) noRepo(ctx context.Context, name string) error {
	advice := "capture one, or check --store"
	if root, err := c.Index(ctx, 0); err == nil && len(root.Repos) > 0 {
		var names []string
		for _, repo := range root.Repos {
			names = append(names, repo.Name)
		}
		advice = "its repos are " + manifest.Examples(names) + "; choose one with --repo"
	}
	return fmt.Errorf("%w of %q in %s: %s", manifest.ErrNoBuild, name, c.store, advice)
}
