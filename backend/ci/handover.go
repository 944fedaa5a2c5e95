package ci

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/onionskin/onionskin/backend/browser"
	"github.com/onionskin/onionskin/backend/scratch"
)

// handOver leaves the built files in the store, for a later step on another machine.
func (j *Job) handOver(ctx context.Context) error {
	if j.Source != "" || !j.Capture.Keep || j.Context.Provider == PlainGit || !j.IsBaseline() && !j.IsReview() {
		return nil
	}
	request, err := j.open(ctx, j.Output())
	if err != nil {
		return err
	}
	defer request.Source.Close()
	if request.Source.Files == nil {
		return nil
	}
	names, err := request.Source.Servable(browser.MaxBody)
	if err != nil {
		return err
	}
	files, err := request.Repo.PutFiles(ctx, request.Source.Files, names, nil)
	if err != nil {
		return err
	}
	return request.Repo.HandOver(ctx, j.project(), request.Info.Commit, files)
}

// takeOver gets the source for a step that did not build it. What the build step handed over comes
// before the output folder, which on a machine that is used again may be another commit's.
func (j *Job) takeOver(ctx context.Context) error {
	if j.Source != "" {
		return nil
	}
	_, err := os.Stat(j.Output())
	missing, onService := errors.Is(err, fs.ErrNotExist), j.Context.Provider != PlainGit
	if !missing && (!onService || j.Capture.Info.Dirty) {
		return nil
	}
	repo := j.Capture.Repo
	files, err := repo.HandedOver(ctx, j.project(), j.Capture.Info.Commit)
	switch {
	case err == nil:
	case !errors.Is(err, fs.ErrNotExist):
		return err
	case !missing:
		return nil
	case onService && (!j.Capture.Keep || j.Store.Unshared):
		// The build step of such a run can hand nothing over.
		return j.build(ctx)
	default:
		return fmt.Errorf("%s does not exist: run onionskin ci build first, or give a built folder with --source", j.Output())
	}
	if same, err := repo.MatchFiles(ctx, files, os.DirFS(j.Output())); same || err != nil {
		return err
	}
	if j.fetched, err = scratch.New("built"); err != nil {
		return err
	}
	if missing {
		j.Say("Fetching what the build step built")
	} else {
		j.Say("Fetching what the build step built, since %s holds something else. To use that folder, give it with --source.", j.Output())
	}
	return repo.RestoreFiles(ctx, files, j.fetched.Path)
}

// built is where this job has the built files.
func (j *Job) built() string {
	if j.fetched != nil {
		return j.fetched.Path
	}
	return j.Output()
}

func (j *Job) tidy() { _ = j.fetched.Remove() }
