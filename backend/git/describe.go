package git

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"strings"

	"golang.org/x/sync/errgroup"
)

// Context is what git knows of a checkout. What it does not know is empty.
type Context struct {
	// Repo is the remote's owner/name, else the name of Root, else that of the folder asked about.
	Repo string
	// Root is the top of the work tree.
	Root   string
	Commit string
	// Parents are the commit's own, even where a shallow clone does not hold them.
	Parents []string
	Subject string
	Author  string
	// Branch is empty when HEAD is detached.
	Branch        string
	DefaultBranch string
	// CommitURL is the commit's page at the remote's host. It holds no credentials.
	CommitURL string
	// RemoteURL is the repository's page there.
	RemoteURL string
	// Dirty means that tracked files differ from the commit.
	Dirty bool
}

// usualDefaults are tried in order when the remote has not said which branch is its default.
var usualDefaults = []string{"main", "master", "trunk"}

// Describe reads the checkout that holds dir. Outside a repository, or without git, only Repo is
// set. A repository that git refuses to read is an error, since guessing would file builds under
// the wrong name.
func Describe(ctx context.Context, dir string) (Context, error) {
	c, origin, err := locate(ctx, dir)
	if err != nil || c.Root == "" {
		return c, err
	}

	var refs string
	var group errgroup.Group
	group.Go(func() (err error) {
		refs, err = run(ctx, dir, append([]string{"for-each-ref", "--format=%(refname) %(symref)"}, defaultRefs(origin.name)...)...)
		return err
	})
	group.Go(func() error { return c.readHead(ctx) })
	if err := group.Wait(); err != nil {
		return Context{}, err
	}
	c.DefaultBranch = defaultBranch(refs, origin.name)
	c.CommitURL, c.RemoteURL = origin.commitURL(c.Commit), origin.webURL()
	return c, nil
}

// RepoName returns the Repo that Describe would, without looking at the work tree.
func RepoName(ctx context.Context, dir string) (string, error) {
	c, _, err := locate(ctx, dir)
	return c.Repo, err
}

// Site returns the web address of the remote's host, or "" if that is not known.
func Site(ctx context.Context, dir string) (string, error) {
	_, origin, err := locate(ctx, dir)
	return origin.site, err
}

// locate fills Root and Repo.
func locate(ctx context.Context, dir string) (Context, remote, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return Context{}, remote{}, err
	}
	var root, remotes string
	var group errgroup.Group
	group.Go(func() (err error) {
		root, err = run(ctx, dir, "rev-parse", "--show-toplevel")
		return err
	})
	group.Go(func() (err error) {
		remotes, err = run(ctx, dir, "remote", "--verbose")
		return err
	})
	if err := group.Wait(); err != nil && !errors.Is(err, errNoRepo) {
		return Context{}, remote{}, err
	}
	root = filepath.FromSlash(root)
	origin := chooseRemote(remotes)
	name := cmp.Or(origin.repo(), filepath.Base(cmp.Or(root, dir)))
	return Context{Repo: strings.ToValidUTF8(name, "\uFFFD"), Root: root}, origin, nil
}

func (c *Context) readHead(ctx context.Context) error {
	status, err := run(ctx, c.Root, "status", "--porcelain=v2", "--branch", "--untracked-files=no", "--no-ahead-behind", "--no-renames")
	if err != nil {
		return err
	}
	for line := range strings.SplitSeq(status, "\n") {
		if commit, ok := strings.CutPrefix(line, "# branch.oid "); ok && commit != "(initial)" {
			c.Commit = commit
		}
		if branch, ok := strings.CutPrefix(line, "# branch.head "); ok && branch != "(detached)" {
			c.Branch = branch
		}
		c.Dirty = c.Dirty || !strings.HasPrefix(line, "#")
	}
	if c.Commit == "" {
		return nil
	}

	// The raw object, because git log hides the parents at the edge of a shallow clone.
	object, err := run(ctx, c.Root, "cat-file", "commit", c.Commit)
	if err != nil {
		return err
	}
	headers, message, _ := strings.Cut(object, "\n\n")
	for line := range strings.SplitSeq(headers, "\n") {
		switch name, value, _ := strings.Cut(line, " "); name {
		case "parent":
			c.Parents = append(c.Parents, value)
		case "author":
			c.Author, _, _ = strings.Cut(value, " <")
		}
	}
	subject, _, _ := strings.Cut(strings.TrimSpace(message), "\n")
	c.Subject = strings.TrimSpace(subject)
	return nil
}

// defaultRefs lists the refs that can tell the default branch, the most telling first.
func defaultRefs(remoteName string) []string {
	refs := []string{"refs/remotes/" + remoteName + "/HEAD"}
	for _, folder := range []string{"refs/remotes/" + remoteName + "/", "refs/heads/"} {
		for _, branch := range usualDefaults {
			refs = append(refs, folder+branch)
		}
	}
	return refs
}

// defaultBranch reads lines of "REF TARGET", where only a symbolic ref has a target.
func defaultBranch(refs, remoteName string) string {
	targets := map[string]string{}
	for line := range strings.SplitSeq(refs, "\n") {
		ref, target, _ := strings.Cut(line, " ")
		targets[ref] = cmp.Or(target, ref)
	}
	for _, ref := range defaultRefs(remoteName) {
		target := strings.TrimPrefix(targets[ref], "refs/heads/")
		if branch := strings.TrimPrefix(target, "refs/remotes/"+remoteName+"/"); branch != "" && branch != "HEAD" {
			return branch
		}
	}
	return ""
}
