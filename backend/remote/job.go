package remote

import (
	"context"
	"fmt"
	"net/http"
	"time"

	"github.com/onionskin/onionskin/backend/api"
	"github.com/onionskin/onionskin/backend/capture"
	"github.com/onionskin/onionskin/backend/catalog"
	"github.com/onionskin/onionskin/backend/manifest"
)

const pollInterval = 100 * time.Millisecond

// Submit uploads a request's source, and queues its capture. Amend may alter what is asked.
func (c *Client) Submit(ctx context.Context, request capture.Request, amend func(*api.Request)) (job api.Job, sent Sent, err error) {
	files, err := describe(request.Source)
	if err != nil {
		return job, sent, err
	}
	if sent, err = c.upload(ctx, request.Repo, request.Source.Files, files); err != nil {
		return job, sent, err
	}
	asked := api.Request{
		ID: catalog.NewID(time.Now()), Files: files, Kind: string(request.Source.Kind), Info: request.Info,
		Settings: request.Settings, Rules: request.Rules, AlsoRecent: request.AlsoRecent, Again: request.Again, Keep: request.Keep,
	}
	// These can be secrets, and a folder needs none.
	asked.Settings.Site.Headers, asked.Settings.Site.Cookies = nil, nil
	for _, base := range request.Bases {
		asked.Bases = append(asked.Bases, base.ID)
	}
	amend(&asked)
	err = c.Call(ctx, http.MethodPost, forRepo("jobs", request.Repo), asked, &job)
	return job, sent, err
}

// JobURL is a job's page in the viewer.
func (c *Client) JobURL(id string) string { return c.URL + "/?jobs=" + id }

// Await follows a job to its end. One that failed or was cancelled is an error.
func (c *Client) Await(ctx context.Context, job api.Job, progress func(done, total int)) (*api.Outcome, error) {
	for start := time.Now(); !job.State.Ended(); {
		select {
		// A long job is asked about less often.
		case <-time.After(min(max(pollInterval, time.Since(start)/100), time.Second)):
		case <-ctx.Done():
			return nil, ctx.Err()
		}
		done, total := job.Done, job.Total
		if err := c.Call(ctx, http.MethodGet, "jobs/"+job.ID, nil, &job); err != nil {
			return nil, err
		}
		if progress != nil && job.Total > 0 && (job.Done != done || job.Total != total) {
			progress(job.Done, job.Total)
		}
	}
	if job.State != api.Done || job.Outcome == nil {
		return nil, fmt.Errorf("the capture did not finish: %s (see %s)", job.Error, c.JobURL(job.ID))
	}
	return job.Outcome, nil
}

// Shoot is capture.Shoot on the server. A failure there is reported on a commit, which for a test
// merge is not the build's.
func (c *Client) Shoot(ctx context.Context, request capture.Request, statusCommit string) (*manifest.Build, error) {
	job, _, err := c.Submit(ctx, request, func(r *api.Request) { r.Draft, r.StatusCommit = true, statusCommit })
	if err != nil {
		return nil, err
	}
	outcome, err := c.Await(ctx, job, request.Progress)
	if ctx.Err() != nil {
		// Nobody else would store the draft.
		brief, cancel := context.WithTimeout(context.WithoutCancel(ctx), 2*time.Second)
		defer cancel()
		_ = c.Call(brief, http.MethodPost, "jobs/"+job.ID+"/cancel", nil, nil)
	}
	if err != nil {
		return nil, err
	}
	return request.Repo.Part(ctx, outcome.Draft)
}
