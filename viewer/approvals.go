package viewer

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"

	"github.com/onionskin/onionskin/backend/git"
	"github.com/onionskin/onionskin/backend/manifest"
	"github.com/onionskin/onionskin/backend/review"
)

// Enough for a verdict on every shot of the largest build.
const maxVerdictBytes = 8 << 20

var errBadVerdict = errors.New("the request is not a verdict")

// verdictRequest names changes by their tokens, so a page can judge only what the builds hold.
type verdictRequest struct {
	Base     string           `json:"base"`
	BaseRepo string           `json:"baseRepo"`
	Head     string           `json:"head"`
	Verdict  manifest.Verdict `json:"verdict"`
	Changes  []string         `json:"changes"`
}

func (s *storeRoutes) decide(w http.ResponseWriter, r *http.Request) error {
	var request verdictRequest
	if err := json.NewDecoder(http.MaxBytesReader(w, r.Body, maxVerdictBytes)).Decode(&request); err != nil {
		return fmt.Errorf("%w: %w", errBadVerdict, err)
	}
	if len(request.Changes) == 0 || !slices.Contains([]manifest.Verdict{manifest.Accepted, manifest.Rejected, manifest.Undone}, request.Verdict) {
		return errBadVerdict
	}
	// A reviewer who closes the page has still given the verdict.
	ctx := context.WithoutCancel(r.Context())
	name, err := s.repoName(ctx, r.PathValue("dir"))
	if err != nil {
		return err
	}
	repo := s.catalog.Repo(name)
	base, baseErr := s.catalog.Repo(cmp.Or(request.BaseRepo, name)).Build(ctx, request.Base)
	head, headErr := repo.Build(ctx, request.Head)
	if err := cmp.Or(baseErr, headErr); err != nil {
		return err
	}
	approvals, err := review.DecideByToken(ctx, s.catalog, base, head, map[manifest.Verdict][]string{request.Verdict: request.Changes}, git.User(ctx, "."))
	if err != nil {
		return err
	}
	// Only a published viewer needs the stored index, and the indexer mends that too.
	_ = repo.Refresh(ctx)
	return sendJSON(w, approvals[0])
}
