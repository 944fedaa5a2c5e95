//go:build unix

package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/onionskin/onionskin/backend/browser"
	"github.com/onionskin/onionskin/backend/catalog"
	"github.com/onionskin/onionskin/backend/manifest"
)

// team has a real repository, which builds a site of two pages, and a store.
type team struct {
	*testing.T
	origin, store string
	// env is added to that of every command.
	env []string
}

func newTeam(t *testing.T) *team {
	if _, err := browser.Find(os.Getenv("ONIONSKIN_BROWSER")); err != nil && os.Getenv("CI") == "" {
		t.Skip(err)
	}
	m := &team{T: t, origin: t.TempDir(), store: t.TempDir()}
	m.git(m.origin, "init", "-q", "-b", "main")
	m.commit(map[string]string{
		"src/a.html": page("red"), "src/b.html": page("red"), "package-lock.json": "1", ".gitignore": "out\nnode_modules\n",
		"onionskin.config.json": `{"repo": "web", "offline": true, "viewports": ["800x100"], "buildCommand": "rm -rf out; cp -R src out", "outputDir": "out"}`,
	})
	return m
}

func page(colour string) string { return `<body style="background: ` + colour + `">` }

func (m *team) command(dir string, env []string, name string, args ...string) *exec.Cmd {
	cmd := exec.Command(name, args...)
	// Neither the developer's git nor the CI that runs this test may show through.
	cmd.Dir, cmd.Env = dir, append([]string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + m.store + "-home", "TMPDIR=" + os.TempDir(), "GIT_CONFIG_NOSYSTEM=1",
		"ONIONSKIN_BROWSER=" + os.Getenv("ONIONSKIN_BROWSER"), "ONIONSKIN_STORE=" + m.store,
		"GIT_AUTHOR_NAME=Tester", "GIT_AUTHOR_EMAIL=t@example.test", "GIT_COMMITTER_NAME=Tester", "GIT_COMMITTER_EMAIL=t@example.test",
	}, slices.Concat(m.env, env)...)
	return cmd
}

func (m *team) git(dir string, args ...string) string {
	m.Helper()
	out, err := m.command(dir, nil, "git", args...).CombinedOutput()
	if err != nil {
		m.Fatalf("git %v: %v\n%s", args, err, out)
	}
	return strings.TrimSpace(string(out))
}

func (m *team) write(dir string, files map[string]string) {
	for name, text := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			m.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o777); err != nil {
			m.Fatal(err)
		}
	}
}

func (m *team) commit(files map[string]string) string {
	m.write(m.origin, files)
	m.git(m.origin, "add", "-A")
	m.git(m.origin, "commit", "-q", "--allow-empty", "-m", "change")
	return m.git(m.origin, "rev-parse", "HEAD")
}

// branch commits on a new branch, and goes back to main.
func (m *team) branch(name, from string, files map[string]string) string {
	m.git(m.origin, "checkout", "-q", "-b", name, from)
	defer m.git(m.origin, "checkout", "-q", "main")
	return m.commit(files)
}

// checkout is what CI services make: one commit, detached.
func (m *team) checkout(commit string) string {
	dir := m.TempDir()
	m.git(dir, "init", "-q")
	m.git(dir, "remote", "add", "origin", "file://"+m.origin)
	m.git(dir, "fetch", "-q", "--depth=1", "origin", commit)
	m.git(dir, "checkout", "-q", "--detach", "FETCH_HEAD")
	return dir
}

type outcome struct {
	gjson.Result
	code int
	log  string
}

func (m *team) run(dir string, env []string, args ...string) outcome {
	var stdout, stderr bytes.Buffer
	cmd := m.command(dir, env, "onionskin", append(args, "--json")...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	_ = cmd.Run()
	return outcome{gjson.Parse(stdout.String()), cmd.ProcessState.ExitCode(), stderr.String()}
}

func (m *team) event(name, ref string, payload map[string]any) []string {
	payload["repository"] = map[string]string{"default_branch": "main"}
	text, _ := json.Marshal(payload)
	dir := m.TempDir()
	m.write(dir, map[string]string{"event.json": string(text)})
	return []string{"GITHUB_ACTIONS=true", "GITHUB_EVENT_NAME=" + name, "GITHUB_REF=" + ref, "GITHUB_RUN_ID=1", "GITHUB_EVENT_PATH=" + dir + "/event.json"}
}

func (m *team) pull(number int, head, base string) []string {
	return m.event("pull_request", fmt.Sprintf("refs/pull/%d/merge", number), map[string]any{"pull_request": map[string]any{
		"number": number, "title": "A change", "head": map[string]string{"ref": head, "sha": m.git(m.origin, "rev-parse", head)}, "base": map[string]string{"ref": base},
	}})
}

func (m *team) push(commit string, args ...string) outcome {
	m.Helper()
	o := m.run(m.checkout(commit), m.event("push", "refs/heads/main", map[string]any{}), append([]string{"ci", "run"}, args...)...)
	if o.code != 0 {
		m.Fatalf("the push of %.7s: exit %d\n%s", commit, o.code, o.log)
	}
	return o
}

func (m *team) review(number int, head, base string, args ...string) outcome {
	return m.run(m.checkout(head), m.pull(number, head, base), append([]string{"ci", "run"}, args...)...)
}

// want checks the differences, as "status id", the exit code that goes with them, and the base's reason.
func (m *team) want(o outcome, reason string, differences ...string) {
	m.Helper()
	var got []string
	for _, shot := range o.Get(`shots.#(status!="unchanged")#`).Array() {
		got = append(got, shot.Get("status").Str+" "+shot.Get("id").Str)
	}
	if !slices.Equal(got, differences) || o.code != min(1, len(differences)) || !strings.Contains(o.Get("baseReason").Str, reason) {
		m.Errorf("got %v against %q, exit %d; want %v against %q\n%s", got, o.Get("baseReason").Str, o.code, differences, reason, o.log)
	}
}

func (m *team) repo() *catalog.Repo {
	cat, err := catalog.Open(m.Context(), catalog.Location{URL: m.store})
	if err != nil {
		m.Fatal(err)
	}
	return cat.Repo("web")
}

func (m *team) latest() string {
	pointer, err := m.repo().Pointer(m.Context(), manifest.PointerName{Kind: manifest.Latest, Branch: "main"})
	if err != nil {
		m.Fatal(err)
	}
	return pointer.Build
}
