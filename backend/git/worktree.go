package git

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/onionskin/onionskin/backend/scratch"
)

// Worktree checks a commit out beside the checkout at root. The caller calls remove.
func Worktree(ctx context.Context, root, commit string) (dir string, remove func(), err error) {
	folder, err := scratch.New("base")
	if err != nil {
		return "", nil, err
	}
	dir = folder.Path
	// Pruning also makes git forget the trees of killed runs, which scratch has just removed.
	remove = func() {
		_ = folder.Remove()
		_, _ = run(context.WithoutCancel(ctx), root, "worktree", "prune")
	}
	// The repo's hooks are for people's checkouts.
	if _, err = run(ctx, root, "-c", "core.hooksPath="+os.DevNull, "worktree", "add", "--quiet", "--detach", "--", dir, commit); err != nil {
		remove()
	}
	return dir, remove, err
}

// InstalledPackages lists the node_modules folders of the checkout at root, relative to it.
func InstalledPackages(ctx context.Context, root string) (folders []string, err error) {
	list, err := run(ctx, root, "ls-files", "--others", "--directory", "-z")
	for _, name := range names(list) {
		if name = strings.TrimSuffix(name, "/"); path.Base(name) == "node_modules" {
			folders = append(folders, filepath.FromSlash(name))
		}
	}
	return folders, err
}

// Tracks reports whether git tracks any file in a folder.
func Tracks(ctx context.Context, folder string) bool {
	list, _ := run(ctx, folder, "ls-files")
	return list != ""
}
