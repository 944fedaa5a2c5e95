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
		report.WriteFile(results, func(w io.Writer) error { return json.NewEncoder(w).Encode(r.stored) }),
		files.Write(ctx, j.Store.Catalog, r.Comparison))
	if err == nil && j.Context.Provider == Buildkite {
		err = agent(ctx, "", "artifact", "upload", strings.Join([]string{results, files.JUnit, files.Page}, ";"))
	}
	if err != nil {
		j.Say("Warning: the artifacts are not whole: %v", err)
	}
}

func agent(ctx context.Context, input string, args ...string) error {
	cmd := exec.CommandContext(ctx, "buildkite-agent", args...)
	cmd.Stdin = strings.NewReader(input)
	if out, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("buildkite-agent %s: %w %s", args[0], err, strings.TrimSpace(string(out)))
	}
	return nil
}
