package server

import (
	"cmp"
	"net/http"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/onionskin/onionskin/backend/api"
	"github.com/onionskin/onionskin/backend/config"
	"github.com/onionskin/onionskin/backend/manifest"
)

func checkName(what, name string) error {
	const maxBytes = 200
	if name == "" || len(name) > maxBytes || !utf8.ValidString(name) || strings.ContainsFunc(name, unicode.IsControl) {
		return refuse(http.StatusBadRequest, "%s must be one line of up to %d bytes, and not empty", what, maxBytes)
	}
	return nil
}

func (s *Server) instances(c call) (any, error) {
	if err := c.require(c.holder != nil); err != nil {
		return nil, err
	}
	return s.queue.Instances(c.Context())
}

// offered returns the targets that a project gets, or refuses one that this instance cannot run.
func (s *Server) offered(wanted []string) ([]string, error) {
	var ready []string
	problems := map[string]string{}
	for _, target := range s.Targets {
		if problems[target.Name] = target.State().Problem; problems[target.Name] == "" {
			ready = append(ready, target.Name)
		}
	}
	if len(wanted) == 0 && len(s.Targets) > 0 {
		wanted = []string{s.Targets[0].Name}
	}
	for i, name := range wanted {
		if slices.Index(wanted, name) < i || i == api.MaxTargets {
			return nil, refuse(http.StatusBadRequest, "a project has up to %d targets, each once", api.MaxTargets)
		}
		if !slices.Contains(ready, name) {
			return nil, refuse(http.StatusBadRequest, "the target %q is not available (%s); on offer: %s",
				name, cmp.Or(problems[name], "there is no such target"), cmp.Or(strings.Join(ready, ", "), "none"))
		}
	}
	return wanted, nil
}

func (s *Server) projects(c call) (any, error) {
	if err := c.requireAny(); err != nil {
		return nil, err
	}
	all, err := s.accounts.Projects(c.Context())
	return slices.DeleteFunc(all, func(p api.Project) bool { return !c.reads(manifest.RepoDir(p.Name)) }), err
}

func (s *Server) setProject(c call) (_ any, err error) {
	var project api.Project
	if err := c.decode(&project); err != nil {
		return nil, err
	}
	if err := checkName("a project's name", project.Name); err != nil {
		return nil, err
	}
	if parts := strings.Split(project.GitHub, "/"); project.GitHub != "" && (len(parts) != 2 || slices.Contains(parts, "") || strings.ContainsAny(project.GitHub, ":?# ")) {
		return nil, refuse(http.StatusBadRequest, "a project's GitHub repository is like acme/web, not %q", project.GitHub)
	}
	if len(project.Targets) > 0 {
		_, err = s.offered(project.Targets)
	}
	if err := cmp.Or(err, invalid(settle(&api.Request{Settings: config.DefaultCapture()}, project))); err != nil {
		return nil, err
	}
	s.Log.Info("a project is set", "project", project.Name, "public", project.Public, "by", c.name())
	return project, s.accounts.SetProject(c.Context(), project)
}

func (s *Server) tokens(c call) (any, error) { return s.accounts.Tokens(c.Context()) }

func (s *Server) newToken(c call) (any, error) {
	var wanted struct {
		api.Token
		// Admin must be said, so that leaving out the project cannot make one by mistake.
		Admin bool `json:"admin"`
	}
	if err := c.decode(&wanted); err != nil {
		return nil, err
	}
	if wanted.Admin == (wanted.Project != "") {
		return nil, refuse(http.StatusBadRequest, "a token is either for a project or an admin's")
	}
	if err := cmp.Or(checkName("a token's name", wanted.Name), checkName("a project's name", cmp.Or(wanted.Project, "any"))); err != nil {
		return nil, err
	}
	if !wanted.Admin {
		if _, err := s.accounts.Project(c.Context(), wanted.Project); err != nil {
			return nil, err
		}
	}
	s.Log.Info("a token is made", "name", wanted.Name, "project", wanted.Project, "by", c.name())
	return s.accounts.NewToken(c.Context(), wanted.Name, wanted.Project)
}

func (s *Server) revoke(c call) (any, error) {
	err := s.accounts.Revoke(c.Context(), c.PathValue("id"))
	if err == nil {
		s.Log.Info("a token was revoked", "id", c.PathValue("id"), "by", c.name())
	}
	return struct{}{}, err
}
