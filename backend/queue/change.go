package queue

import (
	"cmp"
	"context"
	"database/sql"
	"fmt"
	"log/slog"
	"strings"

	"github.com/riverqueue/river"

	"github.com/onionskin/onionskin/backend/api"
	"github.com/onionskin/onionskin/backend/database"
)

// change is a transaction on one job, whose row it has locked. After a statement fails, the rest are skipped.
type change struct {
	Job
	queue *Queue
	ctx   context.Context
	tx    *sql.Tx
	err   error
	// failed is set by the change that ends the job with a failure.
	failed bool
}

func (q *Queue) change(ctx context.Context, tx *sql.Tx, id string, do func(*change) error) error {
	c := &change{queue: q, ctx: ctx, tx: tx}
	c.ID = id
	err := tx.QueryRowContext(ctx, "UPDATE jobs SET round = round WHERE id = $1 RETURNING repo, request, state, round, started", id).
		Scan(&c.Repo, database.JSON{Of: &c.Request}, &c.State, &c.Round, database.Time{Of: &c.StartedAt})
	if err != nil {
		return err
	}
	err = do(c)
	return cmp.Or(c.err, err)
}

// update makes a change, and tells the worker if that was the job's last failure.
func (q *Queue) update(ctx context.Context, id string, do func(*change) error) error {
	var made *change
	err := q.db.InTx(ctx, func(tx *sql.Tx) error {
		return q.change(ctx, tx, id, func(c *change) error {
			made = c
			return do(c)
		})
	})
	if err == nil && made.failed {
		q.watching.Go(func() { q.Worker.Failed(context.WithoutCancel(ctx), &made.Job) })
	}
	return err
}

// exec runs a statement whose $1 is the job's id, and reports whether it touched a row.
func (c *change) exec(statement string, args ...any) (touched bool) {
	if c.err == nil {
		touched, c.err = affects(c.tx.ExecContext(c.ctx, statement, append([]any{c.ID}, args...)...))
	}
	return touched
}

// scan is exec for a statement that gives at most one row.
func (c *change) scan(into []any, statement string, args ...any) (found bool) {
	if c.err != nil {
		return false
	}
	rows, err := database.Select(c.ctx, c.tx, func(*struct{}) []any { return into }, statement, append([]any{c.ID}, args...)...)
	c.err = err
	return len(rows) > 0
}

const failedPrefix = "failed: "

func (c *change) log(task, attempt int, text string) {
	level := slog.LevelInfo
	if strings.HasPrefix(text, failedPrefix) {
		level = slog.LevelWarn
	}
	c.queue.Log.Log(c.ctx, level, text, "job", c.ID, "repo", c.Repo, "round", c.Round, "task", task, "attempt", attempt)
	c.exec("INSERT INTO job_log VALUES ($1, (SELECT COALESCE(MAX(line), 0) + 1 FROM job_log WHERE job = $1), $2, $3, $4, "+c.queue.db.Now+", $5)",
		c.Round, task, attempt, database.Text(text))
}

// newTicket puts a task in River's queue. The shards of a job that has begun go before new jobs.
func (c *change) newTicket(number int) int64 {
	if c.err != nil {
		return 0
	}
	options := &river.InsertOpts{Queue: captureQueue, Priority: 1}
	switch number {
	case api.PlanTask:
		options.Priority = 2
	case api.FinishTask:
		options.Queue = finishQueue
	}
	inserted, err := c.queue.river.InsertTx(c.ctx, c.tx, ticket{c.ID, number}, options)
	if c.err = err; err != nil {
		return 0
	}
	return inserted.Job.ID
}

func (c *change) addTask(number int, shard Shard) {
	c.exec("INSERT INTO tasks (job, number, input, total, state, ticket) VALUES ($1, $2, $3, $4, 'queued', $5)", number, shard.Input, shard.Total, c.newTicket(number))
}

func (c *change) begin() error {
	if len(c.Request.Targets) == 0 {
		c.finish()
	} else {
		c.addTask(api.PlanTask, Shard{})
	}
	return c.err
}

func (c *change) finish() {
	c.exec("UPDATE jobs SET state = 'finishing' WHERE id = $1")
	c.addTask(api.FinishTask, Shard{})
}

// end also stops the tasks that are left.
func (c *change) end(state api.State, reason string, outcome *api.Outcome) error {
	c.State, c.Error, c.failed = state, database.Text(reason), state == api.Failed
	c.exec("UPDATE jobs SET state = $2, error = $3, outcome = $4, ended = "+c.queue.db.Now+" WHERE id = $1", state, c.Error, database.JSON{Of: outcome})
	c.exec("UPDATE tasks SET state = 'cancelled' WHERE job = $1 AND state IN ('queued', 'capturing')")
	if state == api.Cancelled {
		c.log(api.PlanTask, 0, reason)
	}
	return c.err
}

// charge ends an attempt that failed, and reports whether its task gets another.
func (c *change) charge(number, attempt int, cause string, final bool) (again bool) {
	var counted int
	c.scan([]any{&counted}, "UPDATE tasks SET state = 'queued', lease = 0, done = 0 WHERE job = $1 AND number = $2 RETURNING attempt - excused", number)
	c.log(number, attempt, failedPrefix+cause)
	if counted < MaxAttempts && !final {
		return true
	}
	if !final {
		cause = fmt.Sprintf("%d attempts failed, the last because %s", counted, cause)
	}
	c.exec("UPDATE tasks SET state = 'failed' WHERE job = $1 AND number = $2", number)
	_ = c.end(api.Failed, cause, nil)
	return false
}
