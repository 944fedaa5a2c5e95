package queue

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/onionskin/onionskin/backend/api"
	"github.com/onionskin/onionskin/backend/database"
)

const (
	longestSilence = 15 * time.Second
	// Jobs that ended longer ago are forgotten. Their builds stay in the store.
	keptFor = 30 * 24 * time.Hour
)

// silence is how long an instance may miss its heartbeats before it is taken for dead or frozen.
func (q *Queue) silence() time.Duration { return min(q.Lease, longestSilence) }

func (q *Queue) beat(ctx context.Context) error {
	_, err := q.db.ExecContext(ctx, "INSERT INTO instances VALUES ($1, "+q.db.Now+", $2) ON CONFLICT (id) DO UPDATE SET seen = excluded.seen, info = excluded.info",
		q.id, database.JSON{Of: q.Instance()})
	return err
}

func (q *Queue) alive() string {
	return fmt.Sprintf("FROM instances WHERE seen > %s - %d", q.db.Now, q.silence().Milliseconds())
}

// Instances lists those that are alive.
func (q *Queue) Instances(ctx context.Context) ([]api.Instance, error) {
	return database.Select(ctx, q.db, func(i *api.Instance) []any { return []any{database.JSON{Of: i}} }, "SELECT info "+q.alive()+" ORDER BY id")
}

// watch beats, and takes back the tasks that nobody is getting on with. Every instance does, so
// that nothing waits for a leader to be elected.
func (q *Queue) watch(ctx context.Context) {
	ticker := time.NewTicker(q.silence() / 10)
	defer ticker.Stop()
	last, steadySince, forgotten := time.Now(), time.Now(), time.Time{}
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
		// A wait for a frozen instance's lock must not hold up the next beat for too long.
		bounded, cancel := context.WithTimeout(ctx, longestSilence/3)
		err := q.beat(bounded)
		// After an outage of the database, or its own, an instance gives the others time to be heard again.
		if err != nil || time.Since(last) > q.silence()/2 {
			steadySince = time.Now()
		}
		last = time.Now()
		if err == nil && time.Since(steadySince) > q.silence()/2 {
			err = q.reclaim(bounded)
		}
		if err == nil && time.Since(forgotten) > time.Hour {
			forgotten, err = time.Now(), q.forget(bounded)
		}
		cancel()
		if err != nil && ctx.Err() == nil {
			q.Log.Warn("the queue was not looked after", "cause", err)
		}
	}
}

func (q *Queue) reclaim(ctx context.Context) error {
	// A ticket that River has handed out, or given up on, has a short while to be claimed. One that
	// is back in River's queue, as after a failure, keeps its place and its backoff.
	const waiting = "EXISTS (SELECT 1 FROM river_job r WHERE r.id = ticket AND r.state IN ('available', 'scheduled', 'retryable'))"
	_, err := q.db.ExecContext(ctx, "UPDATE tasks SET lease = CASE WHEN lease = 0 THEN "+q.db.Now+" + $1 ELSE 0 END "+
		"WHERE state = 'queued' AND (lease > 0) = "+waiting, q.silence().Milliseconds())
	if err != nil {
		return err
	}
	expired := "lease > 0 AND lease < " + q.db.Now
	lost := fmt.Sprintf("(state IN ('queued', 'capturing') AND %s OR state = 'capturing' AND instance NOT IN (SELECT id %s))", expired, q.alive())
	tasks, err := database.Select(ctx, q.db, func(t *ticket) []any { return []any{&t.Job, &t.Number} }, "SELECT job, number FROM tasks WHERE "+lost)
	for _, t := range tasks {
		err = errors.Join(err, q.update(ctx, t.Job, func(c *change) error {
			var task api.Task
			var answers bool
			if !c.scan([]any{&task.State, &task.Attempt, &task.Instance, &answers},
				"SELECT state, attempt, instance, instance IN (SELECT id "+q.alive()+") FROM tasks WHERE job = $1 AND number = $2 AND "+lost, t.Number) {
				return nil
			}
			cause := task.Instance + " stopped answering"
			if answers {
				cause = fmt.Sprintf("it made no progress for %v", q.Lease)
			}
			if task.State == api.Queued || c.charge(t.Number, task.Attempt, cause, false) {
				c.exec("UPDATE tasks SET ticket = $3, lease = 0 WHERE job = $1 AND number = $2", t.Number, c.newTicket(t.Number))
			}
			return nil
		}))
	}
	return err
}

func (q *Queue) forget(ctx context.Context) error {
	longAgo := fmt.Sprintf("%s - %d", q.db.Now, keptFor.Milliseconds())
	old := "FROM jobs WHERE ended > 0 AND ended < " + longAgo
	for _, statement := range []string{
		"DELETE FROM job_log WHERE job IN (SELECT id " + old + ")", "DELETE FROM tasks WHERE job IN (SELECT id " + old + ")",
		"DELETE " + old, "DELETE FROM instances WHERE seen < " + longAgo,
	} {
		if _, err := q.db.ExecContext(ctx, statement); err != nil {
			return err
		}
	}
	return nil
}
