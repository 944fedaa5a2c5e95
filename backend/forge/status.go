package forge

import (
	"context"

	"github.com/google/go-github/v93/github"
)

// State is the colour of a status.
type State string

// Failure is a reviewer's no, and Error a run that could not tell.
const (
	Success State = "success"
	Pending State = "pending"
	Failure State = "failure"
	Error   State = "error"
)

// Status is a line in a commit's checks. GitHub refuses a description of more than 140 characters
// or with an emoji, so it never holds a user's text.
type Status struct {
	Context     string `json:"context"`
	State       State  `json:"state"`
	Description string `json:"description"`
	URL         string `json:"url,omitempty"`
}

// Post sets a commit's status.
func (r *Repo) Post(ctx context.Context, commit string, s Status) error {
	status := github.RepoStatus{Context: &s.Context, State: new(string(s.State)), Description: &s.Description}
	if s.URL != "" {
		status.TargetURL = &s.URL
	}
	return r.retry(ctx, "post the status", func() error {
		_, _, err := r.client.Repositories.CreateStatus(ctx, r.owner, r.name, commit, status)
		return err
	})
}

// Status returns a commit's newest status of a name, or the zero Status.
func (r *Repo) Status(ctx context.Context, commit, name string) (status Status, err error) {
	err = r.retry(ctx, "read the status", func() error {
		// The list is newest first.
		for s, err := range r.client.Repositories.ListStatusesIter(ctx, r.owner, r.name, commit, &github.ListOptions{PerPage: perPage}) {
			if err != nil {
				return err
			}
			if s.GetContext() == name {
				status = Status{name, State(s.GetState()), s.GetDescription(), s.GetTargetURL()}
				break
			}
		}
		return nil
	})
	return status, err
}
