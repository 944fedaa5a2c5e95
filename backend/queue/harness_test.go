//go:build unix

package queue

import (
	"context"
	"log/slog"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/onionskin/onionskin/backend/api"
	"github.com/onionskin/onionskin/backend/database"
	"github.com/onionskin/onionskin/backend/database/databasetest"
)

const (
	shortLease = 2 * time.Second
	longLease  = 10 * time.Minute
	patience   = time.Minute
)

// TestQueue runs every case at once on both databases, since the cases mostly wait.
func TestQueue(t *testing.T) {
	for name, open := range map[string]func(*testing.T) func(testing.TB) string{
		"sqlite": func(*testing.T) func(testing.TB) string {
			return func(t testing.TB) string { return filepath.Join(t.TempDir(), "a #1?.db") }
		},
		"postgres": func(t *testing.T) func(testing.TB) string { return databasetest.Start(t).NewDatabase },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			newDatabase := open(t)
			var all sync.WaitGroup
			for name, run := range cases {
				all.Go(func() {
					t.Run(name, func(t *testing.T) {
						run(&rig{T: t, location: newDatabase(t), lease: longLease, calls: make(chan *call, 100)})
					})
				})
			}
			all.Wait()
		})
	}
}

// rig is the Worker of some instances. The test answers each of its calls.
type rig struct {
	*testing.T
	location string
	lease    time.Duration
	calls    chan *call
	mu       sync.Mutex
	failures []string
}

// call is an attempt under way. It hangs until it is answered, even once its context has ended.
type call struct {
	*Attempt
	ctx     context.Context
	at      time.Time
	answers chan func() (Product, error)
}

func (c *call) answer(product Product, err error) {
	c.answers <- func() (Product, error) { return product, err }
}

func (r *rig) Work(ctx context.Context, a *Attempt) (Product, error) {
	c := &call{a, ctx, time.Now(), make(chan func() (Product, error), 1)}
	r.calls <- c
	select {
	case answer := <-c.answers:
		return answer()
	case <-r.Context().Done():
		return Product{}, nil
	}
}

func (r *rig) Failed(_ context.Context, job *Job) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.failures = append(r.failures, job.ID+": "+job.Error)
}

func (r *rig) check(err error) {
	if r.Helper(); err != nil {
		r.Fatal(err)
	}
}

// idle returns an instance that has not started.
func (r *rig) idle(id string, slots int) *Queue {
	db, err := database.Open(r.Context(), r.location)
	r.check(err)
	r.Cleanup(func() { db.Close() })
	q, err := New(db, Options{Lease: r.lease, Worker: r, Log: slog.New(slog.DiscardHandler), Instance: func() api.Instance { return api.Instance{ID: id, Slots: slots} }})
	r.check(err)
	return q
}

func (r *rig) start(id string, slots int) *Queue {
	q := r.idle(id, slots)
	r.check(q.Start(r.Context()))
	r.Cleanup(func() { _ = q.Drain(context.Background()) })
	return q
}

func (r *rig) add(q *Queue, id string) {
	r.Helper()
	r.check(q.Add(r.Context(), api.Request{ID: id, Repo: "web", Targets: []string{"chromium"}, StatusCommit: "c0ffee"}))
}

func (r *rig) any() *call {
	r.Helper()
	select {
	case c := <-r.calls:
		return c
	case <-time.After(patience):
		r.Fatal("no attempt began")
		return nil
	}
}

func (r *rig) next(task, attempt int) *call {
	r.Helper()
	c := r.any()
	if c.Number != task || c.attempt != attempt {
		r.Fatalf("attempt %d at task %d began, want %d at %d", c.attempt, c.Number, attempt, task)
	}
	return c
}

func (r *rig) until(what string, holds func() bool) {
	r.Helper()
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			r.Fatalf("it never happened that %s", what)
		}
	}
}

func (r *rig) await(q *Queue, id string, state api.State) (job api.Job) {
	r.Helper()
	r.until("the job was "+string(state), func() bool {
		var err error
		job, err = q.Job(r.Context(), id, true)
		r.check(err)
		return job.State == state
	})
	return job
}

// finish expects the finishing task, with the outputs of the others.
func (r *rig) finish(q *Queue, outputs ...string) api.Job {
	r.Helper()
	c := r.next(api.FinishTask, 1)
	if !slices.Equal(c.Outputs, outputs) {
		r.Errorf("the finish got %q, want %q", c.Outputs, outputs)
	}
	c.answer(Product{Outcome: &api.Outcome{Build: "built"}}, nil)
	return r.await(q, c.Job.ID, api.Done)
}

// settle drains some instances. No other attempt may have begun, and only these failures been told.
func (r *rig) settle(failures []string, queues ...*Queue) {
	r.Helper()
	ctx, cancel := context.WithTimeout(r.Context(), patience)
	defer cancel()
	for _, q := range queues {
		r.check(q.Drain(ctx))
	}
	if len(r.calls) > 0 || !slices.Equal(r.failures, failures) {
		r.Errorf("%d more attempts began, and the failures are %q, want %q", len(r.calls), r.failures, failures)
	}
}

func logOf(job api.Job) string {
	var text strings.Builder
	for _, line := range job.Log {
		text.WriteString(line.Text + "\n")
	}
	return text.String()
}
