package capture

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/onionskin/onionskin/backend/browser"
	"github.com/onionskin/onionskin/backend/config"
	"github.com/onionskin/onionskin/backend/manifest"
	"github.com/onionskin/onionskin/backend/scratch"
	"github.com/onionskin/onionskin/backend/source"
)

// settingsFile lies among a kept source's files, none of which is hidden.
const settingsFile = ".onionskin-settings.json"

// ErrNotKept means that a build's source was not a folder, or was not kept.
var ErrNotKept = errors.New("its files were not kept")

// keep stores the source's files with the settings that they are shot with.
func (r *run) keep(ctx context.Context) (manifest.Blob, error) {
	names, err := r.Source.Servable(browser.MaxBody)
	if err != nil {
		return "", err
	}
	settings, err := json.Marshal(inEnvironmentOf(config.DefaultCapture(), r.Settings))
	if err != nil {
		return "", err
	}
	return r.Repo.PutFiles(ctx, r.Source.Files, names, map[string][]byte{settingsFile: settings})
}

// inEnvironmentOf gives a source's settings those of a run's that belong to the machine, the
// fingerprint or a secret.
func inEnvironmentOf(run, s config.Capture) config.Capture {
	s.Browser, s.Target, s.Workers, s.Timeout, s.Budget, s.Full = run.Browser, run.Target, run.Workers, run.Timeout, run.Budget, run.Full
	s.Scale, s.Locale, s.TimeZone, s.ColorScheme = run.Scale, run.Locale, run.TimeZone, run.ColorScheme
	s.Site.Headers, s.Site.Cookies, s.IgnoreModules = run.Site.Headers, run.Site.Cookies, nil
	s.Offline = s.Offline || run.Offline
	return s
}

// Revive turns a request into one for a stored build's own source and settings, in the request's
// environment. The caller calls done.
func (request Request) Revive(ctx context.Context, build *manifest.Build) (revived Request, done func(), err error) {
	if build.Files == "" {
		return request, nil, ErrNotKept
	}
	folder, err := scratch.New("kept")
	if err != nil {
		return request, nil, err
	}
	var text []byte
	settings := config.DefaultCapture()
	if err = request.Repo.RestoreFiles(ctx, build.Files, folder.Path); err == nil {
		text, err = os.ReadFile(filepath.Join(folder.Path, settingsFile))
	}
	if err == nil {
		err = json.Unmarshal(text, &settings)
	}
	if err == nil {
		request.Settings = inEnvironmentOf(request.Settings, settings)
		request.Source, err = source.Open(ctx, folder.Path, SourceOptions(request.Settings, source.Kind(build.Source)))
	}
	if err != nil {
		return request, nil, errors.Join(fmt.Errorf("cannot restore build %s: %w", build.ID, err), folder.Remove())
	}
	request.Rules, request.Info, request.Keep = build.Rules, build.BuildInfo, false
	return request, func() {
		request.Source.Close()
		_ = folder.Remove()
	}, nil
}

// SourceOptions are the settings that reading a source needs.
func SourceOptions(s config.Capture, kind source.Kind) source.Options {
	return source.Options{Kind: kind, Headers: s.Site.Headers, Cookies: s.Site.Cookies, Locale: s.Locale, BasePath: s.Site.BasePath}
}
