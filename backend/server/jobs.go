package server

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/onionskin/onionskin/backend/api"
	"github.com/onionskin/onionskin/backend/config"
	"github.com/onionskin/onionskin/backend/manifest"
	"github.com/onionskin/onionskin/backend/queue"
	"github.com/onionskin/onionskin/backend/source"
)

const (
	listedJobs = 200
	// A build's id is its job's, with the number of the round.
	maxJobID = 56
)

func (s *Server) addJob(c call) (any, error) {
	repo, err := s.writableRepo(c)
	if err != nil {
		return nil, err
	}
	ctx, r := c.Context(), api.Request{Settings: config.DefaultCapture(), Rules: config.Default().Rules}
	if err := c.decode(&r); err != nil {
		return nil, err
	}
	if !manifest.ValidID(r.ID) || len(r.ID) > maxJobID {
		return nil, refuse(http.StatusBadRequest, "a job's id has up to %d of a-z, 0-9 and -", maxJobID)
	}
	ownJob := func() (api.Job, error) {
		job, err := s.queue.Job(ctx, r.ID, false)
		if err == nil && job.Repo != repo.Name() {
			err = refuse(http.StatusConflict, "the id %s is taken", r.ID)
		}
		return job, err
	}
	if job, err := ownJob(); !isMissing(err) {
		return job, err
	}
	// The build would not be stored, and the older one would pass for it.
	if _, err := s.catalog.Store().Stat(ctx, manifest.BuildKey(repo.Dir(), r.ID)); !isMissing(err) {
		return nil, cmp.Or(err, refuse(http.StatusConflict, "the id %s is a build's", r.ID))
	}
	project, err := s.accounts.Project(ctx, repo.Name())
	if err != nil {
		return nil, err
	}
	r.Repo, r.ServerURL, r.ReceivedAt = repo.Name(), s.urlOf(c.Request), time.Now().UTC().Truncate(time.Millisecond)
	if err := invalid(settle(&r, project)); err != nil {
		return nil, err
	}
	if r.Targets = nil; len(s.Targets) > 0 {
		if r.Targets, err = s.offered(project.Targets); err != nil {
			return nil, err
		}
	} else if r.Draft {
		return nil, refuse(http.StatusBadRequest, "it only hosts Storybooks, and captures nothing")
	}
	if lacked, err := s.lacking(ctx, repo, r.Files); err != nil {
		return nil, err
	} else if len(lacked) > 0 {
		return nil, refuse(http.StatusBadRequest, "%d files were not sent, or not with the size and hash that were claimed", len(lacked))
	}
	listing := map[string]manifest.Blob{}
	for name, file := range r.Files {
		listing[name] = file.Hash
	}
	text, _ := json.Marshal(listing)
	if r.Listing, err = repo.PutBlob(ctx, text, ""); err != nil {
		return nil, err
	}
	r.Files = nil
	if err := s.queue.Add(ctx, r); err != nil {
		return nil, err
	}
	return ownJob()
}

// settle gives a request its project's settings, and takes out those that would reach into the
// server: its programs, its variables and its checkout.
func settle(r *api.Request, project api.Project) (err error) {
	s := &r.Settings
	s.Browser, s.Target, s.Workers, s.Site.Headers, s.Site.Cookies, s.IgnoreModules = "", "", 0, nil, nil, nil
	r.Info.ID, r.Info.DefaultBranch, r.GitHub = "", cmp.Or(project.DefaultBranch, r.Info.DefaultBranch), cmp.Or(project.GitHub, project.Name)
	r.StatusCommit = cmp.Or(r.StatusCommit, r.Info.Commit)
	if len(project.Viewports) > 0 {
		s.Viewports = make([]config.Viewport, len(project.Viewports))
	}
	for i, text := range project.Viewports {
		if s.Viewports[i], err = config.ParseViewport(text); err != nil {
			return err
		}
	}
	if project.Threshold != nil {
		r.Rules.Threshold, r.Rules.Tolerance = *project.Threshold, nil
	}
	if project.MaxChanged != nil {
		r.Rules.MaxChanged = *project.MaxChanged
	}
	if slices.Contains(r.Again, nil) || strings.Trim(r.StatusCommit, "0123456789abcdef") != "" ||
		!slices.Contains([]source.Kind{"", source.Storybook, source.Site, source.Images}, source.Kind(r.Kind)) {
		return errors.New("the request's kind, its commit or one of its shots is malformed")
	}
	info := r.Info
	info.ID, info.Repo = "any", project.Name
	return cmp.Or(s.Validate(), r.Rules.Validate(), info.Validate())
}

func (s *Server) jobs(c call) (any, error) {
	if err := c.requireAny(); err != nil {
		return nil, err
	}
	return s.queue.Jobs(c.Context(), c.repos, listedJobs)
}

func (s *Server) job(c call) (any, error) {
	if err := c.requireAny(); err != nil {
		return nil, err
	}
	// Tasks and logs name the server's machines, which are no visitor's business.
	job, err := s.queue.Job(c.Context(), c.PathValue("id"), c.URL.Query().Has("details") && c.holder != nil)
	if err == nil {
		err = c.require(c.reads(manifest.RepoDir(job.Repo)))
	}
	return job, err
}

// act does something to a job, in the name of the token.
func (s *Server) act(do func(q *queue.Queue, ctx context.Context, id, by string) error) route {
	return func(c call) (any, error) {
		if err := c.require(c.holder != nil); err != nil {
			return nil, err
		}
		job, err := s.queue.Job(c.Context(), c.PathValue("id"), false)
		if err == nil {
			err = c.require(c.writes(manifest.RepoDir(job.Repo)))
		}
		if err == nil {
			err = do(s.queue, c.Context(), job.ID, c.name())
		}
		if err != nil {
			return nil, err
		}
		return s.queue.Job(c.Context(), job.ID, true)
	}
}
