package ci

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/onionskin/onionskin/backend/comment"
	"github.com/onionskin/onionskin/backend/manifest"
	"github.com/onionskin/onionskin/backend/report"
)

// show puts Markdown on the run's page: as a job summary on Actions, and an annotation on Buildkite.
func (j *Job) show(ctx context.Context, topic, style, markdown string) {
	var err error
	switch {
	case j.Context.Provider == Buildkite:
		err = agent(ctx, comment.WithoutAlerts(markdown), "annotate", "--style", style, "--context", "onionskin-"+topic+"-"+manifest.Segment(j.project()))
	case j.Context.Summary != "":
		var file *os.File
		if file, err = os.OpenFile(j.Context.Summary, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o666); err == nil {
			_, err = fmt.Fprintln(file, markdown)
			err = cmp.Or(err, file.Close())
		}
	}
	if err != nil {
		j.Say("Warning: nothing was added to the run's page: %v", err)
	}
}

// leaveArtifacts writes the result and its reports for a service to keep. Buildkite is handed them.
func (j *Job) leaveArtifacts(ctx context.Context, r *Review) {
	if j.Context.Provider == PlainGit || j.Config.ArtifactsDir == "" {
		return
	}
	folder := j.Config.ArtifactsDir
	if !filepath.IsAbs(folder) {
		folder = filepath.Join(j.Folder, folder)
	}
	if j.project() != "" {
		folder = filepath.Join(folder, manifest.Segment(j.project()))
	}
	results, files := filepath.Join(folder, "results.json"), report.Files{JUnit: filepath.Join(folder, "junit.xml"), Page: filepath.Join(folder, "report.html")}
	err := cmp.Or(
		hideFromGit(folder),
		report.WriteFile(results, func(w io.Writer) error { return json.NewEncoder(w).Encode(r.stored) }),
		files.Write(ctx, j.Store.Catalog, r.Comparison))
	if err == nil && j.Context.Provider == Buildkite {
		err = agent(ctx, "", "artifact", "upload", strings.Join([]string{results, files.JUnit, files.Page}, ";"))
	}
	if err != nil {
		j.Say("Warning: the artifacts are not whole: %v", err)
	}
}

// hideFromGit creates a folder that git ignores, since a later run in this checkout would take its
// files for edits. A folder that exists may hold the user's files, and is left as it is.
func hideFromGit(folder string) error {
	if _, err := os.Stat(folder); err == nil {
		return nil
	}
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(folder, ".gitignore"), []byte("*\n"), 0o666)
}

func agent(ctx context.Context, input string, args ...string) error {
	cmd := exec.CommandContext(ctx, "buildkite-agent", args...)
	cmd.Stdin = strings.NewReader(input)
	if out, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("buildkite-agent %s: %w %s", args[0], err, strings.TrimSpace(string(out)))
	}
	return nil
}
