package git

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
)

// folder returns a new folder called "app" that no settings or repository of the user's can reach.
func folder(t *testing.T) string {
	t.Helper()
	parent, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	t.Setenv("GIT_CEILING_DIRECTORIES", parent)
	for _, role := range []string{"AUTHOR", "COMMITTER"} {
		t.Setenv("GIT_"+role+"_NAME", "Test Author")
		t.Setenv("GIT_"+role+"_EMAIL", "test@example.com")
	}
	dir := filepath.Join(parent, "app")
	must(t, os.Mkdir(dir, 0o777))
	return dir
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func git(t *testing.T, dir string, args ...string) string {
	t.Helper()
	out, err := run(t.Context(), dir, args...)
	must(t, err)
	return out
}

func commit(t *testing.T, dir, message string) string {
	t.Helper()
	must(t, os.WriteFile(filepath.Join(dir, "tracked"), []byte(message), 0o666))
	git(t, dir, "add", "tracked")
	git(t, dir, "commit", "-m", message)
	return git(t, dir, "rev-parse", "HEAD")
}

func expect(t *testing.T, dir string, want Context) {
	t.Helper()
	if got, err := Describe(t.Context(), dir); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v\nwant %+v", got, err, want)
	}
	if name, err := RepoName(t.Context(), dir); err != nil || name != want.Repo {
		t.Errorf("RepoName: got %q, %v", name, err)
	}
}

func TestACheckoutThroughItsLife(t *testing.T) {
	dir := folder(t)
	expect(t, dir, Context{Repo: "app"})

	git(t, dir, "init", "-b", "main")
	expect(t, dir, Context{Repo: "app", Root: dir, Branch: "main"})

	first := commit(t, dir, "First")
	const branch = "fix/#1+50%日本語"
	git(t, dir, "switch", "-c", branch)
	second := commit(t, dir, "Make <b> \"bold\"\n\nparent of nothing")
	git(t, dir, "remote", "add", "backup", "https://example.com/other/name")
	git(t, dir, "remote", "add", "origin", "https://user:token@example.com/acme/web.git")
	below := filepath.Join(dir, "below")
	must(t, os.Mkdir(below, 0o777))
	must(t, os.WriteFile(filepath.Join(below, "untracked"), nil, 0o666))
	want := Context{
		Repo: "acme/web", Root: dir, Commit: second, Parents: []string{first}, Subject: `Make <b> "bold"`, Author: "Test Author",
		Branch: branch, DefaultBranch: "main", CommitURL: "https://example.com/acme/web/commit/" + second,
		RemoteURL: "https://example.com/acme/web",
	}
	expect(t, below, want)

	must(t, os.WriteFile(filepath.Join(dir, "tracked"), []byte("edited"), 0o666))
	want.Dirty = true
	expect(t, below, want)

	t.Setenv("PATH", "")
	expect(t, below, Context{Repo: "below"})
}

func TestAShallowDetachedClone(t *testing.T) {
	source, dir := folder(t), folder(t)
	git(t, source, "init", "-b", "release/next")
	first, second := commit(t, source, "First"), commit(t, source, "Second")
	git(t, dir, "clone", "--depth=1", "file://"+filepath.ToSlash(source), ".")
	git(t, dir, "switch", "--detach")
	expect(t, dir, Context{
		Repo: "app", Root: dir, Commit: second, Parents: []string{first}, Subject: "Second", Author: "Test Author", DefaultBranch: "release/next",
	})
}

func TestARepositoryThatGitRefusesIsAnError(t *testing.T) {
	dir := folder(t)
	git(t, dir, "init")
	must(t, os.WriteFile(filepath.Join(dir, ".git", "config"), []byte("[broken"), 0o666))
	if _, err := Describe(t.Context(), dir); err == nil || !strings.Contains(err.Error(), "bad config") {
		t.Errorf("got %v", err)
	}
}

func TestAFileIsReadByteForByte(t *testing.T) {
	const utf16 = "\xff\xfe*\x00 \x00@\x00a\x00"
	dir := folder(t)
	git(t, dir, "init")
	must(t, os.WriteFile(filepath.Join(dir, "CODEOWNERS"), []byte(utf16), 0o666))
	git(t, dir, "add", "CODEOWNERS")
	if got, _ := (History{Dir: dir}).File(t.Context(), commit(t, dir, "Add owners"), "CODEOWNERS"); string(got) != utf16 {
		t.Errorf("got %q", got)
	}
}

func TestRemotes(t *testing.T) {
	for address, want := range map[string][2]string{
		"git@github.com:acme/web.git":              {"acme/web", "https://github.com/acme/web/commit/c"},
		"ssh://git@example.com:2222/acme/web.git/": {"acme/web", "https://example.com/acme/web/commit/c"},
		"http://example.com:3000/a/b/web?token=x":  {"b/web", "http://example.com:3000/a/b/web/commit/c"},
		"https://me@bitbucket.org/acme/web.git":    {"acme/web", "https://bitbucket.org/acme/web/commits/c"},
		"https://dev.azure.com/o/My%20UI/_git/web": {"My UI/web", "https://dev.azure.com/o/My%20UI/_git/web/commit/c"},
		"ssh://git@ssh.github.com:443/acme/web":    {"acme/web", "https://github.com/acme/web/commit/c"},
		"work:acme/web":                            {"acme/web", ""},
		"/srv/git/web.git":                         {},
		`C:\git\web`:                               {},
		"../web":                                   {},
	} {
		r := parseRemote(address)
		if got := [2]string{r.repo(), r.commitURL("c")}; got != want {
			t.Errorf("%s: got %q", address, got)
		}
	}
}
