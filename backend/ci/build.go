package ci

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"time"

	"github.com/onionskin/onionskin/backend/api"
	"github.com/onionskin/onionskin/backend/capture"
	"github.com/onionskin/onionskin/backend/forge"
	"github.com/onionskin/onionskin/backend/source"
)

// Output is where the source is, once it is built.
func (j *Job) Output() string {
	return cmp.Or(j.Source, filepath.Join(j.Folder, j.Config.OutputDir))
}

// build runs the build command, unless the source was given.
func (j *Job) build(ctx context.Context) error {
	if j.Source != "" {
		return nil
	}
	j.announce(ctx)
	j.builtAt = time.Now()
	err := j.runBuildCommand(ctx, j.Folder, os.Environ())
	if err != nil {
		j.withdraw(ctx)
	}
	return err
}

func (j *Job) runBuildCommand(ctx context.Context, folder string, env []string) error {
	j.Say("Building: %s", j.Config.BuildCommand)
	cmd := exec.CommandContext(ctx, "sh", "-c", j.Config.BuildCommand)
	if runtime.GOOS == "windows" {
		cmd = exec.CommandContext(ctx, "cmd", "/C", j.Config.BuildCommand)
	}
	// A bundler can copy its environment into files that are then stored and hosted. The variables
	// stay set, because Yarn refuses an .npmrc that names one which is not.
	for _, name := range append([]string{api.TokenVariable}, forge.TokenVariables...) {
		if os.Getenv(name) != "" {
			env = append(env, name+"=")
		}
	}
	cmd.Env, cmd.Dir, cmd.Stdout, cmd.Stderr, cmd.WaitDelay = env, folder, j.Log, j.Log, time.Second
	if err := cmd.Run(); err != nil {
		return fmt.Errorf("the build command %q failed: %w: set buildCommand, or give a built folder with --source", j.Config.BuildCommand, err)
	}
	return nil
}

// openOutput is open for the run's own source.
func (j *Job) openOutput(ctx context.Context, step Step) (capture.Request, error) {
	if step != All {
		if err := j.takeOver(ctx); err != nil {
			return capture.Request{}, err
		}
		if err := j.publish(ctx); err != nil {
			j.Say("Warning: %v", err)
		}
	}
	request, err := j.open(ctx, j.built())
	if err == nil && j.fetched == nil {
		j.doubtOutput(ctx, request.Source)
	}
	return request, err
}

// open returns the run's request for the source at a location. The caller closes the source.
func (j *Job) open(ctx context.Context, location string) (request capture.Request, err error) {
	request = j.Capture
	request.Source, err = source.Open(ctx, location, capture.SourceOptions(request.Settings, j.Kind))
	return request, err
}
