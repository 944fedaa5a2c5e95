package ci

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/onionskin/onionskin/backend/git"
	"github.com/onionskin/onionskin/backend/manifest"
)

var lockfiles = []string{"package-lock.json", "npm-shrinkwrap.json", "yarn.lock", "pnpm-lock.yaml", "bun.lock", "bun.lockb", "deno.lock"}

// rebuild builds and shoots another commit, with this checkout's installed packages.
func (j *Job) rebuild(ctx context.Context, commit string) (*manifest.Build, error) {
	root := j.Checkout.Root
	folder, folderErr := inside(root, j.Folder)
	output, outputErr := inside(root, j.Output())
	committed := j.Source != "" && outputErr == nil && git.Tracks(ctx, j.Source)
	if j.Source != "" && !committed {
		return nil, errors.New("--source skips the build command")
	}
	if err := cmp.Or(folderErr, outputErr); err != nil {
		return nil, err
	}
	other, remove, err := git.Worktree(ctx, root, commit)
	if err != nil {
		return nil, err
	}
	defer remove()
	if !committed {
		if strings.Contains(j.Config.BuildCommand, root) {
			return nil, errors.New("the build command names this checkout's own path")
		}
		if err := lendPackages(ctx, root, other, commit); err != nil {
			return nil, err
		}
		if err := j.runBuildCommand(ctx, filepath.Join(other, folder), movedTo(other, root)); err != nil {
			return nil, errors.New("its build command failed")
		}
	}
	checkout, err := git.Describe(ctx, other)
	if err != nil {
		return nil, err
	}
	request, err := j.open(ctx, filepath.Join(other, output))
	if err != nil {
		return nil, err
	}
	defer request.Source.Close()
	info := &request.Info
	info.Commit, info.Parents, info.Subject, info.Author, info.CommitURL = commit, checkout.Parents, checkout.Subject, checkout.Author, checkout.CommitURL
	info.Branch, info.Tree, info.Dirty, request.Keep = j.Context.BaseBranch, "", false, true
	info.LiveURL = ""
	derive(info, "built by the run that needed it as a base")
	build, err := j.take(ctx, request)
	if err != nil {
		return nil, err
	}
	return build, request.Repo.PutBuild(ctx, build)
}

// movedTo returns the environment with each variable that points into the checkout, such as
// GITHUB_WORKSPACE, pointing into another tree. A build command may find its files by one.
func movedTo(other, root string) (env []string) {
	for _, variable := range os.Environ() {
		name, value, _ := strings.Cut(variable, "=")
		if filepath.IsAbs(value) && !strings.ContainsRune(value[len(filepath.VolumeName(value)):], filepath.ListSeparator) {
			// A cache or a tool in the checkout has no twin there, and stays where it is.
			if relative, err := inside(root, value); err == nil {
				if _, err := os.Stat(filepath.Join(other, relative)); err == nil {
					variable = name + "=" + filepath.Join(other, relative)
				}
			}
		}
		env = append(env, variable)
	}
	return env
}

// inside returns a path relative to a root that holds it.
func inside(root, name string) (string, error) {
	absolute, err := filepath.Abs(name)
	if resolved, linkErr := filepath.EvalSymlinks(absolute); linkErr == nil {
		absolute = resolved
	}
	if relative, _ := filepath.Rel(root, absolute); err == nil && filepath.IsLocal(relative) {
		return relative, nil
	}
	return "", fmt.Errorf("%s is outside the checkout", name)
}

// lendPackages links the checkout's node_modules into another tree. It refuses when they are not
// what that commit would install, since a base built with them would hide the change.
func lendPackages(ctx context.Context, root, other, commit string) error {
	changed, err := git.Changed(ctx, root, commit)
	if err != nil {
		return err
	}
	if i := slices.IndexFunc(changed, func(file string) bool { return slices.Contains(lockfiles, path.Base(file)) }); i >= 0 {
		return fmt.Errorf("%s changed", changed[i])
	}
	folders, err := git.InstalledPackages(ctx, root)
	if err != nil {
		return err
	}
	for _, folder := range folders {
		installed := filepath.Join(root, folder)
		for _, workspace := range linkedWorkspaces(root, installed) {
			if slices.ContainsFunc(changed, func(file string) bool { return strings.HasPrefix(file, workspace+"/") }) {
				return fmt.Errorf("the linked package %s changed", workspace)
			}
		}
		// A package that the commit does not have needs nothing installed.
		if err := os.Symlink(installed, filepath.Join(other, folder)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

// linkedWorkspaces lists the checkout's own folders that a node_modules links to.
func linkedWorkspaces(root, installed string) (workspaces []string) {
	for _, pattern := range []string{"*", "@*/*"} {
		packages, _ := fs.Glob(os.DirFS(installed), pattern)
		for _, name := range packages {
			if target, err := inside(root, filepath.Join(installed, name)); err == nil && !strings.Contains(target, "node_modules") {
				workspaces = append(workspaces, filepath.ToSlash(target))
			}
		}
	}
	return workspaces
}
