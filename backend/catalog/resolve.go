package catalog

import (
	"context"
	"errors"
	"fmt"
	"io/fs"

	"github.com/onionskin/onionskin/backend/manifest"
)

// Resolve reads the build that "ref" or "repo@ref" names. It does not rely on the stored indexes
// being there or current. Finding none is an error that matches manifest.ErrNoBuild.
func (c *Catalog) Resolve(ctx context.Context, defaultRepo, project, ref string) (*manifest.Build, error) {
	readings := manifest.SplitRef(defaultRepo, ref)
	if len(readings) == 0 {
		return nil, fmt.Errorf("%w for %q without a repo: pass --repo, or write repo@ref", manifest.ErrNoBuild, ref)
	}
	var miss error
	for _, reading := range readings {
		repo := c.Repo(reading.Repo)
		// An id needs no listing, and a damaged build should say so rather than go missing.
		if b, err := repo.Build(ctx, reading.Name); !errors.Is(err, fs.ErrNotExist) {
			return b, err
		}
		index, err := repo.Index(ctx)
		if err != nil {
			return nil, err
		}
		if len(index.Builds)+len(index.Unreadable) == 0 {
			continue
		}
		info, err := manifest.Resolve(index.Builds, project, reading.Name)
		if err == nil {
			return repo.Build(ctx, info.ID)
		}
		miss = fmt.Errorf("%s: %w", reading.Repo, err)
		if len(index.Unreadable) > 0 {
			miss = fmt.Errorf("%w (%s could not be read: %s)", miss, index.Unreadable[0].Key, index.Unreadable[0].Error)
		}
		if !errors.Is(err, manifest.ErrNoBuild) {
			break
		}
	}
	if miss == nil {
		miss = fmt.Errorf("%w of %q in %s: capture one, or check --store and --repo", manifest.ErrNoBuild, readings[len(readings)-1].Repo, c.store)
	}
	return nil, miss
}
