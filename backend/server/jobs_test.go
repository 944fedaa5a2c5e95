package server

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/onionskin/onionskin/backend/api"
	"github.com/onionskin/onionskin/backend/forge"
	"github.com/onionskin/onionskin/backend/forge/forgetest"
)

func TestAProjectsSettingsOverrideAnUploads(t *testing.T) {
	r := start(t)
	const offer = "on offer: chromium, edge, brave, opera"
	for reason, p := range map[string]api.Project{
		"no such target); " + offer: {Targets: []string{"firefox"}}, "not installed); " + offer: {Targets: []string{"edge", "absent"}},
		"up to 3": {Targets: []string{"chromium", "edge", "brave", "opera"}}, "each once": {Targets: []string{"edge", "edge"}},
		"wide": {Viewports: []string{"wide"}}, "threshold": {Threshold: new(2.0)}, "like acme/web": {GitHub: "https://github.com/acme/web"},
	} {
		p.Name = "web"
		if text := r.want(400, r.AdminToken, "PUT /_api/projects", p); !strings.Contains(text, reason) {
			t.Errorf("%q, want %q", text, reason)
		}
	}
	r.want(200, r.AdminToken, "PUT /_api/projects", api.Project{
		Name: "web", DefaultBranch: "trunk", Viewports: []string{"300x200"}, Threshold: new(0.5), MaxChanged: new(7.0), Targets: []string{"edge", "chromium", "brave"},
	})
	r.job("web")
	got := ""
	for _, q := range r.browser.requests {
		got += fmt.Sprintf("%q %s %d %v %v; ", q.Settings.Target, q.Info.DefaultBranch, q.Settings.Viewports[0].Width, q.Rules.Threshold, q.Rules.MaxChanged)
	}
	if want := `"edge" trunk 300 0.5 7; "" trunk 300 0.5 7; "brave" trunk 300 0.5 7; `; got != want {
		t.Errorf("the browsers were asked for %s want %s", got, want)
	}
}

func TestAnUploadCannotReachIntoTheServer(t *testing.T) {
	r := start(t)
	job, _ := r.upload("web", r.site(onePage), func(q *api.Request) {
		s := &q.Settings
		s.Browser, s.Target, s.Workers, s.IgnoreModules = "a-program", "a-target", 50, []string{"**"}
		s.Site.Headers, s.Site.Cookies = map[string]string{"X-Path": "${PATH}"}, map[string]string{"path": "${PATH}"}
		q.Repo, q.Info.Repo, q.Targets, q.ServerURL = "other", "other", []string{"edge", "brave"}, "https://elsewhere.test"
	})
	if job.State != api.Done || job.Repo != "web" || len(r.browser.requests) != 1 {
		t.Fatalf("%+v took %d captures", job, len(r.browser.requests))
	}
	q := r.browser.requests[0]
	if s := q.Settings; s.Browser+s.Target != "" || s.Workers+len(s.IgnoreModules)+len(s.Site.Headers)+len(s.Site.Cookies) != 0 || q.Guard == nil {
		t.Errorf("the browser was asked for %+v", q)
	}
	if build := r.want(200, r.AdminToken, "GET /_api/store/web/builds/"+job.ID+".json", nil); gjson.Get(build, "repo").Str != "web" {
		t.Error(build)
	}
}

func TestAServerThatOnlyHosts(t *testing.T) {
	r := start(t, func(o *Options) { o.Targets = nil })
	job := r.job("web")
	if !job.Outcome.HostedOnly || job.Outcome.LiveURL != r.URL+"/_live/web/"+job.ID+"/" {
		t.Errorf("%+v", job.Outcome)
	}
	draft := map[string]any{"id": "draft", "draft": true, "files": api.Files{"index.html": fileOf("page")}}
	if text := r.want(400, r.AdminToken, "POST /_api/jobs?repo=web", draft); !strings.Contains(text, "only hosts") {
		t.Error(text)
	}
}

func TestTheLastFailurePostsOneStatusAndASuccessClearsIt(t *testing.T) {
	github, commit := forgetest.Start(t), strings.Repeat("c0ffee00", 5)
	r := start(t, func(o *Options) { o.GitHub = forge.Access{Token: forgetest.AppToken, API: github.API} })
	upload := func(failure error, want string) api.Job {
		t.Helper()
		r.browser.mu.Lock()
		r.browser.failure = failure
		r.browser.mu.Unlock()
		job, _ := r.upload(forgetest.Repository, r.site(onePage), func(q *api.Request) { q.Info.Commit = commit })
		got := ""
		for deadline := time.Now().Add(time.Minute); len(got) < len(want) && time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
			got = ""
			for _, status := range github.Statuses(commit, "UI Capture") {
				got += status.State + " "
			}
		}
		if got != want {
			t.Fatalf("the statuses are %q, want %q: %+v", got, want, job)
		}
		return job
	}
	upload(nil, "")
	failed := upload(errors.New("it broke"), "error ")
	if failed.State != api.Failed || len(r.browser.requests) != 4 || !strings.HasSuffix(github.Statuses(commit, "UI Capture")[0].URL, failed.ID) {
		t.Errorf("%+v after %d captures", failed, len(r.browser.requests))
	}
	upload(nil, "success error ")

	r.want(409, r.AdminToken, "POST /_api/jobs/"+failed.ID+"/cancel", nil)
	r.want(200, r.AdminToken, "POST /_api/jobs/"+failed.ID+"/retry", nil)
	if again := r.await(api.Job{ID: failed.ID}); again.State != api.Done || again.Outcome.Build != failed.ID+"-2" {
		t.Errorf("the retry: %+v", again)
	}
	if metrics := r.want(200, "", "GET /metrics", nil); !strings.Contains(metrics, `onionskin_jobs{state="done"} 3`) {
		t.Error(metrics)
	}
}

func TestRunningAnOldJobAgainLeavesItsBranchAtTheNewerOne(t *testing.T) {
	r := start(t)
	onMain := func(q *api.Request) { q.Info.Branch = "main" }
	old, _ := r.upload("web", r.site(onePage), onMain)
	newer, _ := r.upload("web", r.site(onePage), onMain)
	retry := func() api.Job {
		r.want(200, r.AdminToken, "POST /_api/jobs/"+old.ID+"/retry", nil)
		old.State = api.Queued
		return r.await(old)
	}
	retry()
	listed := gjson.Get(r.want(200, r.AdminToken, "GET /_api/store/web/index.json", nil), "builds.#.id").Raw
	if want := fmt.Sprintf(`["%s","%[2]s-2","%[2]s"]`, newer.ID, old.ID); listed != want {
		t.Errorf("the builds are %s, want %s", listed, want)
	}

	r.check(os.RemoveAll(filepath.Join(r.folder, "web", "blobs")))
	if job := retry(); job.State != api.Failed || !strings.Contains(job.Error, "upload them again") {
		t.Errorf("without its files: %+v", job)
	}
}
