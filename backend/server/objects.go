package server

import (
	"cmp"
	"context"
	"io"
	"net/http"
	"strconv"
	"strings"

	"github.com/onionskin/onionskin/backend/api"
	"github.com/onionskin/onionskin/backend/catalog"
	"github.com/onionskin/onionskin/backend/forge"
	"github.com/onionskin/onionskin/backend/manifest"
	"github.com/onionskin/onionskin/backend/store"
)

func (s *Server) folders(c call) (any, error) {
	if err := c.requireAny(); err != nil {
		return nil, err
	}
	return s.scopeOf(c.rights).Folders(c.Context())
}

// requireKey refuses a key of another project outright, so that it does not pass for one that is missing.
func (c call) requireKey(key string) error {
	dir, _ := partsOf(key)
	if key == manifest.FormatKey || key == manifest.IndexKey {
		return c.requireAny()
	}
	return c.require(c.reads(dir))
}

func (s *Server) list(c call) (any, error) {
	folder := c.URL.Query().Get("folder")
	if err := c.requireKey(folder); err != nil {
		return nil, err
	}
	return s.scopeOf(c.rights).List(c.Context(), folder)
}

func (s *Server) get(c call) (_ any, err error) {
	key, objects := c.PathValue("key"), s.scopeOf(c.rights)
	if err := c.requireKey(key); err != nil {
		return nil, err
	}
	var info store.Info
	body := io.ReadCloser(http.NoBody)
	if c.Method == http.MethodHead {
		info, err = objects.Stat(c.Context(), key)
	} else {
		body, info, err = objects.Get(c.Context(), key)
	}
	if err != nil {
		return nil, err
	}
	defer body.Close()
	header := c.w.Header()
	header.Set("Content-Type", "application/octet-stream")
	header.Set("Content-Length", strconv.FormatInt(info.Size, 10))
	header.Set("Cache-Control", "no-store")
	header.Set("Last-Modified", info.Modified.UTC().Format(http.TimeFormat))
	header.Set(api.VersionHeader, info.Version)
	// The declared length is what tells the reader of a copy that broke off.
	_, _ = io.Copy(c.w, body)
	return nil, nil
}

func (s *Server) put(c call) (any, error) {
	// A body is not given room until it is known to be wanted.
	key := c.PathValue("key")
	if dir, _ := partsOf(key); !c.writes(dir) && (c.holder == nil || key != manifest.IndexKey) {
		return nil, c.require(false)
	}
	if c.ContentLength > api.MaxFileBytes {
		return nil, &http.MaxBytesError{Limit: api.MaxFileBytes}
	}
	release, err := s.hold(c.Context())
	if err != nil {
		return nil, err
	}
	defer release()
	data, err := io.ReadAll(c.limited(api.MaxFileBytes))
	if err != nil {
		return nil, invalid(err)
	}
	options := store.PutOptions{IfAbsent: c.Header.Get("If-None-Match") == "*", IfVersion: c.Header.Get(api.VersionHeader)}
	return struct{}{}, s.scopeOf(c.rights).Put(c.Context(), key, data, options)
}

func (s *Server) remove(c call) (any, error) {
	return struct{}{}, s.scopeOf(c.rights).Delete(c.Context(), c.PathValue("key"))
}

// view serves the viewer's own files to anyone, and the store as the request's rights see it.
func (s *Server) view(c call) (_ any, err error) {
	key := strings.TrimPrefix(c.URL.Path, "/")
	switch dir, _ := partsOf(key); {
	case c.Method == http.MethodPost:
		err = c.require(c.writes(dir))
	case key != "" && key != manifest.ViewerPageKey && dir != manifest.ViewerFolder:
		err = c.requireKey(key)
	}
	if err != nil {
		return nil, err
	}
	identity := c.dirs
	if c.holder != nil {
		identity = append([]string{"", c.holder.ID}, identity...)
	}
	viewer, err := s.viewers.get(strings.Join(identity, "/"), func() (http.Handler, error) {
		scoped, err := catalog.New(c.Context(), s.scopeOf(c.rights))
		if err != nil {
			return nil, err
		}
		return s.Viewer(scoped, c.name(), s.githubFor), nil
	})
	if err == nil {
		viewer.ServeHTTP(c.w, c.Request)
	}
	return nil, err
}

// githubFor lends the server's token to a project's own repository only, since a result, which
// names the repository, is written by the project's clients.
func (s *Server) githubFor(ctx context.Context, repo string) forge.Access {
	project, err := s.accounts.Project(ctx, repo)
	if err != nil {
		return forge.Access{}
	}
	access := s.GitHub
	access.Only = cmp.Or(project.GitHub, project.Name)
	return access
}
