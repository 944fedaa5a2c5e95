//go:build unix

package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/onionskin/onionskin/backend/api"
	"github.com/onionskin/onionskin/backend/browser"
	"github.com/onionskin/onionskin/backend/forge/forgetest"
)

func TestUploadExitsAsCheckDoes(t *testing.T) {
	t.Parallel()
	m := newTeam(t)
	program, err := browser.Find(os.Getenv("ONIONSKIN_BROWSER"))
	m.check(err)
	server := m.serve(nil, "--target", "second="+program, "--shard-size", "2")
	run := func(code int, args ...string) outcome {
		t.Helper()
		o := m.run(m.origin, server.env(), args...)
		if o.code != code {
			t.Fatalf("%v: exit %d, want %d\n%s%s", args, o.code, code, o.Raw, o.log)
		}
		return o
	}
	run(0, "projects", "set", "web", "--target", "chromium,second", "--viewport", "300x100")
	m.commit(map[string]string{"src/c.html": page("gold")})
	first := run(2, "upload", "src", "--wait")
	wantLogged(t, m.ask(server, "jobs/"+first.Get("head").Str+"?details"), "in 3 shards")
	run(0, "approve")
	if same := run(0, "upload", "src", "--wait"); same.Get("unchanged").Int() != 6 || !strings.Contains(same.log, "Sent 0 of 3") {
		t.Error(same.Raw, same.log)
	}
	m.write(m.origin, map[string]string{"src/b.html": page("blue")})
	edited := run(1, "upload", "src", "--wait")
	job := m.ask(server, "jobs/"+edited.Get("head").Str)
	if edited.Get("changed").Int() != 2 || job.Get("outcome.counts.inherited").Int() != 4 || job.Get("outcome.changes.changed").Int() != 2 || !strings.Contains(edited.Raw, "300x100") {
		t.Error(edited.Raw, job.Raw)
	}

	run(0, "upload", "src")
	if stale := run(2, "approve"); !strings.Contains(stale.Raw, "no check to approve") {
		t.Error(stale.Raw)
	}
	run(0, "projects", "set", "web", "--target", "chromium")
	if fewer := run(1, "upload", "src", "--wait"); fewer.Get("[changed,removed]").Raw != "[1,3]" {
		t.Errorf("the baseline did not outlive a change of targets: %s", fewer.Raw)
	}
	run(2, "tokens", "create", "both", "--admin", "--repo", "web")
	if checks := run(0, "doctor").Get(`checks.#(name=="browser").detail`).Str; checks != "the server offers chromium, second" {
		t.Error(checks)
	}
}

func TestAPageCannotReachItsServer(t *testing.T) {
	t.Parallel()
	m := newTeam(t)
	var reached atomic.Bool
	allowed := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { reached.Store(true) }))
	defer allowed.Close()
	server, site := m.serve(nil, "--allow", "127.0.0.1", "--verbose"), m.TempDir()
	m.write(site, map[string]string{"index.html": fmt.Sprintf(`<img src="%s/a.png"><img src="%[2]s/_api/from-a-page">
		<script>fetch("%[2]s/_api/from-a-page", {method: "POST", mode: "no-cors"}).catch(() => {})</script>`, allowed.URL, server.url)})
	o := m.upload(server, "web", site, "--offline=false").outcome()
	notes := m.ask(server, "store/web/builds/"+o.Get("head").Str+".json").Get("shots.0.notes").Raw
	if !reached.Load() || strings.Contains(server.log.String(), "from-a-page") || !strings.Contains(notes, "own address") {
		t.Errorf("the allowed server was reached: %v; the notes are %s", reached.Load(), notes)
	}
}

func TestCIRunsThroughAServer(t *testing.T) {
	t.Parallel()
	h := onGitHub(t, nil, `"requireReview": true`)
	server := h.serve([]string{"GITHUB_TOKEN=" + forgetest.UserToken})
	h.run(h.origin, server.env(), "projects", "set", "web", "--github", forgetest.Repository)
	token := h.run(h.origin, server.env(), "tokens", "create", "ci").Get("secret").Str
	// The runs have neither a store nor a browser.
	unused := t.TempDir()
	h.env = append(h.env, "ONIONSKIN_SERVER="+server.url, api.TokenVariable+"="+token, "ONIONSKIN_STORE="+unused, "ONIONSKIN_BROWSER="+unused+"/none")
	h.commit(map[string]string{"onionskin.config.json": `{"repo": "web", "offline": true, "viewports": ["800x100"], "outputDir": "src", "buildCommand": "true", "requireReview": true}`})
	if base := h.push("main"); base.Get("captured").Int() != 2 || base.Get("build").Str != h.latest() {
		t.Fatal(base.Raw)
	}

	h.branch("recolour", "main", map[string]string{"src/b.html": page("blue")})
	head := h.open(1, "recolour", "dev")
	o := h.review(1, "recolour", "main")
	h.wantStatus(o, 0, head, "pending: 1 modified")
	h.comment(1, "b.html", server.url+"/?r=web")

	body, _ := json.Marshal(map[string]any{"base": o.Get("base").Str, "head": o.Get("head").Str, "verdict": "accepted", "changes": []string{h.token(o)}})
	request, _ := http.NewRequest(http.MethodPost, server.url+"/web/approvals", bytes.NewReader(body))
	request.Header = http.Header{"Origin": {server.url}, "Authorization": {"Bearer " + token}}
	if reply, err := http.DefaultClient.Do(request); err != nil || reply.Body.Close() != nil || reply.StatusCode != http.StatusOK {
		t.Fatal(reply, err)
	}
	h.until("the status followed", func() bool { return h.github.Statuses(head, "UI Review")[0].State != "pending" })
	h.wantStatus(o, 0, head, "success: 1 modified; approved")
	if written, _ := os.ReadDir(unused); len(written) > 0 || strings.Contains(server.log.String(), token) {
		t.Errorf("the runs wrote %v, or the server logged their token", written)
	}
}
