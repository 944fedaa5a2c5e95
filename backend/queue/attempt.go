package queue

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/riverqueue/river"

	"github.com/onionskin/onionskin/backend/api"
	"github.com/onionskin/onionskin/backend/database"
)

const (
	// An attempt that is over and does not stop within this time loses its slot all the same.
	stopGrace = 15 * time.Second
	// current holds for a task's row while the attempt $4 of the ticket $3 may write to it.
	current = " WHERE job = $1 AND number = $2 AND ticket = $3 AND attempt = $4 AND state = 'capturing'"
)

var errStale = errors.New("the attempt is over: it was cancelled, or lost its lease")

// reportInterval is how often an attempt reports its progress, and learns that it is over.
func (q *Queue) reportInterval() time.Duration { return min(500*time.Millisecond, q.Lease/10) }

// Attempt is one try at a task.
type Attempt struct {
	Job    Job
	Number int
	Input  string
	// Outputs are those of the job's other tasks, in order. Only the finishing task gets them.
	Outputs []string
	// AfterFailure tells the finishing task that a failure may have been reported on its commit.
	AfterFailure bool

	queue   *Queue
	ticket  int64
	attempt int
	// steps rises with every sign of progress.
	steps, done, total atomic.Int64
}

// Progress renews the lease.
func (a *Attempt) Progress(done, total int) {
	a.done.Store(int64(done))
	a.total.Store(int64(total))
	a.steps.Add(1)
}

// Logf adds to the attempt's log, which counts as progress. A line that cannot be stored is dropped.
func (a *Attempt) Logf(ctx context.Context, format string, args ...any) {
	a.steps.Add(1)
	_ = a.write(ctx, func(c *change) { c.log(a.Number, a.attempt, fmt.Sprintf(format, args...)) })
}

// Check fails unless the attempt may still write.
func (a *Attempt) Check(ctx context.Context) error { return a.write(ctx, func(*change) {}) }

func (a *Attempt) write(ctx context.Context, do func(*change)) error {
	return a.queue.update(ctx, a.Job.ID, func(c *change) error {
		if !c.exec("UPDATE tasks SET attempt = attempt"+current, a.Number, a.ticket, a.attempt) {
			return errStale
		}
		do(c)
		return nil
	})
}

// insist is write through a restart of the database, so that finished work is not done again.
func (a *Attempt) insist(ctx context.Context, do func(*change)) error {
	for deadline := time.Now().Add(a.queue.Lease); ; time.Sleep(a.queue.reportInterval()) {
		if err := a.write(ctx, do); err == nil || errors.Is(err, errStale) || time.Now().After(deadline) {
			return err
		}
	}
}

// claim returns nil if the ticket is no longer its task's.
func (q *Queue) claim(ctx context.Context, id int64, t ticket) (claimed *Attempt, err error) {
	err = q.update(ctx, t.Job, func(c *change) error {
		a := &Attempt{Job: c.Job, Number: t.Number, queue: q, ticket: id}
		var total int64
		if !c.scan([]any{&a.attempt, &a.Input, &total}, "UPDATE tasks SET state = 'capturing', attempt = attempt + 1, instance = $4, lease = "+q.db.Now+
			" + $5 WHERE job = $1 AND number = $2 AND ticket = $3 AND state = 'queued' RETURNING attempt, input, total", t.Number, id, q.id, q.Lease.Milliseconds()) {
			return nil
		}
		a.total.Store(total)
		c.exec("UPDATE jobs SET state = 'capturing' WHERE id = $1 AND state = 'queued'")
		c.log(t.Number, a.attempt, "started on "+q.id)
		if claimed = a; t.Number == api.FinishTask && c.err == nil {
			a.Outputs, c.err = database.Select(ctx, c.tx, func(output *string) []any { return []any{output} },
				"SELECT output FROM tasks WHERE job = $1 AND state = 'done' ORDER BY number", t.Job)
			a.AfterFailure = c.Round > 1 || c.scan([]any{new(string)},
				"SELECT other.id FROM jobs own JOIN jobs other ON other.status_commit = own.status_commit AND other.repo = own.repo "+
					"WHERE own.id = $1 AND own.status_commit <> '' AND other.state = 'failed' LIMIT 1")
		}
		return nil
	})
	if errors.Is(err, sql.ErrNoRows) {
		return nil, nil
	}
	return claimed, err
}

// attempt returns an error only to have River try the ticket again.
func (q *Queue) attempt(ctx context.Context, id int64, t ticket) error {
	a, err := q.claim(ctx, id, t)
	if a == nil || err != nil {
		return err
	}
	start := time.Now()
	product, failure := a.supervise(ctx)
	q.BusyMs.Add(time.Since(start).Milliseconds())
	var retry error
	err = a.insist(ctx, func(c *change) {
		retry = nil
		switch {
		case failure == nil:
			a.complete(c, product)
		case errors.Is(failure, ErrOutage) && c.exec("UPDATE tasks SET state = 'queued', lease = 0, excused = excused + 1 WHERE job = $1 AND number = $2 AND excused < $3", a.Number, maxExcused):
			c.log(a.Number, a.attempt, "waiting: "+failure.Error())
			retry = river.JobSnooze(outagePause)
		case c.charge(a.Number, a.attempt, failure.Error(), errors.Is(failure, ErrFinal)):
			// Text that Postgres refuses would fail River's whole batch of results.
			retry = errors.New(database.Text(failure.Error()))
		}
	})
	if err != nil {
		q.Log.Warn("an attempt's work was dropped", "job", t.Job, "task", t.Number, "attempt", a.attempt, "cause", err)
		q.Ended[stopped].Add(1)
		return nil
	}
	q.Ended[map[bool]int{true: done, false: failed}[failure == nil]].Add(1)
	return retry
}

func (a *Attempt) complete(c *change, product Product) {
	total := a.total.Load()
	c.exec("UPDATE tasks SET state = 'done', output = $3, done = $4, total = $4 WHERE job = $1 AND number = $2", a.Number, product.Output, total)
	c.log(a.Number, a.attempt, "done")
	for i, shard := range product.Shards {
		c.addTask(i+1, shard)
	}
	var open int
	if a.Number == api.FinishTask {
		_ = c.end(api.Done, "", product.Outcome)
	} else if c.scan([]any{&open}, "SELECT COUNT(*) FROM tasks WHERE job = $1 AND state <> 'done'"); open == 0 {
		c.finish()
	}
}

// supervise runs the worker, passes its progress on, and stops it once it may no longer write.
func (a *Attempt) supervise(ctx context.Context) (Product, error) {
	working, stop := context.WithCancel(ctx)
	defer stop()
	var product Product
	var failure error
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		defer func() {
			if cause := recover(); cause != nil {
				failure = fmt.Errorf("the capture panicked: %v", cause)
			}
		}()
		product, failure = a.queue.Worker.Work(working, a)
	}()
	ticker := time.NewTicker(a.queue.reportInterval())
	defer ticker.Stop()
	for reported := int64(0); ; {
		select {
		case <-ended:
			return product, failure
		case <-ticker.C:
		}
		steps, renewal := a.steps.Load(), "lease"
		if steps != reported {
			renewal = fmt.Sprintf("%s + %d", a.queue.db.Now, a.queue.Lease.Milliseconds())
		}
		held, err := affects(a.queue.db.ExecContext(ctx, "UPDATE tasks SET done = $5, total = $6, lease = "+renewal+current,
			a.Job.ID, a.Number, a.ticket, a.attempt, a.done.Load(), a.total.Load()))
		if held {
			reported = steps
		} else if err == nil {
			break
		}
	}
	stop()
	select {
	case <-ended:
	case <-time.After(stopGrace):
	}
	return Product{}, errStale
}
