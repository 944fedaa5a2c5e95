package s3_test

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/minio/minio-go/v7"

	"github.com/onionskin/onionskin/backend/store"
	"github.com/onionskin/onionskin/backend/store/s3"
	"github.com/onionskin/onionskin/backend/store/storetest"
)

func TestMain(m *testing.M) {
	minio.DefaultRetryUnit = time.Millisecond
	os.Exit(m.Run())
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantMessage(t *testing.T, err error, part string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), part) {
		t.Errorf("got %v, want an error that says %q", err, part)
	}
}

// intercept starts a fake S3 whose requests go to handle first.
func intercept(t *testing.T, handle func(w http.ResponseWriter, r *http.Request, next http.Handler)) storetest.Server {
	return storetest.FakeS3(t, func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { handle(w, r, next) })
	})
}

func refuse(w http.ResponseWriter, status int, code string) {
	w.WriteHeader(status)
	fmt.Fprintf(w, "<Error><Code>%s</Code><Region>eu-west-2</Region></Error>", code)
}

func TestContractOnFakeS3(t *testing.T) {
	storetest.Run(t, func(t *testing.T) store.Store { return storetest.FakeS3(t).Open(t, "") })
}

func TestMinIO(t *testing.T) {
	server := storetest.MinIO(t)
	storetest.Run(t, func(t *testing.T) store.Store { return server.Open(t, "team/"+rand.Text()) })

	t.Run("private until opened, with its headers", func(t *testing.T) {
		options := store.PutOptions{ContentType: "image/png", CacheControl: store.Immutable}
		must(t, server.Open(t, "web").Put(t.Context(), "a.png", []byte("x"), options))
		get := func() (int, http.Header) {
			response, err := http.Get(server.Endpoint + "/" + storetest.Bucket + "/web/a.png")
			must(t, err)
			defer response.Body.Close()
			return response.StatusCode, response.Header
		}
		if status, _ := get(); status != http.StatusForbidden {
			t.Errorf("an anonymous read gave %d", status)
		}
		server.AllowAnonymousReads(t)
		if _, header := get(); header.Get("Content-Type") != options.ContentType || header.Get("Cache-Control") != options.CacheControl {
			t.Errorf("served with %v", header)
		}
	})

	t.Run("mistakes are named", func(t *testing.T) {
		for want, mistake := range map[string]func(*s3.Config){
			"no bucket \"other\"":     func(c *s3.Config) { c.URL = "s3://other" },
			"SignatureDoesNotMatch":   func(c *s3.Config) { c.SecretKey = "wrong" },
			"InvalidAccessKeyId":      func(c *s3.Config) { c.AccessKey = "wrong" },
			"write the endpoint as h": func(c *s3.Config) { c.Endpoint = strings.TrimPrefix(c.Endpoint, "http://") },
		} {
			config := server.Config("")
			mistake(&config)
			s, err := s3.Open(t.Context(), config)
			must(t, err)
			_, _, err = s.Get(t.Context(), "k")
			wantMessage(t, err, want)
			if errors.Is(err, fs.ErrNotExist) {
				t.Errorf("%v passes for a missing object", err)
			}
		}
	})
}

func TestALargeWriteIsOneRequestWithItsConditionAndNoACL(t *testing.T) {
	var writes atomic.Int32
	s := intercept(t, func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if r.Method != http.MethodHead {
			writes.Add(1)
			if r.Header.Get("If-None-Match") != "*" || r.Header.Get("X-Amz-Acl") != "" || r.URL.RawQuery != "" {
				t.Errorf("%s %s with %v", r.Method, r.URL, r.Header)
			}
		}
		next.ServeHTTP(w, r)
	}).Open(t, "")
	must(t, s.Put(t.Context(), "k", bytes.Repeat([]byte("x"), 17<<20), store.PutOptions{IfAbsent: true}))
	if writes.Load() != 1 {
		t.Errorf("%d requests", writes.Load())
	}
}

func TestAConditionalWriteSurvives(t *testing.T) {
	for name, fault := range map[string]func(http.ResponseWriter, *http.Request, http.Handler){
		"a lost response": func(_ http.ResponseWriter, r *http.Request, next http.Handler) {
			next.ServeHTTP(httptest.NewRecorder(), r)
			panic(http.ErrAbortHandler)
		},
		"AWS's 409": func(w http.ResponseWriter, _ *http.Request, _ http.Handler) {
			refuse(w, http.StatusConflict, "ConditionalRequestConflict")
		},
		"a busy server": func(w http.ResponseWriter, _ *http.Request, _ http.Handler) {
			refuse(w, http.StatusServiceUnavailable, "SlowDown")
		},
		"a service without conditions": func(w http.ResponseWriter, _ *http.Request, _ http.Handler) {
			refuse(w, http.StatusNotImplemented, "NotImplemented")
		},
	} {
		t.Run(name, func(t *testing.T) {
			var armed atomic.Bool
			s := intercept(t, func(w http.ResponseWriter, r *http.Request, next http.Handler) {
				if r.Method == http.MethodPut && armed.Swap(false) {
					fault(w, r, next)
				} else {
					next.ServeHTTP(w, r)
				}
			}).Open(t, "")
			options := store.PutOptions{IfAbsent: true}
			for _, want := range []string{"created", "replaced"} {
				armed.Store(true)
				must(t, s.Put(t.Context(), "k", []byte(want), options))
				got, info := storetest.Get(t, s, "k")
				if got != want {
					t.Errorf("got %q, want %q", got, want)
				}
				options = store.PutOptions{IfVersion: info.Version}
			}
		})
	}
}

func TestConditionsHoldOnAServiceThatIgnoresThem(t *testing.T) {
	s := intercept(t, func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		r.Header.Del("If-Match")
		r.Header.Del("If-None-Match")
		next.ServeHTTP(w, r)
	}).Open(t, "")
	storetest.Put(t, s, "k", "x")
	for _, options := range []store.PutOptions{{IfAbsent: true}, {IfVersion: "stale"}} {
		if err := s.Put(t.Context(), "k", []byte("y"), options); !errors.Is(err, store.ErrConflict) {
			t.Errorf("%+v: got %v", options, err)
		}
	}
}

func TestAListingIsWholeOrAnError(t *testing.T) {
	var secondPage atomic.Pointer[func(http.ResponseWriter)]
	s := intercept(t, func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if query := r.URL.Query(); query.Has("list-type") {
			if fault := secondPage.Load(); fault != nil && query.Has("continuation-token") {
				(*fault)(w)
				return
			}
			r.URL.RawQuery += "&max-keys=3"
		}
		next.ServeHTTP(w, r)
	}).Open(t, "")
	for i := range 10 {
		storetest.Put(t, s, fmt.Sprint("a/", i), "x")
	}
	if keys := storetest.Keys(t, s, "a"); len(keys) != 10 {
		t.Errorf("short pages gave %q", keys)
	}

	for name, fault := range map[string]func(http.ResponseWriter, context.CancelFunc){
		"a server error": func(w http.ResponseWriter, _ context.CancelFunc) {
			refuse(w, http.StatusInternalServerError, "InternalError")
		},
		"half a page":  func(w http.ResponseWriter, _ context.CancelFunc) { fmt.Fprint(w, "<ListBucketResult><Contents>") },
		"cancellation": func(_ http.ResponseWriter, cancel context.CancelFunc) { cancel() },
	} {
		ctx, cancel := context.WithCancel(t.Context())
		secondPage.Store(new(func(w http.ResponseWriter) { fault(w, cancel) }))
		if objects, err := s.List(ctx, "a"); err == nil || objects != nil {
			t.Errorf("%s gave %v, %v", name, objects, err)
		}
		cancel()
	}
}

func TestAStallEnds(t *testing.T) {
	config := intercept(t, func(w http.ResponseWriter, r *http.Request, _ http.Handler) {
		if strings.HasSuffix(r.URL.Path, "in-the-body") {
			w.Header().Set("Last-Modified", time.Now().UTC().Format(http.TimeFormat))
			w.Header().Set("Content-Length", "2")
			fmt.Fprint(w, "x")
			w.(http.Flusher).Flush()
		}
		<-r.Context().Done()
	}).Config("")
	config.StallTimeout = 50 * time.Millisecond
	s, err := s3.Open(t.Context(), config)
	must(t, err)
	for _, key := range []string{"before-the-headers", "in-the-body"} {
		if _, _, err := store.Read(t.Context(), s, key, 2); err == nil {
			t.Errorf("a stall %s gave no error", key)
		}
	}
}

func TestRefusalsNameTheirRemedy(t *testing.T) {
	for code, c := range map[string]struct {
		status int
		want   string
	}{
		"ExpiredToken":                       {http.StatusBadRequest, "have expired"},
		"AccessDenied":                       {http.StatusForbidden, "s3:ListBucket"},
		"RequestTimeTooSkewed":               {http.StatusForbidden, "clock"},
		"PermanentRedirect":                  {http.StatusMovedPermanently, "--s3-region eu-west-2"},
		"IllegalLocationConstraintException": {http.StatusBadRequest, "--s3-region eu-west-2"},
		"AuthorizationHeaderMalformed":       {http.StatusBadRequest, "--s3-region eu-west-2"},
	} {
		s := intercept(t, func(w http.ResponseWriter, _ *http.Request, _ http.Handler) { refuse(w, c.status, code) }).Open(t, "")
		_, statErr := s.Stat(t.Context(), "k")
		for _, err := range []error{statErr, s.Put(t.Context(), "k", []byte("x"), store.PutOptions{})} {
			wantMessage(t, err, c.want)
			if _, leaked := errors.AsType[minio.ErrorResponse](err); leaked {
				t.Errorf("%v is of minio's type", err)
			}
		}
	}
}
