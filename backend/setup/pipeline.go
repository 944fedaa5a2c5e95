package setup

import (
	"cmp"
	"embed"
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"text/template"

	"github.com/onionskin/onionskin/backend/config"
	"github.com/onionskin/onionskin/backend/manifest"
)

//go:embed pipelines
var pipelines embed.FS

// service is a CI service. Its paths are relative to the checkout's root.
type service struct {
	name string
	// entries are the files that it may start from. The first is written if none exists.
	entries []string
	// folder takes a pipeline beside the existing ones, and include says how to have that run.
	folder, include string
}

func services() []service {
	return []service{
		{name: "github", folder: ".github/workflows"},
		{
			name: "buildkite", folder: ".buildkite", include: "Add a step to %s with the command: buildkite-agent pipeline upload %s",
			entries: []string{
				".buildkite/pipeline.yml", ".buildkite/pipeline.yaml", ".buildkite/pipeline.json", "buildkite.yml", "buildkite.yaml", "buildkite.json",
			},
		},
		{name: "gitlab", folder: ".gitlab", include: `In %s, add to "include": %s`, entries: []string{".gitlab-ci.yml"}},
	}
}

// target returns the file for a project's pipeline, and the existing one that must include it, if any.
func (s service) target(root, name string) (file, entry string) {
	file = path.Join(s.folder, name+".yml")
	if s.entries == nil {
		return file, ""
	}
	i := slices.IndexFunc(s.entries, func(entry string) bool { return exists(root, entry) })
	if i < 0 {
		return s.entries[0], ""
	}
	switch text := readText(filepath.Join(root, s.entries[i])); {
	case strings.Contains(text, file):
		return file, ""
	case hasStep(text, name):
		return s.entries[i], ""
	}
	return file, s.entries[i]
}

// hasStep reports whether a pipeline runs the project of that name. A named one is known by its key.
func hasStep(pipeline, name string) bool {
	sign := regexp.QuoteMeta(name) + `(:|$)`
	if name == "onionskin" {
		sign = `onionskin ci `
	}
	return regexp.MustCompile(`(?m)^[^#\n]*` + sign).MatchString(pipeline)
}

// detectService prefers the service that runs us already, then the surest sign. It may return "".
func detectService(p *project, name string) string {
	for _, s := range services() {
		if file, _ := s.target(p.root, name); exists(p.root, file) {
			return s.name
		}
	}
	switch {
	case exists(p.root, ".buildkite"), exists(p.root, "buildkite.yml"), exists(p.root, "buildkite.yaml"):
		return "buildkite"
	case exists(p.root, ".gitlab-ci.yml"):
		return "gitlab"
	case exists(p.root, ".github", "workflows"):
		return "github"
	case p.foundPixel != "":
		// It runs nowhere else.
		return "buildkite"
	case strings.Contains(p.site, "gitlab"):
		return "gitlab"
	case exists(p.root, ".github"), strings.Contains(p.site, "github"):
		return "github"
	}
	return ""
}

// pipeline fills a template. Its paths are relative to the checkout's root.
type pipeline struct {
	// Name is fit for a file, a key and a job. Title is for people.
	Name, Title           string
	Branch, Action        string
	Program               string
	Dir, Workspace        string
	Manager, NodeVersion  string
	Install               []string
	Artifacts, ResultsDir string
}

// Commands install and run, in one shell that starts at the root.
func (p pipeline) Commands() (commands []string) {
	enter := func(from, to string) {
		if way := between("/"+from, "/"+to); way != "." {
			commands = append(commands, "cd "+shellWord("./"+way))
		}
	}
	enter(".", p.Workspace)
	commands = append(commands, p.Install...)
	enter(p.Workspace, p.Dir)
	return append(commands, p.Program+" ci run")
}

func newPipeline(p *project, action string, settings config.Config) pipeline {
	line := pipeline{
		Name: "onionskin", Title: "UI Review", Branch: cmp.Or(settings.DefaultBranch, p.defaultBranch), Action: action,
		Dir: between(p.root, p.dir), Workspace: between(p.root, p.packages.workspace),
		Manager: p.packages.manager, Install: p.packages.install, Program: p.packages.program(), Artifacts: settings.ArtifactsDir,
	}
	line.ResultsDir = path.Join(line.Dir, filepath.ToSlash(line.Artifacts))
	if settings.Project != "" {
		line.Name += "-" + regexp.MustCompile(`[^\w-]+`).ReplaceAllString(settings.Project, "-")
		line.Title += " of " + settings.Project
		line.ResultsDir = path.Join(line.ResultsDir, manifest.Segment(settings.Project))
	}
	if file := p.nearest(".nvmrc", ".node-version"); file != "" {
		line.NodeVersion = between(p.root, file)
	}
	if action == "" {
		// No public copy exists, so the workflow looks for one that the repo's owner keeps.
		owner, _, hosted := strings.Cut(p.checkout.Repo, "/")
		if !hosted {
			owner = "onionskin"
		}
		line.Action = owner + "/onionskin@main"
	}
	return line
}

func (p pipeline) render(service string) (string, error) {
	quotes := template.FuncMap{"yaml": yamlText, "github": gitHubText, "branch": gitHubBranch, "literal": literalText}
	file := service + ".yml.tmpl"
	parsed, err := template.New(file).Delims("<<", ">>").Funcs(quotes).ParseFS(pipelines, "pipelines/"+file)
	if err != nil {
		return "", err
	}
	var text strings.Builder
	err = parsed.Execute(&text, p)
	return text.String(), err
}

func (r *Result) planPipeline(p *project, request Request, settings config.Config) error {
	line := newPipeline(p, request.Action, settings)
	if r.Service = cmp.Or(strings.ToLower(request.Service), detectService(p, line.Name)); r.Service == "" {
		r.advise("No CI service was recognised. For a pipeline, run init again with --ci github, buildkite or gitlab; elsewhere, run onionskin ci run.")
		return nil
	}
	i := slices.IndexFunc(services(), func(s service) bool { return s.name == r.Service })
	if i < 0 {
		return fmt.Errorf("--ci must be github, buildkite or gitlab, not %q", request.Service)
	}
	text, err := line.render(r.Service)
	if err != nil {
		return err
	}
	s := services()[i]
	file, entry := s.target(p.root, line.Name)
	if r.plan(p, filepath.Join(p.root, file), text) == Kept {
		r.Pipeline = text
		r.advise("%s was kept as it is. Take from the pipeline above what it lacks; another source in this repo needs its own --project.", file)
	}
	if entry != "" {
		r.advise(s.include, entry, file)
	}
	switch {
	case r.Service != "github" && p.packages.installsUs:
		r.advise("Give the job's machine or image Node, git and a browser (%s browser install).", line.Program)
	case r.Service != "github":
		r.advise("Give the job's machine or image Node, git, the onionskin program and a browser (onionskin browser install).")
	case request.Action == "" && r.Pipeline == "":
		r.advise("Push a clone of Onionskin to %s and let this repo use its action, or correct that name in %s.", strings.TrimSuffix(line.Action, "@main"), file)
	}
	if strings.HasPrefix(settings.Store, "s3://") {
		r.advise("Give CI the bucket's credentials, as the secrets AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY.")
	}
	if r.Service == "buildkite" {
		r.advise("Give CI a GITHUB_TOKEN that may write pull requests and commit statuses.")
	}
	return nil
}
