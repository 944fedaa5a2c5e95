package server

import (
	"cmp"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log/slog"
	"net"
	"net/http"
	"time"

	"github.com/onionskin/onionskin/backend/queue"
	"github.com/onionskin/onionskin/backend/store"
)

const (
	// Enough for the paths of the largest upload.
	maxRequestBytes = 32 << 20
	// A client that stalls must not keep a place in memory, or a file on the disk.
	bodyTimeout = 10 * time.Minute
)

// call is a request, with what its token may do.
type call struct {
	*http.Request
	w http.ResponseWriter
	*rights
}

func (c call) limited(bytes int64) io.Reader {
	_ = http.NewResponseController(c.w).SetReadDeadline(time.Now().Add(bodyTimeout))
	return http.MaxBytesReader(c.w, c.Body, bytes)
}

func (c call) decode(into any) error {
	limit := int64(maxRequestBytes)
	if c.holder == nil {
		// All that comes without a token is a token.
		limit = 4 << 10
	}
	return invalid(json.NewDecoder(c.limited(limit)).Decode(into))
}

// route's reply is sent as JSON, unless it is nil.
type route func(call) (reply any, err error)

func (s *Server) serve(serve route) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		rights, err := s.rightsOf(r.Context(), secretOf(r))
		var reply any
		if err == nil {
			reply, err = serve(call{r, w, rights})
		}
		if s.fail(w, r, err); err == nil && reply != nil {
			w.Header().Set("Content-Type", "application/json")
			w.Header().Set("Cache-Control", "no-store")
			_ = json.NewEncoder(w).Encode(reply)
		}
	}
}

// refusal is a fault of the request's own.
type refusal struct {
	status int
	error
}

func (r refusal) Unwrap() error { return r.error }

func refuse(status int, format string, args ...any) error {
	return refusal{status, fmt.Errorf(format, args...)}
}

func invalid(err error) error {
	if err == nil {
		return nil
	}
	return refusal{http.StatusBadRequest, err}
}

// fail answers with an error, if there is one. What is no fault of the request's is worth repeating,
// and its cause, which may name the server's insides, goes only to the log.
func (s *Server) fail(w http.ResponseWriter, r *http.Request, err error) {
	refused, isRefusal := errors.AsType[refusal](err)
	size, tooLarge := errors.AsType[*http.MaxBytesError](err)
	switch {
	case err == nil:
	case tooLarge:
		http.Error(w, fmt.Sprintf("the request is larger than the limit of %d bytes", size.Limit), http.StatusRequestEntityTooLarge)
	case isRefusal:
		http.Error(w, err.Error(), refused.status)
	case isMissing(err):
		http.Error(w, "not found", http.StatusNotFound)
	case errors.Is(err, store.ErrConflict):
		http.Error(w, store.ErrConflict.Error(), http.StatusPreconditionFailed)
	case errors.Is(err, queue.ErrState):
		http.Error(w, err.Error(), http.StatusConflict)
	default:
		if r.Context().Err() == nil {
			s.Log.Error("a request failed", "method", r.Method, "path", r.URL.Path, "cause", err)
		}
		http.Error(w, "its database or store is failing, and its log has the cause", http.StatusServiceUnavailable)
	}
}

// isMissing does not hold for the socket of a database that is restarting, though that is a missing file too.
func isMissing(err error) bool {
	_, unreachable := errors.AsType[*net.OpError](err)
	return !unreachable && (errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrInvalid) || errors.Is(err, sql.ErrNoRows))
}

// statusWriter remembers a reply's status.
type statusWriter struct {
	http.ResponseWriter
	status int
}

func (w *statusWriter) WriteHeader(status int) {
	w.status = status
	w.ResponseWriter.WriteHeader(status)
}

func (w *statusWriter) Unwrap() http.ResponseWriter { return w.ResponseWriter }

// logged leaves out the query, which may hold a token.
func (s *Server) logged(serve http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		start, reply := time.Now(), &statusWriter{ResponseWriter: w}
		serve(reply, r)
		status, level := cmp.Or(reply.status, http.StatusOK), slog.LevelDebug
		if status == http.StatusUnauthorized || status == http.StatusForbidden || status == http.StatusBadRequest {
			level = slog.LevelInfo
		}
		s.served[min(status/100, len(s.served)-1)].Add(1)
		s.Log.Log(r.Context(), level, "request", "method", r.Method, "path", r.URL.Path, "status", status, "ms", time.Since(start).Milliseconds())
	}
}
