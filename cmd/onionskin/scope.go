package main

import (
	"context"

	"github.com/onionskin/onionskin/backend/catalog"
	"github.com/onionskin/onionskin/backend/review"
)

// openExisting opens the store for a command that only reads builds.
func (a *app) openExisting(ctx context.Context) (*catalog.Catalog, error) {
	cat, err := a.openCatalog(ctx)
	if err != nil {
		return nil, err
	}
	return cat, cat.Require(ctx)
}

// openScope opens an existing store, to look refs up in it.
func (a *app) openScope(ctx context.Context) (review.Scope, error) {
	cat, err := a.openExisting(ctx)
	if err != nil {
		return review.Scope{}, err
	}
	return a.scopeIn(ctx, cat)
}

func (a *app) scopeIn(ctx context.Context, cat *catalog.Catalog) (review.Scope, error) {
	repo, err := a.repoName(ctx)
	return review.Scope{Catalog: cat, Repo: repo, Project: a.config.Project, Checkout: ".", Warn: warn}, err
}
