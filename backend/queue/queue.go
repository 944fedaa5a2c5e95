// Package queue shares a server's jobs among its instances. River hands out the work and spaces
// the retries; the tasks table adds what River lacks: leases, fencing, and a job of several tasks.
//
// Every change to a job first locks its row. An attempt writes only while its task still names it.
package queue

import (
	"context"
	"database/sql"
	"errors"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/riverqueue/river"

	"github.com/onionskin/onionskin/backend/api"
	"github.com/onionskin/onionskin/backend/database"
)

const (
	// MaxAttempts covers failures and lost leases alike.
	MaxAttempts = 3
	// The waits are shorter than River's scheduling interval, so that a retry needs no elected leader.
	firstBackoff = 2 * time.Second
	outagePause  = 3 * time.Second
	// maxExcused bounds the wait for a store, to a quarter of an hour or more.
	maxExcused = 300

	captureQueue, finishQueue = "capture", "finish"
	finishSlots               = 4
	pollInterval              = 100 * time.Millisecond
	// Leases end an attempt. River's own limit is only there because its rescuer needs one.
	longestAttempt = 24 * time.Hour
)

// Worker does the tasks.
type Worker interface {
	// Work does one attempt, and stops when ctx ends.
	Work(ctx context.Context, attempt *Attempt) (Product, error)
	// Failed hears once of a job's last failure.
	Failed(ctx context.Context, job *Job)
}

// Product is what a task made.
type Product struct {
	// Output is handed to the finishing task.
	Output string
	// Shards are the tasks that a plan divides its job into, heaviest first.
	Shards []Shard
	// Outcome is the finishing task's.
	Outcome *api.Outcome
}

// Shard is a task's input, and how many subjects it has to shoot.
type Shard struct {
	Input string
	Total int
}

// Wrap one of these around a worker's error to say that trying again cannot help, or that the
// store is down and the attempt should not count.
var (
	ErrFinal  = errors.New("the upload cannot be captured")
	ErrOutage = errors.New("the store cannot be reached")
)

// Options configure one instance's part in the queue.
type Options struct {
	// Instance says what it offers. It is asked with each heartbeat. Its ID and Slots must not change.
	Instance func() api.Instance
	// Lease is how long an attempt may go without progress.
	Lease  time.Duration
	Worker Worker
	Log    *slog.Logger
}

// Results are how an attempt can end.
var Results = [...]string{done: "done", failed: "failed", stopped: "stopped"}

const (
	done = iota
	failed
	stopped
)

// Queue is one instance's view of the shared queue.
type Queue struct {
	Options
	id    string
	db    *database.DB
	river *river.Client[*sql.Tx]

	// Ended counts this instance's attempts by their Results, and BusyMs is the time that they took.
	Ended  [len(Results)]atomic.Int64
	BusyMs atomic.Int64

	stopWatching context.CancelFunc
	watching     sync.WaitGroup
}

// ticket is a River job. It may start attempts at one task, for as long as that task names it.
type ticket struct {
	Job    string `json:"job"`
	Number int    `json:"number"`
}

func (ticket) Kind() string { return "task" }

type riverWorker struct {
	river.WorkerDefaults[ticket]
	queue *Queue
}

func (w *riverWorker) Work(ctx context.Context, job *river.Job[ticket]) error {
	return w.queue.attempt(ctx, job.ID, job.Args)
}

func (*riverWorker) NextRetry(job *river.Job[ticket]) time.Time {
	return time.Now().Add(firstBackoff << min(job.Attempt-1, 1))
}

// New prepares an instance's part.
func New(db *database.DB, options Options) (*Queue, error) {
	instance := options.Instance()
	q := &Queue{Options: options, id: instance.ID, db: db}
	workers := river.NewWorkers()
	river.AddWorker(workers, &riverWorker{queue: q})
	queues := map[string]river.QueueConfig{finishQueue: {MaxWorkers: finishSlots}}
	if instance.Slots > 0 {
		queues[captureQueue] = river.QueueConfig{MaxWorkers: instance.Slots}
	}
	var err error
	q.river, err = river.NewClient(db.River, &river.Config{
		ID: q.id, Queues: queues, Workers: workers, Logger: slog.New(errorsOnly{options.Log.Handler()}),
		PollOnly: true, FetchPollInterval: pollInterval, FetchCooldown: pollInterval / 5,
		JobTimeout: longestAttempt, RescueStuckJobsAfter: longestAttempt + time.Hour,
	})
	return q, err
}

// errorsOnly quietens River, whose view of a job is not the user's.
type errorsOnly struct{ slog.Handler }

func (errorsOnly) Enabled(_ context.Context, level slog.Level) bool { return level >= slog.LevelError }

// Start begins to take tasks, and goes on until Drain.
func (q *Queue) Start(ctx context.Context) error {
	ctx = context.WithoutCancel(ctx)
	if err := q.beat(ctx); err != nil {
		return err
	}
	if err := q.river.Start(ctx); err != nil {
		return err
	}
	ctx, q.stopWatching = context.WithCancel(ctx)
	q.watching.Go(func() { q.watch(ctx) })
	return nil
}

// Drain takes no more captures, waits for those under way, and finishes the jobs that they complete.
func (q *Queue) Drain(ctx context.Context) error {
	err := q.river.Stop(ctx)
	// There may be no other instance to do it. What fails here stays in the queue.
	unfinished, _ := database.Select(ctx, q.db, func(a *Attempt) []any { return []any{&a.Job.ID, &a.ticket} },
		"SELECT job, ticket FROM tasks WHERE number = $1 AND state = 'queued' AND attempt = 0", api.FinishTask)
	for i := range unfinished {
		_ = q.attempt(ctx, unfinished[i].ticket, ticket{unfinished[i].Job.ID, api.FinishTask})
	}
	q.stopWatching()
	q.watching.Wait()
	_, _ = q.db.ExecContext(ctx, "DELETE FROM instances WHERE id = $1", q.id)
	return err
}
