package server

import (
	"context"
	"net/http"
	"slices"

	"github.com/onionskin/onionskin/backend/account"
	"github.com/onionskin/onionskin/backend/api"
	"github.com/onionskin/onionskin/backend/manifest"
)

// rights are what a request may do. It reads the public projects, and reads and writes its token's.
type rights struct {
	// holder is nil without a token that is in force.
	holder *account.Holder
	// repos are those that it reads, and dirs their folders. An admin has none listed, and reads all.
	repos, dirs []string
}

func (s *Server) rightsOf(ctx context.Context, secret string) (_ *rights, err error) {
	var holder *account.Holder
	if secret != "" {
		if holder, err = s.accounts.BySecret(ctx, secret); err != nil {
			return nil, err
		}
	}
	return s.rightsFor(ctx, holder)
}

func (s *Server) rightsFor(ctx context.Context, holder *account.Holder) (*rights, error) {
	r := &rights{holder: holder}
	if r.isAdmin() {
		return r, nil
	}
	projects, err := s.accounts.PublicProjects(ctx)
	if r.repos = []string{}; holder != nil {
		projects = append(projects, api.Project{Name: holder.Project})
	}
	for _, project := range projects {
		r.repos, r.dirs = append(r.repos, project.Name), append(r.dirs, manifest.RepoDir(project.Name))
	}
	return r, err
}

func (r *rights) isAdmin() bool { return r.holder != nil && r.holder.Project == "" }

func (r *rights) reads(dir string) bool {
	return !manifest.Reserved(dir) && (r.isAdmin() || slices.Contains(r.dirs, dir))
}

func (r *rights) writes(dir string) bool {
	return r.reads(dir) && (r.isAdmin() || r.holder != nil && manifest.RepoDir(r.holder.Project) == dir)
}

func (r *rights) name() string {
	if r.holder == nil {
		return ""
	}
	return r.holder.Name
}

// require explains a refusal, unless there is none.
func (r *rights) require(allowed bool) error {
	switch {
	case allowed:
		return nil
	case r.holder == nil:
		return refuse(http.StatusUnauthorized, "this needs a token that is in force: sign in, or set %s", api.TokenVariable)
	case r.isAdmin():
		return refuse(http.StatusForbidden, "a server does not allow this: give the command the store itself")
	}
	return refuse(http.StatusForbidden, "the token is for the project %q, and may not do this", r.holder.Project)
}

// requireAny is for what belongs to no one project.
func (r *rights) requireAny() error { return r.require(r.holder != nil || len(r.repos) > 0) }

func admin(serve route) route {
	return func(c call) (any, error) {
		if err := c.require(c.isAdmin()); err != nil {
			return nil, err
		}
		return serve(c)
	}
}
