// Package server is a capture server's HTTP side: uploads, jobs, the store as each token may see it,
// the viewer, and the hosted Storybooks.
package server

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/onionskin/onionskin/backend/account"
	"github.com/onionskin/onionskin/backend/api"
	"github.com/onionskin/onionskin/backend/catalog"
	"github.com/onionskin/onionskin/backend/database"
	"github.com/onionskin/onionskin/backend/forge"
	"github.com/onionskin/onionskin/backend/queue"
	"github.com/onionskin/onionskin/backend/render"
)

// Viewer returns the viewer over a catalog. Its verdicts are by reviewer, and each repo's statuses
// are posted with the access that github gives for it.
type Viewer func(c *catalog.Catalog, reviewer string, github func(ctx context.Context, repo string) forge.Access) http.Handler

// Server is one instance.
type Server struct {
	Options
	catalog  *catalog.Catalog
	db       *database.DB
	accounts *account.Accounts
	queue    *queue.Queue
	worker   *render.Worker
	draining atomic.Bool
	// viewers has a handler for each set of rights, and listings the files of hosted builds.
	viewers  recent[http.Handler]
	listings recent[hostedBuild]
	// buffers bounds how many files are held in memory at once.
	buffers chan struct{}
	// served counts requests by the first digit of their status.
	served [6]atomic.Int64
}

func (s *Server) handler() http.Handler {
	mux := http.NewServeMux()
	for pattern, serve := range map[string]route{
		"GET session": s.session, "POST session": s.signIn, "DELETE session": s.signOut,
		"GET instances": s.instances, "GET projects": s.projects, "PUT projects": admin(s.setProject),
		"GET tokens": admin(s.tokens), "POST tokens": admin(s.newToken), "DELETE tokens/{id}": admin(s.revoke),
		"POST missing": s.missing, "POST archive": s.archive,
		"POST jobs": s.addJob, "GET jobs": s.jobs, "GET jobs/{id}": s.job,
		"POST jobs/{id}/cancel": s.act((*queue.Queue).Cancel), "POST jobs/{id}/retry": s.act((*queue.Queue).Retry),
		"GET folders": s.folders, "GET list": s.list, "GET store/{key...}": s.get, "PUT store/{key...}": s.put, "DELETE store/{key...}": s.remove,
	} {
		mux.Handle(strings.Replace(pattern, " ", " "+api.Prefix, 1), s.serve(serve))
	}
	mux.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintln(w, "ok") })
	mux.HandleFunc("GET /readyz", s.ready)
	mux.HandleFunc("GET /metrics", s.metrics)
	mux.Handle("GET /signin", s.serve(s.signInByLink))
	mux.Handle("GET "+api.LivePrefix+"{dir}/{build}/{path...}", s.serve(s.enterLive))
	mux.Handle("/", s.serve(s.view))
	own := http.NewCrossOriginProtection().Handler(mux)
	return s.logged(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Cross-Origin-Resource-Policy", "same-origin")
		w.Header().Set("Cache-Control", "private")
		if label, hosted := s.liveLabel(r.Host); hosted {
			s.fail(w, r, s.serveLive(w, r, label))
		} else {
			own.ServeHTTP(w, r)
		}
	})
}

// hold waits for leave to keep a file in memory.
func (s *Server) hold(ctx context.Context) (release func(), err error) {
	select {
	case s.buffers <- struct{}{}:
		return func() { <-s.buffers }, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// recent is a cache that starts anew when it is full.
type recent[T any] struct {
	mu     sync.Mutex
	values map[string]T
}

func (r *recent[T]) get(key string, load func() (T, error)) (value T, err error) {
	const size = 64
	r.mu.Lock()
	value, known := r.values[key]
	r.mu.Unlock()
	if known {
		return value, nil
	}
	if value, err = load(); err != nil {
		return value, err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.values == nil || len(r.values) == size {
		r.values = map[string]T{}
	}
	r.values[key] = value
	return value, nil
}
