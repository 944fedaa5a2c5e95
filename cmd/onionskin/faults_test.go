//go:build unix

package main

import (
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/onionskin/onionskin/backend/database/databasetest"
	"github.com/onionskin/onionskin/backend/store/storetest"
)

// lease is as short as a browser's start on a busy machine allows.
const lease = "8s"

// relay lies between an instance and its bucket.
type relay struct {
	env  []string
	down atomic.Bool
	mu   sync.Mutex
	// written has the paths that were put. While trap is set, it catches the next image.
	written []string
	trap    func()
}

func (m *team) relay(to storetest.Server) *relay {
	target, _ := url.Parse(to.Endpoint)
	proxy := httputil.NewSingleHostReverseProxy(target)
	proxy.ErrorLog = log.New(io.Discard, "", 0)
	r := &relay{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		if request.Method == http.MethodPut {
			r.sawPut(request.URL.Path)()
		}
		if r.down.Load() {
			panic(http.ErrAbortHandler)
		}
		proxy.ServeHTTP(w, request)
	}))
	m.Cleanup(server.Close)
	r.env = append(storetest.Server{Endpoint: server.URL}.Env(), "ONIONSKIN_STORE="+to.Config("ui").URL)
	return r
}

func (r *relay) sawPut(path string) (then func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.written, then = append(r.written, path), func() {}; r.trap != nil && strings.HasSuffix(path, ".png") {
		then, r.trap = r.trap, nil
	}
	return then
}

func (r *relay) takeWritten() (paths []string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	paths, r.written = r.written, nil
	return paths
}

// catch starts an upload, and runs fault while the relay holds back an image. So the attempt that
// shot it is sure to be under way.
func (m *team) catch(r *relay, start func() *process, fault func()) *process {
	var caught atomic.Bool
	release := make(chan struct{})
	defer close(release)
	r.mu.Lock()
	r.trap = func() {
		caught.Store(true)
		<-release
	}
	r.mu.Unlock()
	upload := start()
	if m.until("an image was stored", func() bool { return caught.Load() || upload.ended() }); !caught.Load() {
		m.Fatal("the instance stored no image")
	}
	fault()
	return upload
}

func wantLogged(t *testing.T, job gjson.Result, text string) {
	if t.Helper(); !strings.Contains(job.Get("log").Raw, text) {
		t.Errorf("the job's log lacks %q:\n%s", text, job.Raw)
	}
}

func TestTwoInstancesFinishThroughFaults(t *testing.T) {
	t.Parallel()
	m := newTeam(t)
	postgres, minio := databasetest.Start(t), storetest.MinIO(t)
	location, site := postgres.NewDatabase(t), m.site(12)
	want := m.local(site)
	toA, toB := m.relay(minio), m.relay(minio)
	serve := func(r *relay, location string) *instance {
		return m.serve(r.env, "--database", location, "--lease", lease, "--shard-size", "4")
	}
	// Uploads go to a, and faults to b.
	a, b := serve(toA, postgres.BySocket(location)), serve(toB, location)

	astray := m.start(toB.env, "serve", "--addr", "127.0.0.1:0", "--database", location, "--store", minio.Config("other").URL).outcome()
	if astray.code != 2 || !strings.Contains(astray.Raw+astray.log, "another store") {
		t.Errorf("an instance with another store ended with %d: %s", astray.code, astray.log)
	}

	// through has a sharded build meet a fault, and then what follows it. It is true if -run left it out.
	through := func(repo, logged string, fault func(), after func(*team, *process)) (left bool) {
		left = true
		t.Run(repo, func(t *testing.T) {
			left = false
			m := m.in(t)
			upload := m.catch(toB, func() *process { return m.upload(a, repo, site) }, fault)
			after(m, upload)
			job := m.wantBuild(a, repo, upload, want)
			wantLogged(t, job, "in 4 shards")
			wantLogged(t, job, logged)
		})
		return left
	}
	nothing := func(*team, *process) {}

	// On a busy machine, the browser can be through its shard before the first image is stored.
	for try, crashed := 1, false; !crashed; try++ {
		if try > 5 {
			t.Fatal("no browser was running to crash")
		}
		if through(fmt.Sprint("browser-crash-", try), "done", func() { crashed = b.crashBrowser() }, nothing) {
			break
		}
	}

	through("database-restart", "done", postgres.Stop, func(_ *team, upload *process) {
		defer postgres.Resume()
		upload.says("Waiting up to")
		b.says("the queue was not looked after")
	})

	cut := func(down bool) { toA.down.Store(down); toB.down.Store(down) }
	through("store-outage", "waiting: the store cannot be reached", func() { cut(true) }, func(*team, *process) {
		defer cut(false)
		b.says("waiting: the store cannot be reached")
	})

	through("frozen", "failed: ", func() { b.signal(syscall.SIGSTOP) }, func(m *team, upload *process) {
		defer b.signal(syscall.SIGCONT)
		route := "jobs/" + upload.outcome().Get("head").Str + "?details"
		before := m.ask(a, route).Raw
		toB.takeWritten()
		b.signal(syscall.SIGCONT)
		b.says("an attempt's work was dropped")
		// A blob is named by its content, so a late one changes nothing.
		late := slices.DeleteFunc(toB.takeWritten(), func(path string) bool { return strings.Contains(path, "/blobs/") })
		if after := m.ask(a, route).Raw; after != before || len(late) > 0 {
			m.Errorf("the woken instance wrote %v, and made\n%s of\n%s", late, after, before)
		}
	})

	t.Run("twenty at once", func(t *testing.T) {
		m := m.in(t)
		small := m.site(1)
		want, uploads, workers := m.local(small), make([]*process, 20), map[string]bool{}
		for i := range uploads {
			uploads[i] = m.upload([]*instance{a, b}[i%2], fmt.Sprint("many-", i), small)
		}
		for i, upload := range uploads {
			job := m.wantBuild(a, fmt.Sprint("many-", i), upload, want)
			if workers[job.Get("tasks.0.instance").Str] = true; job.Get(`log.#(text=="done")#|#`).Int() != 2 {
				t.Errorf("it was not shot and finished once: %s", job.Raw)
			}
		}
		if jobs := m.ask(b, "jobs").Get(`#(repo%"many-*")#|#`).Int(); jobs != 20 || len(workers) != 2 {
			t.Errorf("%d jobs ran on %v", jobs, workers)
		}
	})

	through("killed", "failed: ", b.kill, nothing)
}

func TestAnUploadFollowsALoneServer(t *testing.T) {
	t.Parallel()
	m := newTeam(t)
	site, bucket := m.site(3), m.relay(storetest.FakeS3(t))
	want := m.local(site)
	server := m.serve(bucket.env, "--lease", lease)
	restart := func(upload *process) {
		upload.says("Waiting up to")
		server = m.serve(bucket.env, "--addr", strings.TrimPrefix(server.url, "http://"), "--lease", lease)
	}

	upload := m.catch(bucket, func() *process { return m.upload(server, "killed", site) }, server.kill)
	restart(upload)
	wantLogged(t, m.wantBuild(server, "killed", upload, want), "failed: ")

	upload = m.catch(bucket, func() *process { return m.upload(server, "drained", site) }, func() {
		server.signal(syscall.SIGTERM)
		server.says("draining")
		if reply, err := http.Get(server.url + "/readyz"); err != nil || reply.Body.Close() != nil || reply.StatusCode != http.StatusServiceUnavailable {
			t.Errorf("a draining server's readiness: %v, %v", reply, err)
		}
	})
	if o := server.outcome(); o.code != 0 || !strings.Contains(o.log, "stored the build") || strings.Contains(o.log, adminToken) {
		t.Errorf("the drain ended with %d:\n%s", o.code, o.log)
	}
	// The client may or may not have had its answers before the server went.
	server = m.serve(bucket.env, "--addr", strings.TrimPrefix(server.url, "http://"), "--capture=false")
	m.wantBuild(server, "drained", upload, want)
}
