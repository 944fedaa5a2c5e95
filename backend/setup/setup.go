// Package setup prepares a project for CI: it writes a configuration, its schema and a pipeline,
// and changes no file that exists.
package setup

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/onionskin/onionskin/backend/catalog"
	"github.com/onionskin/onionskin/backend/config"
)

// Request is what the user chose. What is empty is detected.
type Request struct {
	// Dir is the project's folder.
	Dir string
	// Service is github, buildkite or gitlab.
	Service string
	// Action is the value of "uses" by which a GitHub workflow finds the action.
	Action string
	// Options go into a new configuration, over what is imported or detected.
	Options Options
}

// Status is what became of a file.
type Status string

// A file that exists is Unchanged if it is what would have been written, and otherwise Kept.
const (
	Created   Status = "created"
	Unchanged Status = "unchanged"
	Kept      Status = "kept"
)

// File is one that the project needs. Its path is relative to the project's folder.
type File struct {
	Path   string `json:"path"`
	Status Status `json:"status"`

	content string
}

// Result says what was done, and what is left to the user.
type Result struct {
	Service string `json:"ci"`
	Files   []File `json:"files"`
	// Imported is found-pixel's file, and NotImported each thing in it that was left out, with the reason.
	Imported    string   `json:"imported,omitempty"`
	NotImported []string `json:"notImported"`
	// Pipeline is what would have been written, where a pipeline was kept.
	Pipeline string   `json:"pipeline,omitempty"`
	Next     []string `json:"next"`
}

func (r *Result) advise(format string, args ...any) {
	r.Next = append(r.Next, fmt.Sprintf(format, args...))
}

// Run writes the files that are missing. Bad input is found before any is written.
func Run(ctx context.Context, request Request) (*Result, error) {
	// An existing configuration would have these printed, and a wrong one may hold a secret.
	given := catalog.Location{URL: cmp.Or(request.Options.get("store"), "s3://any"), Endpoint: request.Options.get("s3.endpoint")}
	if err := catalog.CheckLocation(given); err != nil {
		return nil, err
	}
	p, err := survey(ctx, request.Dir)
	if err != nil {
		return nil, err
	}
	r := &Result{NotImported: []string{}}
	settings, err := r.planConfiguration(p, request.Options)
	if err != nil {
		return nil, err
	}
	if !strings.HasPrefix(settings.Store, "s3://") {
		r.advise(`Set "store" in %s to a bucket, as s3://bucket/prefix, unless CI keeps the folder %s between runs.`, r.Files[0].Path, settings.Store)
	}
	if err := r.planPipeline(p, request, settings); err != nil {
		return nil, err
	}
	for i := range r.Files {
		if file := &r.Files[i]; file.Status == "" {
			if err := create(filepath.Join(p.dir, file.Path), file.content); err != nil {
				return nil, err
			}
			file.Status = Created
		}
	}
	r.advise("Commit the files and push them to %s. That run records the baseline that pull requests are compared with.", cmp.Or(settings.DefaultBranch, p.defaultBranch))
	return r, nil
}

// planConfiguration returns the settings that the project will have.
func (r *Result) planConfiguration(p *project, given Options) (settings config.Config, err error) {
	settings = config.Default()
	path := config.Find(p.dir)
	if path != "" {
		if _, err := settings.Load(path); err != nil {
			return settings, err
		}
		r.Files = append(r.Files, File{Path: p.relative(path), Status: Kept})
		r.adviseMissing(path, given)
	} else {
		path = filepath.Join(p.dir, config.FileName)
		options, err := r.chooseOptions(p, given)
		if err != nil {
			return settings, err
		}
		if settings, err = options.settings(); err != nil {
			return settings, err
		}
		r.plan(p, path, options.text())
	}
	if r.plan(p, filepath.Join(filepath.Dir(path), config.SchemaFile), config.JSONSchema) == Kept {
		r.advise("%s is not this version's. To refresh it, delete it and run init again.", config.SchemaFile)
	}
	return settings, nil
}

func (r *Result) chooseOptions(p *project, given Options) (Options, error) {
	options := Options{}
	options.Set("$schema", "./"+config.SchemaFile)
	if p.foundPixel != "" {
		if err := r.importFoundPixel(p, &options, given); err != nil {
			return nil, err
		}
	} else {
		r.detectOptions(p, &options)
	}
	for _, option := range given {
		options.Set(option.name, option.value)
	}
	return options, nil
}

func (r *Result) detectOptions(p *project, options *Options) {
	options.Set("defaultBranch", p.defaultBranch)
	if p.checkout.DefaultBranch == "" {
		r.advise(`git does not say which branch is the default. If it is not %s, correct "defaultBranch" and the pipeline.`, p.defaultBranch)
	}
	command, output, sure := p.packages.build()
	options.Set("buildCommand", command)
	options.Set("outputDir", output)
	if !sure {
		r.advise(`No script builds a Storybook. Check that "buildCommand" (%s) writes "outputDir" (%s).`, command, output)
	}
}

// plan lists a file, and leaves its status empty if it is still to be written.
func (r *Result) plan(p *project, path, content string) Status {
	file := File{Path: p.relative(path), content: content}
	if exists(path) {
		file.Status = Kept
		if readText(path) == content {
			file.Status = Unchanged
		}
	}
	r.Files = append(r.Files, file)
	return file.Status
}

// readText is blind to how an editor or git saved a file. One that cannot be read is empty.
func readText(path string) string {
	text, _ := config.ReadText(path)
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}

func create(path, content string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	_, err = file.WriteString(content)
	if err = errors.Join(err, file.Close()); err != nil {
		// The next run would keep half a file.
		return errors.Join(err, os.Remove(path))
	}
	return nil
}

func exists(elements ...string) bool {
	_, err := os.Lstat(filepath.Join(elements...))
	return err == nil
}
