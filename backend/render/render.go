// Package render does a capture server's tasks, with the plan, capture and store code of the CLI.
// A job's plan either shoots all of it or divides it into shards; its finish stores the build.
package render

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/onionskin/onionskin/backend/api"
	"github.com/onionskin/onionskin/backend/capture"
	"github.com/onionskin/onionskin/backend/catalog"
	"github.com/onionskin/onionskin/backend/forge"
	"github.com/onionskin/onionskin/backend/gate"
	"github.com/onionskin/onionskin/backend/guard"
	"github.com/onionskin/onionskin/backend/manifest"
	"github.com/onionskin/onionskin/backend/queue"
)

const probeTimeout = 10 * time.Second

// Worker implements queue.Worker.
type Worker struct {
	Catalog *catalog.Catalog
	Targets []*Target
	// Guard keeps pages from the server's own network.
	Guard *guard.Guard
	// ShardSize is about how many captures a shard has, and Tabs how many it takes at once.
	ShardSize, Tabs int
	// Slots counts the captures that all instances together can run at once.
	Slots  func(context.Context) int
	GitHub forge.Access
	Tool   string
	Log    *slog.Logger
}

// output is what a task hands to the finish. Each list has a blob for each target.
type output struct {
	Surveys []manifest.Blob `json:"surveys,omitempty"`
	Parts   []manifest.Blob `json:"parts,omitempty"`
}

func encode(value any) string {
	text, _ := json.Marshal(value)
	return string(text)
}

// Work implements queue.Worker.
func (w *Worker) Work(ctx context.Context, attempt *queue.Attempt) (product queue.Product, err error) {
	t := &task{Worker: w, Attempt: attempt, request: &attempt.Job.Request, repo: w.Catalog.Repo(attempt.Job.Repo)}
	if attempt.Number == api.FinishTask {
		product, err = t.finish(ctx)
	} else {
		product, err = t.capture(ctx)
	}
	if errors.Is(err, capture.ErrLeftOut) {
		return product, fmt.Errorf("%w: %w", queue.ErrFinal, err)
	}
	if err != nil && ctx.Err() == nil && w.CheckStore(ctx) != nil {
		err = fmt.Errorf("%w: %s", queue.ErrOutage, err.Error())
	}
	return product, err
}

// CheckStore fails if the store cannot be read.
func (w *Worker) CheckStore(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	_, err := w.Catalog.Store().Stat(ctx, manifest.FormatKey)
	return err
}

// Failed implements queue.Worker.
func (w *Worker) Failed(ctx context.Context, job *queue.Job) {
	w.post(ctx, job, forge.Error, "The capture failed")
}

// post needs the server to have a token. The status is not the review's, which the client posts.
func (w *Worker) post(ctx context.Context, job *queue.Job, state forge.State, description string) {
	r := job.Request
	if w.GitHub.Token == "" || r.StatusCommit == "" || r.Info.Derived != nil || r.Again != nil {
		return
	}
	status := forge.Status{Context: gate.Named("UI Capture", r.Info.Project), State: state, Description: description, URL: r.ServerURL + "/?jobs=" + job.ID}
	github, err := w.GitHub.Open("https://github.com/" + r.GitHub)
	if err == nil {
		err = github.Post(ctx, r.StatusCommit, status)
	}
	if err != nil {
		w.Log.Warn("the status was not posted", "job", job.ID, "cause", err)
	}
}
