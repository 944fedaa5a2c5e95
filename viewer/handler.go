package viewer

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"net/http"
	"path"
	"strconv"
	"strings"
	"sync"

	"github.com/onionskin/onionskin/backend/catalog"
	"github.com/onionskin/onionskin/backend/manifest"
	"github.com/onionskin/onionskin/backend/review"
	"github.com/onionskin/onionskin/backend/store"
)

// Handler serves the viewer and the parts of a store that it reads, at the paths that a published
// store has. The indexes are made on request, so no indexer needs to have run. Without a catalog
// it serves the viewer alone.
func Handler(c *catalog.Catalog, host Host) http.Handler { return HandlerFor(c, host, localUser) }

// HandlerFor is Handler for a reviewer other than the one at this machine.
func HandlerFor(c *catalog.Catalog, host Host, reviewer Reviewer) http.Handler {
	mux := http.NewServeMux()
	servePage := func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Security-Policy", "frame-ancestors 'none'")
		send(w, htmlType, store.Revalidate, page(host))
	}
	mux.HandleFunc("GET /{$}", servePage)
	mux.HandleFunc("GET /"+manifest.ViewerPageKey, servePage)
	for name, data := range loadAssets().files {
		mux.HandleFunc("GET /"+path.Join(loadAssets().folder, name), func(w http.ResponseWriter, _ *http.Request) {
			send(w, assetTypes[path.Ext(name)], store.Immutable, data)
		})
	}
	if c != nil {
		s := &storeRoutes{catalog: c, reviewer: reviewer}
		mux.Handle("GET /"+manifest.IndexKey, stored(s.index))
		mux.Handle("GET /{dir}/"+manifest.IndexKey, stored(s.repoIndex))
		mux.Handle("GET /"+manifest.FlakyKey("{dir}"), stored(s.flaky))
		mux.Handle("GET /{dir}/{folder}/{name}", stored(s.object))
		mux.Handle("POST /{dir}/"+manifest.ApprovalsFolder, stored(s.decide))
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("X-Content-Type-Options", "nosniff")
		// Keeps other sites from embedding a private store's images.
		w.Header().Set("Cross-Origin-Resource-Policy", "same-origin")
		mux.ServeHTTP(w, r)
	})
}

// stored answers with what a store holds. Anyone who can capture writes that, so a browser must
// never run it.
type stored func(http.ResponseWriter, *http.Request) error

func (serve stored) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Security-Policy", "default-src 'none'; sandbox")
	switch err := serve(w, r); {
	case errors.Is(err, errBadVerdict), errors.Is(err, review.ErrUnknownChange):
		http.Error(w, err.Error(), http.StatusBadRequest)
	case errors.Is(err, fs.ErrNotExist):
		http.NotFound(w, r)
	case err != nil:
		http.Error(w, err.Error(), http.StatusBadGateway)
	}
}

type storeRoutes struct {
	catalog  *catalog.Catalog
	reviewer Reviewer
	// names maps a repo's folder to its name.
	names sync.Map
	// following lets one status be posted at a time.
	following sync.Mutex
}

func (s *storeRoutes) index(w http.ResponseWriter, r *http.Request) error {
	index, err := s.catalog.Index(r.Context(), 0)
	if err != nil {
		return err
	}
	return sendJSON(w, index)
}

func (s *storeRoutes) repoIndex(w http.ResponseWriter, r *http.Request) error {
	name, err := s.repoName(r.Context(), r.PathValue("dir"))
	if err != nil {
		return err
	}
	index, err := s.catalog.Repo(name).Index(r.Context())
	if err != nil {
		return err
	}
	if len(index.Builds)+len(index.Results) == 0 {
		return fs.ErrNotExist
	}
	return sendJSON(w, index)
}

func (s *storeRoutes) flaky(w http.ResponseWriter, r *http.Request) error {
	name, err := s.repoName(r.Context(), r.PathValue("dir"))
	if err != nil {
		return err
	}
	tally, err := s.catalog.Repo(name).Flaky(r.Context())
	if err != nil {
		return err
	}
	return sendJSON(w, tally)
}

// repoName scans the whole store only for a name that its folder does not spell, and only once.
func (s *storeRoutes) repoName(ctx context.Context, dir string) (string, error) {
	if name := strings.ReplaceAll(dir, "--", "/"); manifest.RepoDir(name) == dir {
		return name, nil
	}
	if _, known := s.names.Load(dir); !known {
		index, err := s.catalog.Index(ctx, 0)
		if err != nil {
			return "", err
		}
		for _, repo := range index.Repos {
			s.names.Store(repo.Dir, repo.Name)
		}
	}
	if name, known := s.names.Load(dir); known {
		return name.(string), nil
	}
	return "", fs.ErrNotExist
}

// object serves manifests and blobs. A store's folder or bucket may hold other things, which stay private.
func (s *storeRoutes) object(w http.ResponseWriter, r *http.Request) error {
	dir, folder, name := r.PathValue("dir"), r.PathValue("folder"), r.PathValue("name")
	key := dir + "/" + folder + "/" + name
	contentType := objectType(folder, name)
	if contentType == "" || strings.Contains(dir, "/") || store.CheckKey(key) != nil {
		return fs.ErrNotExist
	}
	body, info, err := s.catalog.Store().Get(r.Context(), key)
	if err != nil {
		return err
	}
	defer body.Close()
	if contentType == opaqueType {
		w.Header().Set("Content-Disposition", "attachment")
	}
	describe(w, contentType, store.Immutable, info.Size)
	// The declared length is what tells the reader of a copy that broke off.
	_, _ = io.Copy(w, body)
	return nil
}

// objectType is decided by the key alone, never by stored headers. It is empty for what is not served.
func objectType(folder, name string) string {
	switch folder {
	case manifest.BlobsFolder, manifest.TrashFolder:
		if blob := manifest.Blob(name); blob.Valid() {
			return blob.ContentType()
		}
	case manifest.BuildsFolder, manifest.ResultsFolder:
		if id, isJSON := strings.CutSuffix(name, ".json"); isJSON && manifest.ValidID(id) {
			return jsonType
		}
	}
	return ""
}

func sendJSON(w http.ResponseWriter, value any) error {
	data, err := json.Marshal(value)
	if err == nil {
		send(w, jsonType, store.Revalidate, data)
	}
	return err
}

func send(w http.ResponseWriter, contentType, cacheControl string, data []byte) {
	describe(w, contentType, cacheControl, int64(len(data)))
	_, _ = w.Write(data)
}

func describe(w http.ResponseWriter, contentType, cacheControl string, size int64) {
	w.Header().Set("Content-Type", contentType)
	w.Header().Add("Cache-Control", cacheControl)
	w.Header().Set("Content-Length", strconv.FormatInt(size, 10))
}
