package catalog

import (
	"context"
	"errors"
	"fmt"
	"io/fs"

	"github.com/onionskin/onionskin/backend/manifest"
)

// Resolved is the build that a ref names.
type Resolved struct {
	*manifest.Build
	By manifest.RefKind
	// Doubt names another build that may have been meant, or is empty.
	Doubt string
}

// Resolve reads the build that "ref" or "repo@ref" names. It does not rely on the stored indexes
// being there or current. Finding none is an error that matches manifest.ErrNoBuild.
func (c *Catalog) Resolve(ctx context.Context, defaultRepo, project, ref string) (Resolved, error) {
	readings := manifest.SplitRef(defaultRepo, ref)
	if len(readings) == 0 {
		return Resolved{}, fmt.Errorf("%w for %q without a repo: pass --repo, or write repo@ref", manifest.ErrNoBuild, ref)
	}
	var miss error
	var absent string
	for _, reading := range readings {
		repo := c.Repo(reading.Repo)
		// An id needs no listing, and a damaged build should say so rather than go missing.
		if b, err := repo.Build(ctx, reading.Name); !errors.Is(err, fs.ErrNotExist) {
			return Resolved{Build: b, By: manifest.ByID}, err
		}
		index, err := repo.Index(ctx)
		if err != nil {
			return Resolved{}, err
		}
		if isAbsent(index) {
			absent = reading.Repo
			continue
		}
		match, err := manifest.Resolve(index.Builds, project, reading.Name)
		if err == nil {
			b, err := repo.Build(ctx, match.ID)
			return Resolved{b, match.By, match.Doubt(index.Builds)}, err
		}
		miss, absent = fmt.Errorf("%s: %w", reading.Repo, err), ""
		if len(index.Unreadable) > 0 {
			miss = fmt.Errorf("%w (%s could not be read: %s)", miss, index.Unreadable[0].Key, index.Unreadable[0].Error)
		}
		if !errors.Is(err, manifest.ErrNoBuild) {
			break
		}
	}
	if absent != "" {
		miss = errors.Join(miss, c.noRepo(ctx, absent))
	}
	return Resolved{}, miss
}
