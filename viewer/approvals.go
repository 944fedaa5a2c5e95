package viewer

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"os"
	"slices"
	"time"

	"github.com/onionskin/onionskin/backend/catalog"
	"github.com/onionskin/onionskin/backend/forge"
	"github.com/onionskin/onionskin/backend/gate"
	"github.com/onionskin/onionskin/backend/git"
	"github.com/onionskin/onionskin/backend/manifest"
	"github.com/onionskin/onionskin/backend/review"
)

// Enough for a verdict on every shot of the largest build.
const maxVerdictBytes = 8 << 20

var errBadVerdict = errors.New("the request is not a verdict")

// Reviewer says whose the verdicts are, and what may post a repo's statuses after them.
type Reviewer struct {
	Name   func(context.Context) string
	GitHub func(ctx context.Context, repo string) forge.Access
}

var localUser = Reviewer{
	Name:   func(ctx context.Context) string { return git.User(ctx, ".") },
	GitHub: func(context.Context, string) forge.Access { return forge.AccessFrom(os.Getenv) },
}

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
	approvals, err := review.DecideByToken(ctx, s.catalog, base, head, map[manifest.Verdict][]string{request.Verdict: request.Changes}, s.reviewer.Name(ctx))
	if err != nil {
		return err
	}
	// Only a published viewer needs the stored index, and the indexer mends that too.
	_ = repo.Refresh(ctx)
	followed := make(chan struct{})
	go func() {
		defer close(followed)
		s.follow(ctx, repo, head)
	}()
	// The page sends its verdicts in turn, so a slow GitHub must not hold up the next.
	select {
	case <-followed:
	case <-time.After(time.Second):
	}
	return sendJSON(w, approvals[0])
}

// follow updates the pull request's status. Without a token, the next CI run does.
func (s *storeRoutes) follow(ctx context.Context, repo *catalog.Repo, head *manifest.Build) {
	s.following.Lock()
	defer s.following.Unlock()
	if _, err := gate.Follow(ctx, repo, head, s.reviewer.GitHub(ctx, repo.Name())); err != nil && !errors.Is(err, forge.ErrNoToken) {
		slog.Warn("the verdict is stored, and the pull request's status will follow on its next run", "cause", err)
	}
}
