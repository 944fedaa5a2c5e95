package server

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/onionskin/onionskin/backend/api"
	"github.com/onionskin/onionskin/backend/capture"
	"github.com/onionskin/onionskin/backend/catalog"
	"github.com/onionskin/onionskin/backend/config"
	"github.com/onionskin/onionskin/backend/forge"
	"github.com/onionskin/onionskin/backend/manifest"
	"github.com/onionskin/onionskin/backend/remote"
	"github.com/onionskin/onionskin/backend/render"
	"github.com/onionskin/onionskin/backend/source"
)

// stub is a browser that takes no shots, and remembers what it was asked.
type stub struct {
	render.Browser
	mu       sync.Mutex
	absent   bool
	failure  error
	requests []capture.Request
}

func (s *stub) Probe(context.Context) (string, error) {
	if s.absent {
		return "", errors.New("it is not installed")
	}
	return "Stub/1", nil
}

func (s *stub) Shoot(_ context.Context, request capture.Request) (*manifest.Build, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.requests = append(s.requests, request)
	build := &manifest.Build{BuildInfo: request.Info, Rules: request.Rules, Environment: map[string]string{"browser": "stub"}}
	build.Source = string(request.Source.Kind)
	return build, s.failure
}

// rig is a running server on SQLite and a folder.
type rig struct {
	*testing.T
	Started
	folder  string
	browser *stub
}

func start(t *testing.T, amend ...func(*Options)) *rig {
	t.Parallel()
	r := &rig{T: t, folder: t.TempDir(), browser: &stub{}}
	options := Options{
		Addr: "127.0.0.1:0", Database: filepath.Join(r.folder, manifest.ServerFolder, "server.db"),
		Slots: 1, ShardSize: 500, Lease: time.Minute, Log: slog.New(slog.DiscardHandler),
		Viewer: func(*catalog.Catalog, string, func(context.Context, string) forge.Access) http.Handler {
			return http.HandlerFunc(func(http.ResponseWriter, *http.Request) {})
		},
	}
	for _, name := range []string{"chromium", "edge", "brave", "opera"} {
		options.Targets = append(options.Targets, &render.Target{Name: name, Browser: r.browser})
	}
	options.Targets = append(options.Targets, &render.Target{Name: "absent", Browser: &stub{absent: true}})
	for _, change := range amend {
		change(&options)
	}
	cat, err := catalog.Open(t.Context(), catalog.Location{URL: r.folder})
	r.check(err)
	started, ended := make(chan Started), make(chan error)
	go func() { ended <- Run(t.Context(), cat, options, func(at Started) { started <- at }) }()
	select {
	case r.Started = <-started:
	case err := <-ended:
		t.Fatal(err)
	}
	t.Cleanup(func() { r.check(<-ended) })
	return r
}

func (r *rig) check(err error) {
	if r.Helper(); err != nil {
		r.Fatal(err)
	}
}

// want sends a request, such as "GET /path", whose body is JSON unless it is bytes. It checks the status.
func (r *rig) want(status int, token, line string, body any) string {
	r.Helper()
	data, raw := body.([]byte)
	if !raw && body != nil {
		data, _ = json.Marshal(body)
	}
	var method, path string
	_, _ = fmt.Sscan(line, &method, &path)
	request, err := http.NewRequest(method, r.URL+path, bytes.NewReader(data))
	r.check(err)
	if token != "" {
		request.Header.Set("Authorization", "Bearer "+token)
	}
	reply, err := http.DefaultTransport.RoundTrip(request)
	r.check(err)
	defer reply.Body.Close()
	text, _ := io.ReadAll(reply.Body)
	if reply.StatusCode != status {
		r.Errorf("%s with %.8q: %d %.200s, want %d", line, token, reply.StatusCode, text, status)
	}
	return string(text)
}

func (r *rig) token(project string) string {
	return gjson.Get(r.want(200, r.AdminToken, "POST /_api/tokens", api.Token{Name: "ci", Project: project}), "secret").Str
}

func (r *rig) client(token string) *remote.Client {
	client, err := remote.Open(r.Context(), r.URL, token, r.Logf)
	r.check(err)
	return client
}

func (r *rig) site(files map[string]string) string {
	dir := r.TempDir()
	for name, text := range files {
		r.check(os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666))
	}
	return dir
}

// upload sends a folder as a client does, and waits for its job.
func (r *rig) upload(project, dir string, amend func(*api.Request)) (job api.Job, sent remote.Sent) {
	r.Helper()
	client := r.client(r.AdminToken)
	cat, err := catalog.New(r.Context(), client)
	r.check(err)
	src, err := source.Open(r.Context(), dir, source.Options{})
	r.check(err)
	defer src.Close()
	job, sent, err = client.Submit(r.Context(), capture.Request{Source: src, Repo: cat.Repo(project), Settings: config.DefaultCapture(), Rules: config.Default().Rules}, amend)
	r.check(err)
	return r.await(job), sent
}

func (r *rig) await(job api.Job) (ended api.Job) {
	ctx, cancel := context.WithTimeout(r.Context(), time.Minute)
	defer cancel()
	client := r.client(r.AdminToken)
	_, _ = client.Await(ctx, job, nil)
	r.check(client.Call(ctx, http.MethodGet, "jobs/"+job.ID, nil, &ended))
	return ended
}

func (r *rig) job(project string) api.Job {
	r.Helper()
	job, _ := r.upload(project, r.site(onePage), asIs)
	if job.State != api.Done {
		r.Fatalf("%+v", job)
	}
	return job
}

var onePage = map[string]string{"index.html": "page"}

func asIs(*api.Request) {}

func fileOf(text string) api.File {
	return api.File{Hash: manifest.Blob(fmt.Sprintf("%x", sha256.Sum256([]byte(text)))), Size: int64(len(text))}
}
