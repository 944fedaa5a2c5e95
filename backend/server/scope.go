package server

import (
	"context"
	"io"
	"io/fs"
	"net/http"
	"path"
	"slices"
	"strings"

	"github.com/onionskin/onionskin/backend/catalog"
	"github.com/onionskin/onionskin/backend/manifest"
	"github.com/onionskin/onionskin/backend/store"
)

// scope is the store as some rights see it. Other projects are not there, and nor is the root
// index, which names them.
type scope struct {
	store.Store
	*rights
}

func (s *Server) scopeOf(r *rights) scope { return scope{s.catalog.Store(), r} }

// partsOf returns the repo's folder that a key lies in, and the folder below that.
func partsOf(key string) (dir, folder string) {
	parts := strings.Split(key+"//", "/")
	if parts[0] == manifest.ThumbnailsFolder {
		return parts[1], parts[0]
	}
	return parts[0], parts[1]
}

func (s scope) sees(key string) bool {
	dir, folder := partsOf(key)
	// Only a segment can be a repo's folder. Where case does not count, another name could reach the same one.
	return key == manifest.FormatKey || store.CheckKey(key) == nil && folder != "" && dir == strings.ToLower(dir) && s.reads(dir)
}

func (s scope) Get(ctx context.Context, key string) (io.ReadCloser, store.Info, error) {
	if !s.sees(key) {
		return nil, store.Info{}, fs.ErrNotExist
	}
	return s.Store.Get(ctx, key)
}

func (s scope) Stat(ctx context.Context, key string) (store.Info, error) {
	if !s.sees(key) {
		return store.Info{}, fs.ErrNotExist
	}
	return s.Store.Stat(ctx, key)
}

func (s scope) List(ctx context.Context, folder string) ([]store.Info, error) {
	if folder == manifest.ThumbnailsFolder || !s.sees(folder+"/any") {
		return []store.Info{}, nil
	}
	return s.Store.List(ctx, folder)
}

func (s scope) Folders(ctx context.Context) ([]string, error) {
	all, err := s.Store.Folders(ctx)
	return slices.DeleteFunc(all, func(dir string) bool { return !s.reads(dir) }), err
}

// Put keeps the store's invariants, whatever a client sends: a blob has its hash, a fact never
// changes, and nothing gets a type that a browser would run.
func (s scope) Put(ctx context.Context, key string, data []byte, options store.PutOptions) error {
	if key == manifest.IndexKey && s.holder != nil {
		// This one would lack the other projects. The server refreshes the real one with each build.
		return nil
	}
	dir, folder := partsOf(key)
	if err := s.require(s.sees(key) && key != manifest.FormatKey && s.writes(dir) && !strings.EqualFold(folder, manifest.TrashFolder)); err != nil {
		return err
	}
	name := manifest.Blob(path.Base(key))
	options.ContentType, options.CacheControl = "application/json", store.Immutable
	switch strings.ToLower(folder) {
	case manifest.BlobsFolder:
		if !name.Valid() || !strings.HasPrefix(string(name), catalog.Digest(data)) {
			return refuse(http.StatusBadRequest, "the content of %s does not have the hash that was claimed", name)
		}
		options.ContentType = name.ContentType()
	case manifest.ThumbnailsFolder:
		options.ContentType = "image/png"
	case manifest.BuildsFolder, manifest.ResultsFolder, manifest.ApprovalsFolder:
		options.IfAbsent, options.IfVersion = true, ""
	default:
		options.CacheControl = store.Revalidate
	}
	// A web server in front of a folder goes by the extension.
	if extension := path.Ext(key); folder != manifest.BlobsFolder && extension != ".json" && extension != ".png" {
		return s.require(false)
	}
	return s.Store.Put(ctx, key, data, options)
}

func (s scope) Copy(context.Context, string, string) error { return s.require(false) }

// Delete removes only a CI run's hints and a checkout's last check. Facts leave through gc, which is given the store itself.
func (s scope) Delete(ctx context.Context, key string) error {
	dir, folder := partsOf(key)
	isCheck := strings.HasPrefix(key, path.Join(dir, manifest.BaselinesFolder, string(manifest.Checked))+"/")
	if err := s.require(s.sees(key) && s.writes(dir) && (folder == manifest.PendingFolder || isCheck)); err != nil {
		return err
	}
	return s.Store.Delete(ctx, key)
}

func (s scope) String() string { return "the server's store" }
