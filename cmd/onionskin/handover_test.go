//go:build unix

package main

import (
	"strings"
	"testing"
)

func TestALaterStepShootsWhatTheBuildStepBuilt(t *testing.T) {
	m := newTeam(t)
	m.push("main")
	head := m.branch("recolour", "main", map[string]string{"src/b.html": page("blue")})
	env, builder := m.pull(1, "recolour", "main"), m.checkout(head)
	if o := m.run(m.checkout(head), env, "ci", "review"); o.code != 2 || !strings.Contains(o.log, "ci build first") {
		t.Errorf("before the build step: exit %d\n%s", o.code, o.log)
	}
	m.run(builder, env, "ci", "build")

	used := m.checkout(head)
	m.write(used, map[string]string{"out/a.html": page("gold"), "out/b.html": page("gold")})
	m.want(m.run(used, env, "ci", "review"), "merge-base", "changed /b.html")

	o := m.run(builder, env, "ci", "review")
	if m.want(o, "merge-base", "changed /b.html"); strings.Contains(o.log, "Fetching") {
		t.Errorf("files that were in place were fetched:\n%s", o.log)
	}
}

func TestAForksLaterStepBuildsForItself(t *testing.T) {
	m := newTeam(t)
	m.push("main")
	head := m.branch("recolour", "main", map[string]string{"src/b.html": page("blue")})
	env := append(m.event("pull_request", "refs/pull/1/merge", map[string]any{"pull_request": map[string]any{
		"number": 1, "base": map[string]string{"ref": "main"}, "head": map[string]any{"ref": "recolour", "sha": head, "repo": map[string]string{"full_name": "stranger/web"}},
	}}), "GITHUB_REPOSITORY=acme/web")
	m.run(m.checkout(head), env, "ci", "build")
	o := m.run(m.checkout(head), env, "ci", "review")
	if m.want(o, "merge-base", "changed /b.html"); !strings.Contains(o.log, "Building: ") {
		t.Errorf("a fork's files went through the store:\n%s", o.log)
	}
}
