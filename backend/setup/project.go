package setup

import (
	"cmp"
	"context"
	"path/filepath"

	"github.com/onionskin/onionskin/backend/config"
	"github.com/onionskin/onionskin/backend/git"
)

// project is what the folder and its checkout show.
type project struct {
	// dir is the project's folder, and root that of its checkout, or dir. Both are absolute.
	dir, root     string
	checkout      git.Context
	site          string
	defaultBranch string
	packages      packages
	// foundPixel is the path of found-pixel's configuration, if there is one.
	foundPixel string
}

func survey(ctx context.Context, dir string) (p *project, err error) {
	p = &project{}
	if dir, err = filepath.Abs(dir); err != nil {
		return nil, err
	}
	// git gives the root without links.
	if p.dir, err = filepath.EvalSymlinks(dir); err != nil {
		return nil, err
	}
	if p.checkout, err = git.Describe(ctx, p.dir); err != nil {
		return nil, err
	}
	if p.site, err = git.Site(ctx, p.dir); err != nil {
		return nil, err
	}
	p.root, p.defaultBranch = cmp.Or(p.checkout.Root, p.dir), cmp.Or(p.checkout.DefaultBranch, p.checkout.Branch, "main")
	p.foundPixel = config.FindNamed(p.dir, config.FoundPixelFile)
	p.packages, err = readPackages(p)
	return p, err
}

// upwards lists the folders from the project's to the root.
func (p *project) upwards() []string {
	folders := []string{p.dir}
	for dir := p.dir; dir != p.root && dir != filepath.Dir(dir); {
		dir = filepath.Dir(dir)
		folders = append(folders, dir)
	}
	return folders
}

// nearest returns the path of the first of the named files on the way up, or "".
func (p *project) nearest(names ...string) string {
	for _, dir := range p.upwards() {
		for _, name := range names {
			if exists(dir, name) {
				return filepath.Join(dir, name)
			}
		}
	}
	return ""
}

func (p *project) relative(path string) string { return between(p.dir, path) }

// between is the way from one absolute path to another, with slashes.
func between(from, to string) string {
	way, _ := filepath.Rel(from, to)
	return filepath.ToSlash(way)
}
