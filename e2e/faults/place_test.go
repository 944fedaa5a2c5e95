//go:build linux

package faults

import (
	"crypto/rand"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"sync/atomic"
	"testing"
	"time"

	"github.com/onionskin/onionskin/backend/store"
	"github.com/onionskin/onionskin/backend/store/dir"
	"github.com/onionskin/onionskin/backend/store/storetest"
)

const twoDays = 48 * time.Hour

// place is where a store lies.
type place struct {
	// store is the test's own way in, which never fails. variables lead a program there.
	store     store.Store
	variables []string
	put       func(key string, data []byte)
	// age makes what is there now look two days old.
	age func()
	// proxy is nil for a folder.
	proxy *proxy
}

func inFolder(folder string) place {
	return place{
		store: must(dir.Open(folder)), variables: []string{"ONIONSKIN_STORE=" + folder},
		put: func(key string, data []byte) { write(filepath.Join(folder, key), data) },
		age: func() {
			for _, name := range files(folder) {
				check(os.Chtimes(filepath.Join(folder, name), time.Time{}, time.Now().Add(-twoDays)))
			}
		},
	}
}

func inNewFolder(t *testing.T) place { return inFolder(t.TempDir()) }
func inFakeS3(t *testing.T) place    { return inBucket(t, storetest.FakeS3(t)) }

func inBucket(t *testing.T, server storetest.Server) place {
	prefix := rand.Text()
	direct := server.Open(t, prefix)
	p := &proxy{next: httputil.NewSingleHostReverseProxy(must(url.Parse(server.Endpoint)))}
	p.next.ErrorHandler = func(w http.ResponseWriter, _ *http.Request, _ error) { w.WriteHeader(http.StatusBadGateway) }
	front := httptest.NewServer(p)
	t.Cleanup(front.Close)
	return place{
		store: direct, proxy: p,
		variables: append(storetest.Server{Endpoint: front.URL}.Env(), "ONIONSKIN_STORE="+direct.String()),
		put:       func(key string, data []byte) { check(direct.Put(t.Context(), key, data, store.PutOptions{})) },
		age: func() {
			// A listing gives times to the millisecond, so later writes must fall in a later one.
			time.Sleep(2 * time.Millisecond)
			p.agedAt.Store(time.Now().UnixNano())
			time.Sleep(2 * time.Millisecond)
		},
	}
}

// fault handles a request in the proxy's stead. Calling pass makes it take effect, and gives its answer.
type fault func(w http.ResponseWriter, r *http.Request, pass func() answer)

type answer struct {
	status int
	header http.Header
	body   []byte
}

func (a answer) send(w http.ResponseWriter) {
	for name, values := range a.header {
		w.Header()[name] = values
	}
	w.WriteHeader(a.status)
	_, _ = w.Write(a.body)
}

// proxy stands between the programs and a bucket.
type proxy struct {
	next   *httputil.ReverseProxy
	fault  atomic.Pointer[fault]
	agedAt atomic.Int64
}

var modified = regexp.MustCompile(`<LastModified>[^<]+`)

func (p *proxy) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	pass := func() answer {
		recorder := httptest.NewRecorder()
		p.next.ServeHTTP(recorder, r)
		a := answer{recorder.Code, recorder.Header(), recorder.Body.Bytes()}
		if r.URL.Query().Has("list-type") {
			a.body = modified.ReplaceAllFunc(a.body, p.backdate)
			a.header.Set("Content-Length", strconv.Itoa(len(a.body)))
		}
		return a
	}
	if f := p.fault.Load(); f != nil {
		(*f)(w, r, pass)
	} else {
		pass().send(w)
	}
}

func (p *proxy) backdate(element []byte) []byte {
	const tag = "<LastModified>"
	if at := must(time.Parse(time.RFC3339, string(element[len(tag):]))); at.UnixNano() < p.agedAt.Load() {
		return at.Add(-twoDays).AppendFormat([]byte(tag), time.RFC3339Nano)
	}
	return element
}

// during has a fault handle the requests of one command.
func (p *proxy) during(f fault, run func() outcome) outcome {
	p.fault.Store(&f)
	defer p.fault.Store(nil)
	return run()
}
