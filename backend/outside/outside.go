// Package outside answers pages' requests to other origins, so that every page of a run, and for
// frozen resources every run, gets the same bytes.
package outside

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/onionskin/onionskin/backend/browser"
	"github.com/onionskin/onionskin/backend/catalog"
	"github.com/onionskin/onionskin/backend/config"
	"github.com/onionskin/onionskin/backend/manifest"
	"github.com/onionskin/onionskin/backend/scratch"
)

// Replayer fetches each resource once. It is safe for concurrent use.
type Replayer struct {
	// Transport, if set before the first request, replaces the default one.
	Transport http.RoundTripper

	ctx     context.Context
	repo    *catalog.Repo
	policy  *policy
	offline bool
	timeout time.Duration
	// spool holds the bodies, which need not fit in memory.
	spool   *scratch.Folder
	entries sync.Map

	mu sync.Mutex
	// live counts, by URL, the requests that another server has answered or may yet answer.
	live     map[string]int
	unfrozen sync.Map
}

// Origin says where the answer to a request came from.
type Origin int

const (
	// Fixed is an answer that later runs get too: a frozen copy, a mock's, or a refusal for good.
	Fixed Origin = iota
	// Unfrozen is a refusal, which a frozen copy would replace.
	Unfrozen
	// Live is another server's answer.
	Live
)

// OriginOf is for a URL that a page has asked for.
func (r *Replayer) OriginOf(url string) Origin {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.live[url] > 0 || strings.HasPrefix(url, "ws") && !r.offline {
		return Live
	}
	if _, refused := r.unfrozen.Load(url); refused {
		return Unfrozen
	}
	return Fixed
}

func (r *Replayer) countLive(url string, change int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.live[url] += change
}

// entry is an answer whose body is in a file.
type entry struct {
	answer browser.Answer
	file   string
}

// New returns a replayer for one run, which ends with ctx. The caller closes it.
func New(ctx context.Context, repo *catalog.Repo, settings config.Capture, build manifest.BuildInfo) (*Replayer, error) {
	p, err := newPolicy(settings.Frozen, build)
	if err != nil {
		return nil, err
	}
	spool, err := scratch.New("outside")
	if err != nil {
		return nil, err
	}
	timeout := time.Duration(settings.Timeout * float64(time.Second))
	return &Replayer{ctx: ctx, repo: repo, policy: p, offline: settings.Offline, timeout: timeout, spool: spool, live: map[string]int{}}, nil
}

// Close forgets what was fetched.
func (r *Replayer) Close() { _ = r.spool.Remove() }

// Answer says what a request to another origin gets. An error is the store's or the disk's.
func (r *Replayer) Answer(request *browser.Request) (browser.Answer, error) {
	if !replayable(request) {
		if r.offline {
			return browser.Answer{Refusal: browser.Blocked}, nil
		}
		r.countLive(request.URL, 1)
		return browser.Answer{Header: request.Header}, nil
	}
	// Who asks can change the answer; nothing else is allowed to.
	h := request.Header
	key := [...]string{request.URL, h.Get("Origin"), h.Get("Authorization"), h.Get("Cookie")}
	once, _ := r.entries.LoadOrStore(key, sync.OnceValues(func() (entry, error) { return r.load(request) }))
	e, err := once.(func() (entry, error))()
	if err == nil && e.file != "" {
		e.answer.Body, err = os.ReadFile(e.file)
	}
	return e.answer, err
}

// replayable leaves out what changes a server's state, and what never ends.
func replayable(request *browser.Request) bool {
	return request.Method == http.MethodGet && request.Type != "EventSource" &&
		!strings.Contains(request.Header.Get("Accept"), "text/event-stream")
}

func (r *Replayer) load(request *browser.Request) (entry, error) {
	answer, err := r.obtain(request)
	if err != nil || len(answer.Body) == 0 {
		return entry{answer: answer}, err
	}
	file, err := os.CreateTemp(r.spool.Path, "")
	if err != nil {
		return entry{}, err
	}
	_, err = file.Write(answer.Body)
	answer.Body = nil
	return entry{answer, file.Name()}, errors.Join(err, file.Close())
}

func (r *Replayer) obtain(request *browser.Request) (browser.Answer, error) {
	covered := r.policy.covers(request)
	if covered {
		resource, err := r.repo.Frozen(r.ctx, request.URL)
		if !errors.Is(err, fs.ErrNotExist) {
			return thaw(resource, request, err)
		}
	}
	if r.offline {
		if covered {
			r.unfrozen.Store(request.URL, true)
		}
		return browser.Answer{Refusal: browser.Blocked}, nil
	}
	// It counts as live from now, in case the shot is taken before the answer comes.
	r.countLive(request.URL, 1)
	answer := r.fetch(request)
	if !covered || !r.policy.keeps(request, answer) {
		return answer, nil
	}
	r.countLive(request.URL, -1)
	resource, err := r.repo.Freeze(r.ctx, request.URL, catalog.Resource{ContentType: answer.Header.Get("Content-Type"), Body: answer.Body})
	return thaw(resource, request, err)
}

// thaw answers alike in the run that freezes a resource and in every later one.
func thaw(resource catalog.Resource, request *browser.Request, err error) (browser.Answer, error) {
	if err != nil {
		return browser.Answer{}, fmt.Errorf("the frozen copy of %s: %w", catalog.ScrubURL(request.URL), err)
	}
	header := http.Header{"Content-Type": {resource.ContentType}, "Cache-Control": {"max-age=3600"}}
	if origin := request.Header.Get("Origin"); origin != "" {
		header.Set("Access-Control-Allow-Origin", origin)
		header.Set("Access-Control-Allow-Credentials", "true")
	}
	return browser.Answer{Status: http.StatusOK, Header: header, Body: resource.Body}, nil
}
