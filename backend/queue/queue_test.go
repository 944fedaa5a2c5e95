//go:build unix

package queue

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"sync"
	"time"

	"github.com/onionskin/onionskin/backend/api"
)

var cases = map[string]func(*rig){
	"only progress renews the lease":       onlyProgressRenews,
	"three attempts, with backoff":         threeAttempts,
	"three lost leases fail the job":       threeLostLeases,
	"a final failure stops the shards":     finalFailure,
	"an outage is not counted":             outage,
	"another instance cancels a hang":      cancelAHang,
	"a lost ticket is replaced":            lostTickets,
	"a dead instance's task is taken back": deadInstance,
	"exactly one finish":                   oneFinish,
	"a retry starts clean":                 cleanRetry,
	"a drain finishes its job":             drain,
	"old jobs are forgotten":               forgetting,
}

func onlyProgressRenews(r *rig) {
	r.lease = 2 * shortLease
	q := r.start("a", 2)
	r.add(q, "job")
	first := r.next(api.PlanTask, 1)
	for time.Since(first.at) < r.lease*3/2 {
		first.Progress(1, 3)
		time.Sleep(20 * time.Millisecond)
	}
	if job := r.await(q, "job", api.Capturing); first.Check(r.Context()) != nil || job.Done != 1 || job.Total != 3 {
		r.Fatalf("an attempt that made progress: %+v", job)
	}

	second := r.next(api.PlanTask, 2)
	r.until("the hung attempt was stopped", func() bool { return first.ctx.Err() != nil })
	first.Logf(r.Context(), "stale")
	if err := first.Check(r.Context()); !errors.Is(err, errStale) {
		r.Errorf("a stale attempt's check gave %v", err)
	}
	first.answer(Product{Output: "stale", Shards: []Shard{{}}}, nil)
	r.until("its work was dropped", func() bool { return q.Ended[stopped].Load() == 1 })
	second.answer(Product{Output: "fresh"}, nil)
	if log := logOf(r.finish(q, "fresh")); strings.Contains(log, "stale") || !strings.Contains(log, "no progress") {
		r.Error(log)
	}
}

func threeAttempts(r *rig) {
	// A lease shorter than the backoff must not cut it short.
	r.lease = shortLease
	q := r.start("a", 1)
	r.add(q, "job")
	c := r.next(api.PlanTask, 1)
	for i, failure := range []func() (Product, error){
		func() (Product, error) { return Product{}, errors.New("bad \x00 bytes \xff") },
		func() (Product, error) { panic("oh") },
	} {
		failed := time.Now()
		c.answers <- failure
		if c = r.next(api.PlanTask, i+2); c.at.Sub(failed) < firstBackoff<<i-pollInterval {
			r.Errorf("attempt %d began after only %v", i+2, c.at.Sub(failed))
		}
	}
	c.answer(Product{}, errors.New("it broke"))
	if log := logOf(r.await(q, "job", api.Failed)); !strings.Contains(log, "panicked: oh") || !strings.Contains(log, "bad  bytes") {
		r.Error(log)
	}
	r.settle([]string{"job: 3 attempts failed, the last because it broke"}, q)
}

func threeLostLeases(r *rig) {
	r.lease = shortLease
	a, b := r.start("a", 1), r.start("b", 1)
	r.add(a, "job")
	for attempt := 1; attempt <= MaxAttempts; attempt++ {
		c := r.next(api.PlanTask, attempt)
		r.until("the attempt was stopped", func() bool { return c.ctx.Err() != nil })
		c.answer(Product{}, c.ctx.Err())
	}
	job := r.await(b, "job", api.Failed)
	if !strings.HasPrefix(job.Error, "3 attempts failed") {
		r.Error(job.Error)
	}
	r.settle([]string{"job: " + job.Error}, a, b)
}

func finalFailure(r *rig) {
	q := r.start("a", 2)
	r.add(q, "job")
	r.next(api.PlanTask, 1).answer(Product{Shards: make([]Shard, 2)}, nil)
	one, other := r.any(), r.any()
	one.answer(Product{}, ErrFinal)
	r.await(q, "job", api.Failed)
	other.answer(Product{}, ErrFinal)

	// Another job for that commit must clear its status.
	r.add(q, "again")
	r.next(api.PlanTask, 1).answer(Product{}, nil)
	finish := r.next(api.FinishTask, 1)
	if finish.answer(Product{}, nil); !finish.AfterFailure {
		r.Error("the finish does not know of the failure")
	}
	r.settle([]string{"job: " + ErrFinal.Error()}, q)
}

func outage(r *rig) {
	q := r.start("a", 1)
	r.add(q, "job")
	for attempt := 1; attempt <= MaxAttempts; attempt++ {
		r.next(api.PlanTask, attempt).answer(Product{}, ErrOutage)
	}
	r.next(api.PlanTask, MaxAttempts+1).answer(Product{Output: "late"}, nil)
	r.finish(q, "late")
	r.settle(nil, q)
}

func cancelAHang(r *rig) {
	a, b := r.start("a", 1), r.start("b", 0)
	r.add(b, "hung")
	hung := r.next(api.PlanTask, 1)
	r.add(b, "waiting")
	for _, id := range []string{"waiting", "hung", "hung"} {
		r.check(b.Cancel(r.Context(), id, "tester"))
	}
	r.until("the attempt was stopped", func() bool { return hung.ctx.Err() != nil })
	hung.answer(Product{Output: "late"}, nil)

	r.add(b, "next")
	r.next(api.PlanTask, 1).answer(Product{Output: "next"}, nil)
	r.finish(b, "next")
	if err := b.Cancel(r.Context(), "next", "tester"); !errors.Is(err, ErrState) {
		r.Errorf("cancelling a job that is done gave %v", err)
	}
	if job := r.await(a, "hung", api.Cancelled); job.Error != "cancelled by tester" || len(job.Tasks) != 1 || job.Tasks[0].State != api.Cancelled {
		r.Errorf("%+v", job)
	}
	r.settle(nil, a, b)
}

func lostTickets(r *rig) {
	r.lease = shortLease
	idle := r.idle("idle", 1)
	// The first was handed to an instance that died before it could claim the task.
	losses := []string{"UPDATE river_job SET state = 'running'", "UPDATE river_job SET state = 'discarded', finalized_at = created_at", "DELETE FROM river_job"}
	for i, loss := range losses {
		r.add(idle, fmt.Sprint("job", i))
		_, err := idle.db.Exec(loss + " WHERE state = 'available'")
		r.check(err)
	}
	q := r.start("a", 1)
	for range 2 * len(losses) {
		r.any().answer(Product{}, nil)
	}
	for i := range losses {
		r.await(q, fmt.Sprint("job", i), api.Done)
	}
	r.settle(nil, q)
}

func deadInstance(r *rig) {
	// Its lease outlasts the test, so only its silence can give the task away.
	dead := r.idle("dead", 1)
	r.add(dead, "job")
	var id int64
	r.check(dead.db.QueryRow("UPDATE river_job SET state = 'running' RETURNING id").Scan(&id))
	stale, err := dead.claim(r.Context(), id, ticket{"job", api.PlanTask})
	r.check(err)

	r.lease = shortLease
	q := r.start("a", 1)
	second := r.next(api.PlanTask, 2)
	if err := stale.write(r.Context(), func(c *change) { stale.complete(c, Product{Output: "stale"}) }); !errors.Is(err, errStale) {
		r.Errorf("a stale attempt's write gave %v", err)
	}
	second.answer(Product{Output: "fresh"}, nil)
	if log := logOf(r.finish(q, "fresh")); !strings.Contains(log, "dead stopped answering") {
		r.Error(log)
	}
}

func oneFinish(r *rig) {
	const shards = 8
	a, b := r.start("a", shards/2), r.start("b", shards/2)
	var adding sync.WaitGroup
	for _, q := range []*Queue{a, b, a, b} {
		adding.Go(func() { r.add(q, "job") })
	}
	adding.Wait()
	plan, outputs := Product{Output: "plan"}, []string{"plan"}
	for i := range shards {
		plan.Shards, outputs = append(plan.Shards, Shard{fmt.Sprint(i), 2}), append(outputs, fmt.Sprint(i))
	}
	r.next(api.PlanTask, 1).answer(plan, nil)
	var running []*call
	for range shards {
		running = append(running, r.any())
	}
	for _, c := range running {
		c.answer(Product{Output: c.Input}, nil)
	}
	if job := r.finish(a, outputs...); job.Done != 2*shards || job.Total != 2*shards || job.Outcome.Build != "built" {
		r.Errorf("%+v", job)
	}
	r.settle(nil, a, b)
}

func cleanRetry(r *rig) {
	q := r.start("a", 1)
	r.add(q, "job")
	r.next(api.PlanTask, 1).answer(Product{Output: "old", Shards: []Shard{{Total: 5}, {Total: 5}, {Total: 5}}}, nil)
	r.next(1, 1).answer(Product{Output: "old"}, nil)
	old := r.next(2, 1)
	if err := q.Retry(r.Context(), "job", "tester"); !errors.Is(err, ErrState) {
		r.Errorf("retrying a job under way gave %v", err)
	}
	r.check(q.Cancel(r.Context(), "job", "tester"))
	r.check(q.Retry(r.Context(), "job", "tester"))
	old.answer(Product{Output: "old"}, nil)

	r.next(api.PlanTask, 1).answer(Product{Output: "new", Shards: []Shard{{Total: 1}, {Total: 1}}}, nil)
	r.next(1, 1).answer(Product{Output: "one"}, nil)
	r.next(2, 1).answer(Product{Output: "two"}, nil)
	if job := r.finish(q, "new", "one", "two"); job.Round != 2 || job.Total != 2 || job.Error != "" || len(job.Tasks) != 4 {
		r.Errorf("%+v", job)
	}
	r.settle(nil, q)
}

func drain(r *rig) {
	q := r.start("a", 1)
	r.add(q, "job")
	c := r.next(api.PlanTask, 1)
	drained := make(chan error)
	go func() { drained <- q.Drain(r.Context()) }()
	// The case holds in either order, and this makes the hard one likely.
	time.Sleep(3 * pollInterval)
	c.answer(Product{Output: "last"}, c.ctx.Err())
	r.finish(q, "last")
	r.check(<-drained)
	if alive, err := q.Instances(r.Context()); err != nil || len(alive) > 0 {
		r.Errorf("after the drain, the instances are %v, %v", alive, err)
	}
}

func forgetting(r *rig) {
	q := r.idle("a", 1)
	for _, id := range []string{"old", "ended", "open"} {
		r.add(q, id)
	}
	r.check(errors.Join(q.Cancel(r.Context(), "old", "tester"), q.Cancel(r.Context(), "ended", "tester")))
	_, err := q.db.Exec("UPDATE jobs SET ended = 1 WHERE id = 'old'")
	r.check(errors.Join(err, q.forget(r.Context())))
	if _, err := q.Job(r.Context(), "old", true); !errors.Is(err, fs.ErrNotExist) {
		r.Errorf("the old job gave %v", err)
	}
	for want, repos := range map[string][]string{"open ended ": nil, "": {}, "open ": {"other", "web"}} {
		jobs, err := q.Jobs(r.Context(), repos, 2-len(repos)/2)
		got := ""
		for _, job := range jobs {
			got += job.ID + " "
		}
		if err != nil || got != want {
			r.Errorf("the jobs of %q are %q, %v; want %q", repos, got, err, want)
		}
	}
}
