package git

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// Changed lists the files that differ between a commit and the work tree, new ones included,
// relative to dir.
func Changed(ctx context.Context, dir, commit string) ([]string, error) {
	prefix, err := run(ctx, dir, "rev-parse", "--show-prefix")
	if err != nil {
		return nil, err
	}
	edited, err := run(ctx, dir, "diff", "--name-only", "--no-renames", "--no-relative", "-z", "--end-of-options", commit, "--")
	if err != nil {
		return nil, err
	}
	added, err := run(ctx, dir, "ls-files", "--others", "--exclude-standard", "--full-name", "-z", ":/")
	var files []string
	for _, file := range names(edited + added) {
		relative, _ := filepath.Rel(filepath.FromSlash("./"+prefix), filepath.FromSlash(file))
		files = append(files, filepath.ToSlash(relative))
	}
	return files, err
}

func names(list string) []string {
	return strings.FieldsFunc(list, func(r rune) bool { return r == 0 })
}

// History answers questions about a checkout's commits, and fetches those that a shallow clone lacks.
type History struct {
	Dir string
	// Stale is set where the checkout's idea of other branches cannot be trusted, as in CI.
	Stale bool
}

// depths are how much history is fetched, in turn. The last is git's own way of saying all.
var depths = []string{"50", "1000", "2147483647"}

func (h History) remote(ctx context.Context) string {
	listing, _ := run(ctx, h.Dir, "remote", "--verbose")
	return chooseRemote(listing).name
}

// IsShallow reports whether the clone lacks some of its history.
func (h History) IsShallow(ctx context.Context) bool {
	shallow, _ := run(ctx, h.Dir, "rev-parse", "--is-shallow-repository")
	return shallow == "true"
}

// until fetches more and more of a branch, and of HEAD, for as long as found reports false. Its
// error is that of a fetch which might have helped.
func (h History) until(ctx context.Context, branch string, found func() bool) (err error) {
	remote := h.remote(ctx)
	if remote == "" || !h.Stale && found() {
		found()
		return nil
	}
	fetch := func(args ...string) error {
		refspec := "+refs/heads/" + branch + ":refs/remotes/" + remote + "/" + branch
		_, err := run(ctx, h.Dir, slices.Concat([]string{"fetch", "--quiet", "--no-tags", "--no-recurse-submodules"}, args[:1], []string{"--", remote, refspec}, args[1:])...)
		return err
	}
	if !h.IsShallow(ctx) {
		err = fetch("--no-write-fetch-head")
		found()
		return err
	}
	head, _ := Commit(ctx, h.Dir, "HEAD")
	for _, depth := range depths {
		// A server need not hand out a commit by its name.
		if err = fetch("--depth="+depth, head); err != nil {
			err = fetch("--deepen=" + depth)
		}
		if found() || err != nil {
			break
		}
	}
	return err
}

// tips are a branch's newest commits at the remote and in the checkout, where they exist.
func (h History) tips(ctx context.Context, branch string) (tips []string) {
	for _, ref := range []string{"refs/remotes/" + h.remote(ctx) + "/" + branch, "refs/heads/" + branch} {
		if commit, _ := Commit(ctx, h.Dir, ref); commit != "" {
			tips = append(tips, commit)
		}
	}
	return tips
}

// MergeBase returns the commit at which HEAD left a branch.
func (h History) MergeBase(ctx context.Context, branch string) (base string, err error) {
	err = h.until(ctx, branch, func() bool {
		if tips := h.tips(ctx, branch); len(tips) > 0 {
			base, _ = run(ctx, h.Dir, append([]string{"merge-base", "HEAD"}, tips...)...)
		}
		return base != ""
	})
	if base != "" {
		return base, nil
	}
	advice := fmt.Sprintf("cannot find where this commit left the branch %q: check out with full history (fetch-depth: 0 on GitHub Actions), "+
		"or set defaultBranch if that is the wrong branch", branch)
	return "", errors.Join(errors.New(advice), err)
}

// Ancestors lists a commit of a branch and those before it, nearest first, fetching more for as long
// as enough reports false.
func (h History) Ancestors(ctx context.Context, branch, commit string, enough func([]string) bool) (commits []string) {
	const limit = "--max-count=5000"
	// Without more history, what there is must do.
	_ = h.until(ctx, branch, func() bool {
		list, _ := run(ctx, h.Dir, "rev-list", "--topo-order", limit, "--end-of-options", commit, "--")
		commits = strings.Fields(list)
		return enough(commits)
	})
	return commits
}

// IsTip reports whether a commit is the newest of a branch, as far as is known.
func (h History) IsTip(ctx context.Context, branch, commit string) bool {
	tips := h.tips(ctx, branch)
	return len(tips) > 0 && tips[0] == commit
}

// Tip returns a branch's newest commit, fetching it if need be, or "".
func (h History) Tip(ctx context.Context, branch string) (tip string) {
	h.Stale = false
	// Without it, the caller makes do.
	_ = h.until(ctx, branch, func() bool {
		if tips := h.tips(ctx, branch); len(tips) > 0 {
			tip = tips[0]
		}
		return tip != ""
	})
	return tip
}

// RemoteTip asks the remote for a branch's newest commit. It is empty if there is no answer.
func (h History) RemoteTip(ctx context.Context, branch string) string {
	listing, _ := run(ctx, h.Dir, "ls-remote", "--", h.remote(ctx), "refs/heads/"+branch)
	tip, _, _ := strings.Cut(listing, "\t")
	return tip
}

// Tree names the content of a commit, or is empty if the checkout lacks it.
func (h History) Tree(ctx context.Context, commit string) string {
	tree, _ := run(ctx, h.Dir, "rev-parse", "--verify", "--quiet", "--end-of-options", commit+"^{tree}")
	return tree
}

// File reads a file of a commit, by its path from the top. It is false if there is none.
func (h History) File(ctx context.Context, commit, path string) ([]byte, bool) {
	text, err := output(ctx, h.Dir, "cat-file", "blob", "--end-of-options", commit+":"+path)
	return text, err == nil
}

// Time is when a commit was made, or zero.
func (h History) Time(ctx context.Context, commit string) time.Time {
	text, _ := run(ctx, h.Dir, "log", "-1", "--format=%cI", "--no-show-signature", "--end-of-options", commit, "--")
	at, _ := time.Parse(time.RFC3339, text)
	return at
}

// RemoteDefault asks the remote for its default branch, which a clone of one branch does not know.
func (h History) RemoteDefault(ctx context.Context) string {
	listing, _ := run(ctx, h.Dir, "ls-remote", "--symref", "--", h.remote(ctx), "HEAD")
	target, found := strings.CutPrefix(listing, "ref: refs/heads/")
	if !found {
		return ""
	}
	branch, _, _ := strings.Cut(target, "\t")
	return branch
}
