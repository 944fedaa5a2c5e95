//go:build unix

package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/onionskin/onionskin/backend/catalog"
	"github.com/onionskin/onionskin/backend/forge/forgetest"
	"github.com/onionskin/onionskin/backend/review"
	"github.com/onionskin/onionskin/backend/store/storetest"
)

// hosted is a team on GitHub.
type hosted struct {
	*team
	github *forgetest.GitHub
	cat    *catalog.Catalog
}

func onGitHub(t *testing.T, s3 *storetest.Server, options string) *hosted {
	h := &hosted{team: newTeam(t), github: forgetest.Start(t)}
	h.env = []string{"GITHUB_API_URL=" + h.github.API, "GITHUB_SERVER_URL=https://github.test", "GITHUB_REPOSITORY=" + forgetest.Repository, "GITHUB_TOKEN=" + forgetest.AppToken}
	location := catalog.Location{URL: h.store}
	if s3 != nil {
		location = s3.Config("ui")
		h.env = append(append(h.env, s3.Env()...), "ONIONSKIN_STORE="+location.URL)
	}
	var err error
	if h.cat, err = catalog.Open(t.Context(), location); err != nil {
		t.Fatal(err)
	}
	h.commit(map[string]string{
		".github/CODEOWNERS": "* @acme/web\n/src/b.html @acme/design @lead\n", ".gitignore": "out\nartifacts\n",
		// The build writes its environment into the site, as some bundlers do.
		"onionskin.config.json": `{"repo": "web", "offline": true, "viewports": ["800x100"], "outputDir": "src",
			"buildCommand": "env | tee src/env.txt", "viewerUrl": "https://viewer.test/", ` + options + `}`,
	})
	return h
}

// open opens or updates a pull request, and returns its head.
func (h *hosted) open(number int, branch, author string, labels ...string) string {
	head := h.git(h.origin, "rev-parse", branch)
	h.github.SetPull(number, forgetest.Pull{Title: "Change " + branch, Author: author, Head: head, Labels: labels})
	return head
}

// on does something with a branch checked out.
func (h *hosted) on(branch string, do func()) {
	h.git(h.origin, "checkout", "-q", branch)
	defer h.git(h.origin, "checkout", "-q", "main")
	do()
}

func (h *hosted) wantStatus(o outcome, code int, commit, want string) {
	h.Helper()
	got := "none"
	if statuses := h.github.Statuses(commit, "UI Review"); len(statuses) > 0 {
		got = statuses[0].State + ": " + statuses[0].Description
	}
	if got != want || o.code != code || strings.Contains(o.log+o.Raw, "_secret") {
		h.Fatalf("status %q, exit %d; want %q, exit %d\n%s", got, o.code, want, code, o.log)
	}
}

// comment returns a pull request's one comment, which must hold each text.
func (h *hosted) comment(number int, texts ...string) string {
	h.Helper()
	comments := h.github.Comments(number)
	if len(comments) != 1 {
		h.Fatalf("%d comments on %d", len(comments), number)
	}
	for _, text := range texts {
		if !strings.Contains(comments[0].Body, text) {
			h.Errorf("the comment lacks %q:\n%s", text, comments[0].Body)
		}
	}
	return comments[0].Body
}

// token names the first change of a review, as the viewer does.
func (h *hosted) token(o outcome) string {
	base, _ := h.cat.Repo("web").Build(h.Context(), o.Get("base").Str)
	head, _ := h.cat.Repo("web").Build(h.Context(), o.Get("head").Str)
	c, err := review.Builds(h.Context(), h.cat, base, head)
	if err != nil {
		h.Fatal(err)
	}
	for _, pair := range c.Shots {
		if pair.Reviewable() {
			return pair.Token()
		}
	}
	return ""
}

func (h *hosted) judge(o outcome, verdict, token string) outcome {
	return h.run(h.origin, []string{"GITHUB_TOKEN=" + token}, "approve", "--base", o.Get("base").Str, "--head", o.Get("head").Str, "--"+verdict, h.token(o))
}

func (h *hosted) acceptInViewer(o outcome) {
	view := h.command(h.origin, []string{"GITHUB_TOKEN=" + forgetest.UserToken}, "onionskin", "view", "--no-open")
	printed, _ := view.StdoutPipe()
	if err := view.Start(); err != nil {
		h.Fatal(err)
	}
	h.Cleanup(func() { _, _ = view.Process.Kill(), view.Wait() })
	address, _ := bufio.NewReader(printed).ReadString('?')
	address = strings.TrimSuffix(address, "/?")
	posted := make(chan struct{})
	h.github.Use(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if next.ServeHTTP(w, r); r.Method == http.MethodPost {
			close(posted)
		}
	})
	defer h.github.Use(nil)
	body, _ := json.Marshal(map[string]any{"base": o.Get("base").Str, "head": o.Get("head").Str, "verdict": "accepted", "changes": []string{h.token(o)}})
	request, _ := http.NewRequest(http.MethodPost, address+"/web/approvals", bytes.NewReader(body))
	request.Header.Set("Origin", address)
	reply, err := http.DefaultClient.Do(request)
	if err != nil || reply.Body.Close() != nil || reply.StatusCode != http.StatusOK {
		h.Fatal(reply, err)
	}
	<-posted
}

func TestATeamsWeek(t *testing.T) {
	s3 := storetest.MinIO(t)
	s3.AllowAnonymousReads(t)
	h := onGitHub(t, &s3, `"requireReview": ["*[bot]", "dev"], "publicUrl": "`+s3.Endpoint+"/"+storetest.Bucket+`/ui"`)
	h.push("main")

	t.Log("A pull request with a change")
	h.branch("recolour", "main", map[string]string{"src/b.html": page("blue")})
	head := h.open(1, "recolour", "dev")
	dir, summary := h.checkout(head), filepath.Join(t.TempDir(), "summary.md")
	first := h.run(dir, append(h.pull(1, "recolour", "main"), "GITHUB_STEP_SUMMARY="+summary), "ci", "run")
	h.wantStatus(first, 0, head, "pending: 1 modified")
	fingerprint := first.Get("fingerprint").Str
	body := h.comment(1, "b.html", "<!-- ui-review fp="+fingerprint+" -->", "<!-- ui-owners @acme/design,@lead -->", "https://viewer.test/?r=web")
	reply, err := http.Get(regexp.MustCompile(`http://[^"]+_thumbnails[^"]+`).FindString(body))
	if err != nil || reply.Body.Close() != nil || reply.Header.Get("Content-Type") != "image/png" {
		t.Errorf("the thumbnail: %v, %v", reply, err)
	}
	shown, _ := os.ReadFile(summary)
	results, _ := os.ReadFile(filepath.Join(dir, "artifacts", "results.json"))
	if !strings.Contains(string(shown), "issuecomment") || gjson.GetBytes(results, "shots.0.owners.1").Str != "@lead" {
		t.Errorf("summary %s\nresults %s", shown, results)
	}
	index, _ := h.cat.Index(t.Context(), 0)
	if r := index.Repos[0].Results[0]; fmt.Sprint(r.Pull.Title, r.Pull.Author, r.Owners, r.Fingerprint) != "Change recolourdev[@acme/design,@lead]"+fingerprint || r.Tool == "" {
		t.Errorf("the index has %+v", r)
	}

	t.Log("Verdicts, with a token and without")
	h.wantStatus(h.judge(first, "reject", forgetest.UserToken), 0, head, "failure: 1 modified; changes rejected")
	h.wantStatus(h.judge(first, "accept", ""), 0, head, "failure: 1 modified; changes rejected")
	stamped := h.github.Comments(1)[0]
	stamped.Body += "\n<!-- ui-approved fp=" + fingerprint + " -->"
	h.github.Put(stamped)

	t.Log("A rebase")
	h.push(h.commit(map[string]string{"src/a.html": page("green")}))
	h.on("recolour", func() { h.git(h.origin, "rebase", "-q", "main") })
	head = h.open(1, "recolour", "dev")
	h.wantStatus(h.review(1, "recolour", "main"), 0, head, "success: 1 modified; approved")
	h.comment(1, head, "<!-- ui-review fp="+fingerprint+" -->", "<!-- ui-approved fp="+fingerprint+" -->")

	t.Log("A stacked pull request, by someone who needs no review")
	h.branch("stacked", "recolour", map[string]string{"src/c.html": page("gold")})
	head = h.open(2, "stacked", "lead")
	h.wantStatus(h.review(2, "stacked", "recolour"), 0, head, "success: 1 added")
	if body := h.comment(2, "c.html"); strings.Contains(body, "b.html") || strings.Contains(body, "ui-review fp") {
		t.Error(body)
	}

	t.Log("A squash, and a bot's pull request")
	h.git(h.origin, "merge", "-q", "--squash", "recolour")
	h.push(h.commit(nil))
	h.branch("bump", "main", map[string]string{"package-lock.json": "2"})
	head = h.open(3, "bump", "renovate[bot]")
	h.wantStatus(h.review(3, "bump", "main"), 0, head, "success: No changes detected")
	h.on("bump", func() { h.commit(map[string]string{"src/a.html": page("lime")}) })
	head = h.open(3, "bump", "renovate[bot]")
	bumped := h.review(3, "bump", "main")
	h.wantStatus(bumped, 0, head, "pending: 1 modified")
	h.acceptInViewer(bumped)
	h.wantStatus(bumped, 0, head, "success: 1 modified; approved")

	t.Log("A page that fails, twice")
	h.branch("broken", "main", map[string]string{"src/b.html": `<script>location = "/gone"</script>`})
	seen := map[string]bool{}
	for range 2 {
		h.on("broken", func() { h.commit(nil) })
		head = h.open(4, "broken", "dev")
		o := h.review(4, "broken", "main")
		h.wantStatus(o, 2, head, "error: Visual regression failed")
		seen[o.Get("fingerprint").Str] = true
	}
	if h.comment(4, "CAUTION", "b.html"); len(seen) != 2 {
		t.Error("a fingerprint covers a shot that was not seen")
	}

	t.Log("Two racing builds, and the older once more")
	older := h.branch("race", "main", map[string]string{"src/a.html": page("navy")})
	olderRun, olderDir := h.pull(5, "race", "main"), h.checkout(older)
	h.on("race", func() { h.commit(map[string]string{"src/a.html": page("green"), "src/d.html": page("pink")}) })
	head = h.open(5, "race", "lead")
	var racing sync.WaitGroup
	racing.Go(func() { h.run(olderDir, olderRun, "ci", "run") })
	newer := h.review(5, "race", "main")
	racing.Wait()
	h.wantStatus(h.run(olderDir, olderRun, "ci", "run"), 0, older, "success: 1 modified")
	h.wantStatus(newer, 0, head, "success: 1 added")
	h.comment(5, head, "d.html")

	objects, _ := h.cat.Store().List(t.Context(), "")
	for _, object := range objects {
		if text, _ := storetest.Get(t, h.cat.Store(), object.Key); strings.Contains(text, "_secret") {
			t.Errorf("%s holds a token", object.Key)
		}
	}
}

func TestLabelsAndFaultsOnGitHub(t *testing.T) {
	h := onGitHub(t, nil, `"requireReview": true`)
	h.push("main")
	h.branch("recolour", "main", map[string]string{"src/b.html": page("blue")})

	head := h.open(1, "recolour", "dev", "Skip-UI-Review")
	h.wantStatus(h.review(1, "recolour", "main"), 0, head, "success: Skipped by a label")

	h.open(1, "recolour", "dev", "full-ui-review")
	h.github.Use(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if r.Method == http.MethodPost {
			w.Header().Set("Retry-After", "0")
			w.WriteHeader(http.StatusServiceUnavailable)
		} else {
			next.ServeHTTP(w, r)
		}
	})
	o := h.review(1, "recolour", "main")
	h.github.Use(nil)
	h.wantStatus(o, 1, head, "success: Skipped by a label")
	build, err := h.repo().Build(t.Context(), o.Get("head").Str)
	if _, stored := h.repo().Result(t.Context(), o.Get("result").Str); err != nil || stored != nil || build.Counts.Captured != 2 {
		t.Errorf("a full review while GitHub is down: %+v, %v, %v", build, err, stored)
	}

	h.on("recolour", func() { h.commit(map[string]string{"onionskin.config.json": `{"buildCommand": "exit 3"}`}) })
	head = h.open(1, "recolour", "dev")
	h.wantStatus(h.review(1, "recolour", "main"), 2, head, "error: Visual regression failed")
	h.comment(1, "CAUTION", "exit status 3")

	queued := h.run(h.checkout("main"), h.event("merge_group", "refs/heads/gh-readonly-queue/main/pr-1", map[string]any{}), "ci", "review")
	h.wantStatus(queued, 0, h.git(h.origin, "rev-parse", "main"), "success: Reviewed on the pull request")
}

func TestAForkIsReviewedWithoutWriting(t *testing.T) {
	var refuse sync.Map
	s3 := storetest.FakeS3(t, func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if _, refused := refuse.Load(r.Method); refused {
				w.WriteHeader(http.StatusForbidden)
				_, _ = io.WriteString(w, "<Error><Code>AccessDenied</Code></Error>")
			} else {
				next.ServeHTTP(w, r)
			}
		})
	})
	h := onGitHub(t, &s3, `"publicUrl": "https://public.test"`)
	h.push("main")
	h.branch("recolour", "main", map[string]string{"src/b.html": page("blue")})
	head := h.open(1, "recolour", "stranger")
	env := append(h.event("pull_request", "refs/pull/1/merge", map[string]any{"pull_request": map[string]any{
		"number": 1, "base": map[string]string{"ref": "main"}, "head": map[string]any{"ref": "recolour", "sha": head, "repo": map[string]string{"full_name": "stranger/web"}},
	}}), "GITHUB_TOKEN="+forgetest.ReadToken)
	for _, c := range [][2]string{{http.MethodPut, "the merge-base with main"}, {http.MethodGet, "built here"}} {
		refuse.Store(c[0], true)
		dir := h.checkout(head)
		o := h.run(dir, env, "ci", "run")
		h.want(o, c[1], "changed /b.html")
		h.wantStatus(o, 1, head, "none")
		if page, _ := os.ReadFile(dir + "/artifacts/report.html"); !bytes.Contains(page, []byte("data:image/png")) || o.Get("fallback").Bool() != (c[0] == http.MethodGet) {
			t.Errorf("with %s refused: no report, or the wrong base\n%s", c[0], o.log)
		}
	}
}

func TestBuildkiteStepsAndShardsOnMachinesOfTheirOwn(t *testing.T) {
	h := onGitHub(t, nil, `"hosting": {"store": "`+t.TempDir()+`", "url": "https://stories.test"}`)
	config, _ := os.ReadFile(h.origin + "/onionskin.config.json")
	h.push(h.commit(map[string]string{"onionskin.config.json": strings.NewReplacer(`"src"`, `"out"`, "env | tee src/env.txt", "cp -R src out").Replace(string(config))}))
	h.branch("recolour", "main", map[string]string{"src/a.html": page("blue"), "src/b.html": page("blue")})
	head, bin := h.open(1, "recolour", "renovate[bot]"), t.TempDir()
	h.write(bin, map[string]string{"buildkite-agent": "#!/bin/sh\n{ echo \"$@\"; cat; } >> " + bin + "/calls\n"})
	step := func(args ...string) outcome {
		return h.run(h.checkout(head), []string{
			"PATH=" + bin + ":" + os.Getenv("PATH"), "BUILDKITE=true", "BUILDKITE_BUILD_ID=9", "BUILDKITE_BRANCH=recolour", "BUILDKITE_COMMIT=" + head,
			"BUILDKITE_PULL_REQUEST=1", "BUILDKITE_PULL_REQUEST_BASE_BRANCH=main", "BUILDKITE_PIPELINE_DEFAULT_BRANCH=main", "BUILDKITE_REPO=git@github.test:acme/web.git",
		}, append([]string{"ci"}, args...)...)
	}
	h.wantStatus(step("build"), 0, head, "none")
	second := step("review", "--shard", "2/2")
	if h.wantStatus(second, 0, head, "none"); second.Get("waiting").Raw != "[1]" {
		t.Errorf("the first shard to finish printed %s", second.Raw)
	}
	h.wantStatus(step("review", "--shard", "1/2"), 0, head, "pending: 2 modified")

	storybook, _ := filepath.Abs("../../build/work/cases-storybook")
	if _, err := os.Stat(storybook); err != nil && os.Getenv("CI") == "" {
		t.Skip("make test builds the Storybook")
	}
	built := step("build", "--source", storybook)
	if s := h.github.Statuses(head, "Storybook"); len(s) != 1 || !strings.HasSuffix(s[0].Description, " stories published") || s[0].URL != built.Get("storybook").Str || !strings.Contains(s[0].URL, head) {
		t.Errorf("the Storybook's status: %+v\n%s", s, built.log)
	}
	calls, _ := os.ReadFile(bin + "/calls")
	for _, want := range []string{"annotate --style warning", "#issuecomment-1", "artifact upload artifacts/results.json;", "stories published](<https://stories.test/"} {
		if !strings.Contains(string(calls), want) {
			t.Errorf("the agent was not given %q:\n%s", want, calls)
		}
	}
}
