package review

import (
	"context"
	"errors"
	"fmt"

	"github.com/onionskin/onionskin/backend/catalog"
	"github.com/onionskin/onionskin/backend/git"
	"github.com/onionskin/onionskin/backend/manifest"
)

// Scope is where refs are looked up.
type Scope struct {
	Catalog *catalog.Catalog
	// Repo and Project are those of a ref that names no other.
	Repo, Project string
	// Checkout is a folder in which git is asked about a name that no build has.
	Checkout string
	// Warn hears of each build that may not be the one that was meant.
	Warn func(format string, args ...any)
}

// Found is a ref as it was typed, and its build.
type Found struct {
	catalog.Resolved
	Ref string
	// FromGit means that only git knew the ref, and the build is that of its commit.
	FromGit bool
}

// Find reads the build that a ref names.
func (s Scope) Find(ctx context.Context, ref string) (Found, error) {
	found, err := s.find(ctx, ref)
	if err == nil {
		s.warnOf(found)
	}
	return found, err
}

// FindBoth reads the two builds of a comparison.
func (s Scope) FindBoth(ctx context.Context, baseRef, headRef string) (base, head Found, err error) {
	base, head, err = both(
		func() (Found, error) { return s.find(ctx, baseRef) },
		func() (Found, error) { return s.find(ctx, headRef) })
	if err != nil {
		return base, head, err
	}
	s.warnOf(base)
	if head.Doubt != base.Doubt {
		s.warnOf(head)
	}
	if base.Repo == head.Repo && base.ID == head.ID {
		s.Warn("%q and %q are the same build, so nothing can differ: capture the change, or see onionskin builds", baseRef, headRef)
	}
	return base, head, nil
}

func (s Scope) warnOf(found Found) {
	if found.Doubt != "" {
		s.Warn("%s", found.Doubt)
	}
}

func (s Scope) find(ctx context.Context, ref string) (Found, error) {
	resolved, miss := s.Catalog.Resolve(ctx, s.Repo, s.Project, ref)
	// Git is not asked about a branch that has only dirty builds. It would answer with the commit
	// beneath the edits, whose build shows none of them.
	if !errors.Is(miss, manifest.ErrUnknownRef) {
		return Found{Resolved: resolved, Ref: ref}, miss
	}
	for _, reading := range manifest.SplitRef(s.Repo, ref) {
		if reading.Repo != s.Repo {
			continue
		}
		commit, err := git.Commit(ctx, s.Checkout, reading.Name)
		if err != nil {
			return Found{}, errors.Join(miss, err)
		}
		if commit == "" {
			continue
		}
		if resolved, err = s.Catalog.Resolve(ctx, s.Repo, s.Project, commit); err != nil {
			return Found{}, fmt.Errorf("%q is commit %.7s in git: %w", ref, commit, err)
		}
		return Found{resolved, ref, true}, nil
	}
	return Found{}, miss
}
