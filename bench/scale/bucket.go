package main

import (
	"bytes"
	"io"
	"io/fs"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"sync"
	"time"

	"github.com/johannesboyne/gofakes3"
	"github.com/johannesboyne/gofakes3/backend/s3mem"

	"github.com/onionskin/onionskin/backend/store/storetest"
)

const prefix = "scale"

// traffic is what a bucket saw. waited is how long at least one request was being held.
type traffic struct {
	requests int
	waited   time.Duration
}

// bucket is an in-memory S3 on loopback that holds each request for a while.
type bucket struct {
	*httptest.Server
	latency time.Duration

	mu        sync.Mutex
	seen      traffic
	heldUntil time.Time
}

// clock gives the objects that a bucket starts with their age.
type clock struct{ behind time.Duration }

func (c *clock) Now() time.Time                  { return time.Now().Add(-c.behind).UTC() }
func (c *clock) Since(t time.Time) time.Duration { return c.Now().Sub(t) }

// newBucket starts a bucket with a copy of a folder store.
func newBucket(folder string, latency time.Duration) (*bucket, error) {
	storing := &clock{storedAge}
	backend := s3mem.New(s3mem.WithTimeSource(storing))
	if err := backend.CreateBucket(storetest.Bucket); err != nil {
		return nil, err
	}
	files := os.DirFS(folder)
	err := fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := fs.ReadFile(files, name)
		if err == nil {
			headers := map[string]string{"Last-Modified": storing.Now().Format(http.TimeFormat)}
			_, err = backend.PutObject(storetest.Bucket, prefix+"/"+name, headers, bytes.NewReader(data), int64(len(data)), nil)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	storing.behind = 0
	b, s3 := &bucket{latency: latency}, gofakes3.New(backend).Server()
	b.Server = httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		b.hold()
		s3.ServeHTTP(w, r)
	}))
	// A page that is closed breaks its downloads off, which is no news.
	b.Config.ErrorLog = log.New(io.Discard, "", 0)
	b.Start()
	return b, nil
}

func (b *bucket) location() string { return storetest.Server{}.Config(prefix).URL }

func (b *bucket) hold() {
	b.mu.Lock()
	until := time.Now().Add(b.latency)
	b.seen.requests++
	b.seen.waited += min(b.latency, until.Sub(b.heldUntil))
	b.heldUntil = until
	b.mu.Unlock()
	time.Sleep(b.latency)
}

// take returns the traffic since the last call. A nil bucket has none.
func (b *bucket) take() (seen traffic) {
	if b != nil {
		b.mu.Lock()
		defer b.mu.Unlock()
		seen, b.seen = b.seen, traffic{}
	}
	return seen
}
