//go:build linux

package faults

import (
	"net/http"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
)

func refuse(status int, code string) fault {
	return func(w http.ResponseWriter, _ *http.Request, _ func() answer) {
		answer{status: status, body: []byte("<Error><Code>" + code + "</Code></Error>")}.send(w)
	}
}

func loseAnswer(_ http.ResponseWriter, _ *http.Request, pass func() answer) {
	pass()
	panic(http.ErrAbortHandler)
}

func sendHalf(w http.ResponseWriter, r *http.Request, a answer) {
	if r.Method != http.MethodHead {
		a.header.Set("Content-Length", strconv.Itoa(len(a.body)))
	}
	a.body = a.body[:len(a.body)/2]
	a.send(w)
	w.(http.Flusher).Flush()
}

func cutOff(w http.ResponseWriter, r *http.Request, pass func() answer) {
	sendHalf(w, r, pass())
	panic(http.ErrAbortHandler)
}

func failAfterward(w http.ResponseWriter, r *http.Request, pass func() answer) {
	pass()
	refuse(http.StatusInternalServerError, "InternalError")(w, r, nil)
}

// when applies a fault to some requests, and counts them.
func when(hits *atomic.Int32, f fault, chosen func(*http.Request) bool) fault {
	return func(w http.ResponseWriter, r *http.Request, pass func() answer) {
		if chosen(r) {
			hits.Add(1)
			f(w, r, pass)
		} else {
			pass().send(w)
		}
	}
}

// firstTry chooses each distinct request once.
func firstTry() func(*http.Request) bool {
	var seen sync.Map
	return func(r *http.Request) bool {
		_, again := seen.LoadOrStore(r.Method+r.URL.String(), true)
		return !again
	}
}

// together runs subtests at once, whatever -parallel is: they mostly wait.
type together struct {
	sync.WaitGroup
	t *testing.T
}

func (g *together) run(name string, test func(*testing.T)) { g.Go(func() { g.t.Run(name, test) }) }

func TestABucketMisbehaves(t *testing.T) {
	t.Parallel()
	group := together{t: t}
	defer group.Wait()

	// A stall takes the programs' whole timeout, so there is one of each kind.
	reading := newWorld(t)
	for name, stall := range map[string]fault{
		"before the answer": func(_ http.ResponseWriter, r *http.Request, _ func() answer) { <-r.Context().Done() },
		"in the body": func(w http.ResponseWriter, r *http.Request, pass func() answer) {
			sendHalf(w, r, pass())
			<-r.Context().Done()
		},
	} {
		group.run("a stall "+name, func(t *testing.T) {
			first := firstTry()
			survives(reading.copyTo(t, inFakeS3(t)), approving, stall, func(r *http.Request) bool {
				return r.Method == http.MethodGet && strings.HasSuffix(r.URL.Path, "/builds/first.json") && first(r)
			})
		})
	}

	for _, j := range []job{importing, approving, indexing, collecting} {
		seeded := j.seed(newWorld(t))
		for name, f := range map[string]fault{
			"503": refuse(http.StatusServiceUnavailable, "SlowDown"), "500 after the effect": failAfterward, "lost answers": loseAnswer, "half bodies": cutOff,
		} {
			group.run(j.name+" survives "+name, func(t *testing.T) { survives(seeded.copyTo(t, inFakeS3(t)), j, f, firstTry()) })
		}

		for cause, f := range map[string]fault{"answered 503": refuse(http.StatusServiceUnavailable, "SlowDown"), "dropping the connection": loseAnswer} {
			group.run(j.name+" says "+cause, func(t *testing.T) {
				w := seeded.copyTo(t, inFakeS3(t))
				// The outage begins after the first write.
				var down atomic.Bool
				o := w.proxy.during(when(new(atomic.Int32), f, func(r *http.Request) bool {
					return !down.CompareAndSwap(false, r.Method == http.MethodPut)
				}), func() outcome { return w.run(j.line) })
				// An index that cannot be refreshed is only a warning.
				if o.code != 0 || !o.mentions(cause) {
					w.says(o, cause)
				}
				j.recovers(w)
			})
		}
	}

	group.run("half a listing removes nothing", func(t *testing.T) {
		w := reading.copyTo(t, inFakeS3(t))
		w.says(w.proxy.during(when(new(atomic.Int32), cutOff, func(r *http.Request) bool {
			return strings.HasSuffix(r.URL.Query().Get("prefix"), "/web/builds/")
		}), func() outcome { return w.run(collecting.line) }), "dropping the connection")
		if !w.has("web/trash/builds/doomed.json") {
			t.Error("gc acted")
		}
		collecting.recovers(w)
	})
}

func survives(w world, j job, f fault, chosen func(*http.Request) bool) {
	var hits atomic.Int32
	o := w.proxy.during(when(&hits, f, chosen), func() outcome { return w.exits(0, j.line) })
	if hits.Load() == 0 || o.mentions("warning") {
		w.Errorf("after %d faults:\n%s", hits.Load(), o.log)
	}
	j.succeeded(w)
}
