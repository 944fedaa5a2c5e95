package catalog

import (
	"context"
	"fmt"
	"io/fs"

	"github.com/onionskin/onionskin/backend/manifest"
)

// PutResult stores a comparison. It sets Format and Repo, and ID and CreatedAt unless they are set.
func (r *Repo) PutResult(ctx context.Context, result *manifest.Result) error {
	r.stamp(&result.Format, &result.ID, &result.Repo, &result.CreatedAt)
	if result.Shots == nil {
		result.Shots = []manifest.Outcome{}
	}
	if result.Pull != nil {
		result.Pull.URL = ScrubURL(result.Pull.URL)
	}
	if result.Gate != nil {
		result.Gate.Repository, result.Gate.RunURL = ScrubURL(result.Gate.Repository), ScrubURL(result.Gate.RunURL)
	}
	return r.putFact(ctx, "result", manifest.ResultKey(r.dir, result.ID), result)
}

// Result reads a result by its id. A missing one is an error that matches fs.ErrNotExist.
func (r *Repo) Result(ctx context.Context, id string) (*manifest.Result, error) {
	if !manifest.ValidID(id) {
		return nil, fmt.Errorf("%q is not the id of a result: %w", id, fs.ErrNotExist)
	}
	key := manifest.ResultKey(r.dir, id)
	result, _, err := read(ctx, r.catalog.store, key, manifest.DecodeResult)
	if err != nil {
		return nil, err
	}
	if err := r.checkHome(key, id, result.Repo, result.ID); err != nil {
		return nil, err
	}
	return result, nil
}

// PutApproval stores a verdict, filling it as PutResult does.
func (r *Repo) PutApproval(ctx context.Context, a *manifest.Approval) error {
	r.stamp(&a.Format, &a.ID, &a.Repo, &a.CreatedAt)
	return r.putFact(ctx, "approval", manifest.ApprovalKey(r.dir, a.ID), a)
}
