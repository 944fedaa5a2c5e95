package server

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/onionskin/onionskin/backend/api"
	"github.com/onionskin/onionskin/backend/remote"
)

func TestEveryRouteRefusesTheWrongToken(t *testing.T) {
	r := start(t)
	revoked := r.token("web")
	r.want(200, revoked, "GET /_api/session", nil)
	id := gjson.Get(r.want(200, r.AdminToken, "GET /_api/tokens", nil), `#(project=="web").id`).Str
	r.want(200, r.AdminToken, "DELETE /_api/tokens/"+id, nil)
	own, other := r.token("web"), r.token("other")
	job := r.job("web")
	build := "web/builds/" + job.ID + ".json"
	reads := []string{
		"GET /_api/jobs/" + job.ID, "GET /_api/list?folder=web/builds", "GET /_api/store/" + build, "HEAD /_api/store/" + build, "GET /" + build,
	}
	lists := []string{"GET /_api/jobs", "GET /_api/projects", "GET /_api/folders", "GET /_api/store/format.json", "GET /index.json"}
	writes := []string{
		"POST /_api/missing?repo=web", "POST /_api/archive?repo=web", "POST /_api/jobs?repo=web", "POST /web/approvals",
		"POST /_api/jobs/" + job.ID + "/cancel", "POST /_api/jobs/" + job.ID + "/retry",
		"PUT /_api/store/web/flaky.json", "PUT /_api/store/_thumbnails/web/a.png", "DELETE /_api/store/web/pending/a.json",
	}
	members := []string{"GET /_api/instances"}
	admins := []string{"PUT /_api/projects", "GET /_api/tokens", "POST /_api/tokens", "DELETE /_api/tokens/any"}
	all := func(status int, token string, groups ...[]string) {
		t.Helper()
		for _, group := range groups {
			for _, line := range group {
				r.want(status, token, line, nil)
			}
		}
	}
	live := []string{"GET /_live/web/" + job.ID + "/"}
	for _, token := range []string{"", "osk_unknown", revoked} {
		all(401, token, reads, live, lists, members, writes, admins, []string{"GET /_api/session"})
	}
	all(403, other, reads, live, writes, admins)
	all(403, own, admins)
	all(200, own, reads, lists, members)
	all(303, own, live)
	all(200, "", []string{"GET /", "GET /healthz", "GET /readyz", "GET /metrics"})
	for _, line := range lists {
		if text := r.want(200, other, line, nil); strings.Contains(text, `"web"`) {
			t.Errorf("%s shows another project: %s", line, text)
		}
	}

	r.want(200, r.AdminToken, "PUT /_api/projects", api.Project{Name: "web", Public: true})
	all(200, "", reads, lists)
	all(200, other, reads)
	all(401, "", members, writes, admins, []string{"GET /_api/list?folder=other/builds"})
	for token, shown := range map[string]bool{"": false, own: true} {
		if text := r.want(200, token, "GET /_api/jobs/"+job.ID+"?details", nil); strings.Contains(text, `"tasks"`) != shown {
			t.Errorf("with the token %q, a public job is %s", token, text)
		}
	}
	all(403, other, writes)
	if _, err := remote.Open(t.Context(), r.URL, revoked, t.Logf); !errors.Is(err, fs.ErrPermission) {
		t.Errorf("a revoked token opened a server with a public project: %v", err)
	}
	r.want(200, r.AdminToken, "PUT /_api/projects", api.Project{Name: "web"})
	all(401, "", reads)

	r.check(filepath.WalkDir(r.folder, func(path string, _ fs.DirEntry, err error) error {
		if text, _ := os.ReadFile(path); strings.Contains(string(text), "osk_") {
			t.Errorf("%s holds a token", path)
		}
		return err
	}))
}

func TestAClientCannotBreakTheStoresRules(t *testing.T) {
	r := start(t)
	own, build := r.token("web"), "/_api/store/web/builds/"+r.job("web").ID+".json"
	secret := "other/builds/" + r.job("other").ID + ".json"
	for line, status := range map[string]int{
		"PUT " + build: 412, "DELETE " + build: 403, "PUT /_api/store/format.json": 403, "PUT /_api/store/index.html": 403,
		"PUT /_api/store/web/page.html": 403, "PUT /_api/store/web/Trash/a.png": 403, "PUT /_api/store/_viewer/a.json": 403,
		"PUT /_api/store/web/blobs/" + string(fileOf("other").Hash): 400, "PUT /_api/store/web/blobs/" + string(fileOf("{}").Hash): 200,
		"GET /_api/store/web/..%2F" + secret: 404, "PUT /_api/store/web/..%2Fother/flaky.json": 403, "GET /_api/store/index.json": 404,
	} {
		r.want(status, own, line, []byte("{}"))
	}
	for _, folder := range []string{"web/../other", "web/..", "web/../other/builds"} {
		if text := r.want(200, own, "GET /_api/list?folder="+folder, nil); strings.Contains(text, "other") {
			t.Errorf("the list of %s is %s", folder, text)
		}
	}
	for line, status := range map[string]int{"GET /_api/store/_server/server.db": 403, "GET /_server/server.db": 403, "GET /_api/store/_SERVER/server.db": 404} {
		r.want(status, r.AdminToken, line, nil)
	}
}
