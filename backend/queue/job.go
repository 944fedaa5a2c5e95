package queue

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"strconv"
	"strings"

	"github.com/onionskin/onionskin/backend/api"
	"github.com/onionskin/onionskin/backend/database"
)

// ErrState means that a job is not in a state that allows what was asked.
var ErrState = errors.New("not now")

// Job is a job with what was asked of it.
type Job struct {
	api.Job
	Request api.Request
}

// Add queues a request, unless one with its id is there already.
func (q *Queue) Add(ctx context.Context, r api.Request) error {
	summary := api.Summary{Project: r.Info.Project, Label: r.Info.Label, Branch: r.Info.Branch, Commit: r.Info.Commit, Subject: r.Info.Subject}
	return q.db.InTx(ctx, func(tx *sql.Tx) error {
		added, err := affects(tx.ExecContext(ctx,
			"INSERT INTO jobs (id, repo, summary, request, status_commit, state, round, started) VALUES ($1, $2, $3, $4, $5, 'queued', 1, "+q.db.Now+") ON CONFLICT DO NOTHING",
			r.ID, r.Repo, database.JSON{Of: summary}, database.JSON{Of: r}, r.StatusCommit))
		if !added {
			return err
		}
		return q.change(ctx, tx, r.ID, (*change).begin)
	})
}

// Cancel ends a job. Its attempts notice within a second, on whichever instance they run.
func (q *Queue) Cancel(ctx context.Context, id, by string) error {
	return q.update(ctx, id, func(c *change) error {
		if c.State == api.Cancelled {
			return nil
		}
		if c.State != api.Queued && c.State != api.Capturing {
			return fmt.Errorf("%w: the job is %s", ErrState, c.State)
		}
		return c.end(api.Cancelled, "cancelled by "+by, nil)
	})
}

// Retry runs a job that has ended again, with nothing left of its last round but the log.
func (q *Queue) Retry(ctx context.Context, id, by string) error {
	return q.update(ctx, id, func(c *change) error {
		if !c.State.Ended() {
			return fmt.Errorf("%w: the job is %s", ErrState, c.State)
		}
		c.Round++
		c.exec("UPDATE jobs SET state = 'queued', round = round + 1, started = " + q.db.Now + ", ended = 0, error = '', outcome = 'null' WHERE id = $1")
		c.exec("DELETE FROM tasks WHERE job = $1")
		c.log(api.PlanTask, 0, "run again by "+by)
		return c.begin()
	})
}

const jobColumns = `id, repo, summary, state, round, started, ended, error, outcome,
	(SELECT COALESCE(SUM(done), 0) FROM tasks WHERE job = id), (SELECT COALESCE(SUM(total), 0) FROM tasks WHERE job = id)`

func jobFields(j *api.Job) []any {
	return []any{
		&j.ID, &j.Repo, database.JSON{Of: &j.Summary}, &j.State, &j.Round, database.Time{Of: &j.StartedAt}, database.Time{Of: &j.EndedAt},
		&j.Error, database.JSON{Of: &j.Outcome}, &j.Done, &j.Total,
	}
}

// Jobs lists those that have not ended and then the newest, up to a limit. With repos nil, it lists every repo's.
func (q *Queue) Jobs(ctx context.Context, repos []string, limit int) ([]api.Job, error) {
	where, args := "TRUE", []any{limit}
	if repos != nil {
		places := []string{"NULL"}
		for _, repo := range repos {
			args = append(args, repo)
			places = append(places, "$"+strconv.Itoa(len(args)))
		}
		where = "repo IN (" + strings.Join(places, ", ") + ")"
	}
	return database.Select(ctx, q.db, jobFields, "SELECT "+jobColumns+" FROM jobs WHERE "+where+" ORDER BY ended > 0, started DESC LIMIT $1", args...)
}

// Job reads one, with its tasks and log if detailed. A missing one is an error that matches fs.ErrNotExist.
func (q *Queue) Job(ctx context.Context, id string, detailed bool) (job api.Job, err error) {
	err = q.db.QueryRowContext(ctx, "SELECT "+jobColumns+" FROM jobs WHERE id = $1", database.Text(id)).Scan(jobFields(&job)...)
	if errors.Is(err, sql.ErrNoRows) {
		return job, fmt.Errorf("there is no job %q: %w", id, fs.ErrNotExist)
	}
	if err != nil || !detailed {
		return job, err
	}
	job.Tasks, err = database.Select(ctx, q.db, func(t *api.Task) []any { return []any{&t.Number, &t.State, &t.Attempt, &t.Instance, &t.Done, &t.Total} },
		"SELECT number, state, attempt, instance, done, total FROM tasks WHERE job = $1 ORDER BY number", id)
	if err == nil {
		job.Log, err = database.Select(ctx, q.db, func(l *api.Line) []any {
			return []any{database.Time{Of: &l.At}, &l.Round, &l.Task, &l.Attempt, &l.Text}
		},
			"SELECT at, round, task, attempt, text FROM job_log WHERE job = $1 ORDER BY line", id)
	}
	return job, err
}

// Counts tallies the jobs by state.
func (q *Queue) Counts(ctx context.Context) (map[api.State]int, error) {
	rows, err := database.Select(ctx, q.db, func(j *api.Job) []any { return []any{&j.State, &j.Total} }, "SELECT state, COUNT(*) FROM jobs GROUP BY state")
	counts := map[api.State]int{}
	for _, row := range rows {
		counts[row.State] = row.Total
	}
	return counts, err
}

func affects(result sql.Result, err error) (bool, error) {
	if err != nil {
		return false, err
	}
	n, err := result.RowsAffected()
	return n > 0, err
}
