//go:build unix

package main

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"
)

func TestAPullRequestShowsOnlyItsOwnChange(t *testing.T) {
	m := newTeam(t)
	first := m.push("main")
	if again := m.push("main"); again.Get("build").Str != first.Get("build").Str {
		t.Error("a second run of one commit made another build")
	}
	head := m.branch("recolour", "main", map[string]string{"src/b.html": page("blue")})
	if moved := m.push(m.commit(map[string]string{"src/a.html": page("green")})); moved.Get("captured").Int() != 1 || moved.Get("inherited").Int() != 1 {
		t.Errorf("main's second commit: %s", moved.Raw)
	}
	m.want(m.review(1, "recolour", "main"), "the merge-base with main", "changed /b.html")

	m.git(m.origin, "checkout", "-q", "-b", "test-merge", "main")
	m.git(m.origin, "merge", "-q", "--no-ff", "-m", "merge", "recolour")
	merged := m.run(m.checkout("test-merge"), m.pull(1, "recolour", "main"), "ci", "run")
	m.want(merged, "the first parent of the test merge", "changed /b.html")
	result, err := m.repo().Result(t.Context(), merged.Get("result").Str)
	if err != nil || result.Commit != head || result.Pull.Number != 1 || result.Fallback {
		t.Errorf("the result is not on the pull request's head: %+v, %v", result, err)
	}

	m.branch("stacked", "recolour", map[string]string{"src/c.html": page("gold")})
	m.want(m.review(2, "stacked", "recolour"), "the merge-base with recolour", "added /c.html")

	for step, env := range map[string][]string{"review": m.event("push", "refs/heads/main", map[string]any{}), "baseline": m.pull(1, "recolour", "main")} {
		if o := m.run(m.checkout("main"), env, "ci", step); o.code != 0 || !o.Get("skipped").Exists() {
			t.Errorf("ci %s, where it does not apply: exit %d, %s", step, o.code, o.Raw)
		}
	}
}

func TestALateBuildDoesNotMoveTheLatestBack(t *testing.T) {
	m := newTeam(t)
	m.push("main")
	m.branch("recolour", "main", map[string]string{"src/b.html": page("blue")})
	m.want(m.review(1, "recolour", "main"), "merge-base", "changed /b.html")
	m.git(m.origin, "merge", "-q", "--squash", "recolour")
	squashed := m.commit(nil)

	// The squashed commit has no build yet, but the pull request's has the same content.
	m.branch("early", "main", map[string]string{"notes.txt": "early"})
	early := m.review(2, "early", "main")
	if m.want(early, squashed[:7]); early.Get("fallback").Bool() {
		t.Errorf("it fell back: %s", early.Get("baseReason"))
	}
	next := m.push(m.commit(map[string]string{"notes.txt": "next"})).Get("build").Str
	m.branch("unrelated", "main", map[string]string{"other.txt": ""})
	m.want(m.review(3, "unrelated", "main"), "merge-base")
	if late := m.push(squashed); m.latest() != next || late.Get("build").Str == next {
		t.Errorf("latest = %s, want %s", m.latest(), next)
	}

	m.git(m.origin, "reset", "-q", "--hard", squashed)
	if forced := m.push(m.commit(map[string]string{"notes.txt": "rewritten"})); m.latest() != forced.Get("build").Str {
		t.Error("the latest did not follow a forced push")
	}
}

func TestAMissingBaseIsWaitedForThenBuiltThenApproximated(t *testing.T) {
	m := newTeam(t)
	m.branch("first", "main", map[string]string{"package-lock.json": "2"})
	if o := m.review(1, "first", "main"); o.code != 2 || !strings.Contains(o.log, "nothing was compared") || !strings.Contains(o.log, "ci run on main") {
		t.Errorf("with no build at all: exit %d\n%s", o.code, o.log)
	}
	built := m.git(m.origin, "rev-parse", "main")
	m.push(built)
	unbuilt := m.commit(map[string]string{"src/a.html": page("green")})

	m.branch("plain", "main", map[string]string{"src/b.html": page("blue")})
	o := m.review(2, "plain", "main")
	m.want(o, "built here", "changed /b.html")
	m.branch("bump", "main", map[string]string{"src/b.html": page("blue"), "package-lock.json": "2"})
	bumped := m.review(3, "bump", "main")
	m.want(bumped, built[:7]+", the nearest commit", "changed /a.html", "changed /b.html")
	if !o.Get("fallback").Bool() || !bumped.Get("fallback").Bool() || !strings.Contains(bumped.Get("baseReason").Str, "package-lock.json changed") {
		t.Errorf("a fallback is not flagged, or not explained: %s", bumped.Get("baseReason"))
	}

	// Once its build step has begun, the base is waited for.
	onMain, push := m.checkout(unbuilt), m.event("push", "refs/heads/main", map[string]any{})
	m.run(onMain, push, "ci", "build")
	waiting := m.command(m.checkout("bump"), m.pull(3, "bump", "main"), "onionskin", "ci", "run", "--json")
	var stdout bytes.Buffer
	waiting.Stdout = &stdout
	waiting.Stderr = writerFunc(func(line []byte) {
		if bytes.Contains(line, []byte("Waiting up to")) {
			m.run(onMain, push, "ci", "baseline")
		}
	})
	_ = waiting.Run()
	m.want(outcome{Result: gjson.Parse(stdout.String()), code: waiting.ProcessState.ExitCode()}, unbuilt[:7]+", the merge-base", "changed /b.html")
}

type writerFunc func([]byte)

func (f writerFunc) Write(p []byte) (int, error) {
	f(p)
	return len(p), nil
}

func TestAChangedWorkspacePackageIsNotLentToTheBase(t *testing.T) {
	m := newTeam(t)
	m.push("main")
	m.commit(map[string]string{"packages/ui/index.js": "1"})
	m.branch("edit", "main", map[string]string{"packages/ui/index.js": "2"})
	dir := m.checkout("edit")
	m.write(dir, map[string]string{"node_modules/@web/.keep": ""})
	if err := os.Symlink("../../packages/ui", dir+"/node_modules/@web/ui"); err != nil {
		t.Fatal(err)
	}
	m.want(m.run(dir, m.pull(1, "edit", "main"), "ci", "run"), "the linked package packages/ui changed")
}

func TestABaseIsBuiltFromItsOwnFiles(t *testing.T) {
	m := newTeam(t)
	m.commit(map[string]string{"onionskin.config.json": `{"offline": true, "buildCommand": "cp -R $GITHUB_WORKSPACE/src $GITHUB_WORKSPACE/out", "outputDir": "out"}`})
	m.branch("recolour", "main", map[string]string{"src/b.html": page("blue")})
	dir := m.checkout("recolour")
	m.want(m.run(dir, append(m.pull(1, "recolour", "main"), "GITHUB_WORKSPACE="+dir), "ci", "run"), "built here", "changed /b.html")
}

func TestMendingAShotThatFailsOnMainCanBeReviewed(t *testing.T) {
	m := newTeam(t)
	m.commit(map[string]string{"src/b.html": `<script>location = "/gone"</script>`})
	if o := m.run(m.origin, nil, "ci", "run"); o.code != 2 || o.Get("failed").Int() != 1 {
		t.Fatalf("exit %d, %s", o.code, o.Raw)
	}
	m.branch("mend", "main", map[string]string{"src/b.html": page("blue")})
	// A clone of one branch, with plain git.
	dir := m.TempDir()
	m.git(dir, "clone", "-q", "--depth=1", "--branch=mend", "file://"+m.origin, ".")
	m.want(m.run(dir, nil, "ci", "run"), "the merge-base with main", "added /b.html")

	old := time.Now().Add(-time.Hour)
	for _, name := range []string{"out/a.html", "out/b.html", "out"} {
		if err := os.Chtimes(filepath.Join(dir, name), old, old); err != nil {
			t.Fatal(err)
		}
	}
	if o := m.run(dir, nil, "ci", "review"); !strings.Contains(o.log, "older than this commit") {
		t.Errorf("stale output passed without a word:\n%s", o.log)
	}
}

func TestAShallowCloneThatCannotFetchStopsWithTheRemedy(t *testing.T) {
	m := newTeam(t)
	m.push("main")
	m.branch("recolour", "main", map[string]string{"src/b.html": page("blue")})
	dir := m.checkout("recolour")
	m.git(dir, "remote", "set-url", "origin", "file://"+m.TempDir())
	if o := m.run(dir, m.pull(1, "recolour", "main"), "ci", "run"); o.code != 2 || !strings.Contains(o.log, "fetch-depth: 0") {
		t.Errorf("exit %d\n%s", o.code, o.log)
	}
}

func TestPlainGitReviewsAnyOtherBranch(t *testing.T) {
	m := newTeam(t)
	m.branch("rename", "main", map[string]string{"src/a.html": page("teal")})
	m.git(m.origin, "checkout", "-q", "rename")
	// A source that git tracks can be had for any commit without building.
	m.want(m.run(m.origin, nil, "ci", "run", "--source", "src"), "built here", "changed /a.html")

	m.git(m.origin, "checkout", "-q", "main")
	m.git(m.origin, "merge", "-q", "rename")
	if o := m.run(m.origin, nil, "ci", "run"); o.code != 0 || o.Get("build").Str != m.latest() {
		t.Fatalf("exit %d\n%s", o.code, o.log)
	}
	m.git(m.origin, "checkout", "-q", "-b", "move")
	m.git(m.origin, "mv", "src/a.html", "src/z.html")
	m.commit(nil)
	if o := m.run(m.origin, nil, "ci", "run"); o.code != 0 || o.Get("renamed").Int() != 1 || o.Get("added").Int()+o.Get("removed").Int() != 0 {
		t.Errorf("exit %d, %s", o.code, o.Raw)
	}
}

func TestAnotherEnvironmentNeitherMakesNorHidesAChange(t *testing.T) {
	m := newTeam(t)
	const themed = `<style>@media (prefers-color-scheme: dark) { html { background: black } }</style>`
	m.push(m.commit(map[string]string{"src/a.html": themed + "a", "src/b.html": themed + page("red") + "b"}))
	m.branch("recolour", "main", map[string]string{"src/b.html": themed + page("blue") + "b"})
	m.want(m.review(1, "recolour", "main", "--color-scheme", "dark"), "the environment differs in colorScheme", "changed /b.html")

	m.git(m.origin, "merge", "-q", "--squash", "recolour")
	m.commit(map[string]string{"notes.txt": ""})
	review := m.push("main", "--color-scheme", "dark").Get("review")
	m.want(outcome{Result: review, code: 1}, "the environment differs in colorScheme", "changed /b.html")

	m.branch("target", "main", map[string]string{"onionskin.config.json": `{"repo": "web", "offline": true, "viewports": ["800x100"], "target": "grid"}`})
	m.want(m.review(2, "target", "main", "--color-scheme", "dark", "--source", "src"), "differs in browser target")
}

func TestADifferenceThatDoesNotReproduceIsTallied(t *testing.T) {
	m := newTeam(t)
	original := m.push(m.commit(map[string]string{"src/a.html": page("red") + "a"})).Get("build").Str
	// A later build of the same commit whose image of b is wrong, as after a glitch.
	glitched, err := m.repo().Build(t.Context(), original)
	if err != nil {
		t.Fatal(err)
	}
	a, b := glitched.Shots[0], &glitched.Shots[1]
	b.Image, b.PixelHash, glitched.ID, glitched.CreatedAt = a.Image, a.PixelHash, "", glitched.CreatedAt.Add(1)
	if err := m.repo().PutBuild(t.Context(), glitched); err != nil {
		t.Fatal(err)
	}
	m.branch("comment", "main", map[string]string{"src/b.html": page("red") + "<!-- only a comment -->", "src/a.html": page("blue")})
	for run := 1; run <= 2; run++ {
		o := m.review(1, "comment", "main")
		m.want(o, "merge-base", "changed /a.html")
		tally, _ := os.ReadFile(filepath.Join(m.store, "web", "flaky.json"))
		if entry := gjson.GetBytes(tally, "shots.0"); entry.Get("id").Str != "/b.html" || entry.Get("count").Int() != int64(run) || o.Get("flaky.#").Int() != 1 {
			t.Fatalf("flaky.json = %s", tally)
		}
		// The viewer compares the builds that the result names.
		if seen := m.run(m.origin, nil, "compare", o.Get("base").Str, o.Get("head").Str); o.Get("base").Str == glitched.ID || seen.Get("changed").Int() != 1 {
			t.Errorf("the stored builds do not show what CI decided: %s", seen.Raw)
		}
	}

	// A change of the configuration is not explained away by shooting the base with it.
	m.branch("mask", "main", map[string]string{
		"onionskin.config.json": `{"repo": "web", "offline": true, "viewports": ["800x100"], "mask": ["body"], "reshootMaxStories": 2}`,
	})
	m.want(m.review(2, "mask", "main", "--source", "src"), "merge-base", "changed /a.html", "changed /b.html")

	m.branch("no-reshoots", "comment", map[string]string{"onionskin.config.json": `{"repo": "web", "offline": true, "viewports": ["800x100"], "reshootMaxStories": 1}`})
	m.want(m.review(3, "no-reshoots", "main", "--source", "src"), "merge-base", "changed /a.html", "changed /b.html")
}

func TestWhatIsLeftWhenTheBudgetRunsOutHasFailed(t *testing.T) {
	m := newTeam(t)
	m.write(m.origin, map[string]string{"onionskin.config.json": `{"budget": 1e-9}`})
	if o := m.run(m.origin, nil, "capture", "src"); o.code != 2 || o.Get("failed").Int() != 2 || !strings.Contains(o.Get("shots.0.error").Str, "budget") {
		t.Errorf("exit %d, %s", o.code, o.Raw)
	}
}
