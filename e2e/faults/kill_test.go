//go:build linux

package faults

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"
)

var (
	seed       = flag.Uint64("seed", 1, "chooses the points at which to kill")
	everyPoint = flag.Bool("every-point", false, "kill at every point, and not at a sample")
)

// killAtProxy runs a command, and kills it at its nth point. The points are just before and after each
// request that writes. It returns how many were reached.
func killAtProxy(p *proxy, cmd *exec.Cmd, n int) (reached int) {
	// Requests pass one at a time, so that none takes effect after the kill.
	var mu sync.Mutex
	lives := func(r *http.Request) bool {
		dead := func() bool { return n > 0 && reached >= n }
		if !dead() && (r.Method == http.MethodPut || r.Method == http.MethodDelete) {
			if reached++; dead() {
				check(cmd.Process.Kill())
			}
		}
		return !dead()
	}
	mu.Lock()
	p.during(func(w http.ResponseWriter, r *http.Request, pass func() answer) {
		mu.Lock()
		defer mu.Unlock()
		if lives(r) {
			if a := pass(); lives(r) {
				a.send(w)
				return
			}
		}
		panic(http.ErrAbortHandler)
	}, func() outcome {
		check(cmd.Start())
		mu.Unlock()
		_ = cmd.Wait()
		return outcome{}
	})
	mu.Lock()
	defer mu.Unlock()
	return reached
}

// killAt kills nothing if n is 0.
func (w world) killAt(line string, n int) (reached int) {
	if w.proxy != nil {
		return killAtProxy(w.proxy, w.command(line), n)
	}
	return killOnDisk(w.T, w.command(line), n)
}

func TestKilledAtAHundredPoints(t *testing.T) {
	t.Parallel()
	total := 0
	for _, c := range []struct {
		job
		inFolder, inBucket int
	}{
		{importing, 10, 10}, {shooting, 2, 3}, {approving, 10, 10}, {approvingIntoFolder, 13, 0}, {indexing, 6, 6}, {collecting, 15, 15},
	} {
		total += c.inFolder + c.inBucket
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			w := c.seed(newWorld(t))
			t.Run("folder", func(t *testing.T) { killRepeatedly(t, w, c.job, inNewFolder, c.inFolder) })
			t.Run("bucket", func(t *testing.T) { killRepeatedly(t, w, c.job, inFakeS3, c.inBucket) })
		})
	}
	if total != 100 {
		t.Errorf("%d points", total)
	}
}

func killRepeatedly(t *testing.T, seeded world, j job, newPlace func(*testing.T) place, count int) {
	if count == 0 && !*everyPoint {
		return
	}
	w := j.start(seeded.copyTo(t, newPlace(t)))
	points := w.killAt(j.line, 0)
	j.succeeded(w)
	if j.name == shooting.name && w.proxy == nil {
		// Most are the removal of the profile, whose number of files varies. These come before.
		points = min(points, 16)
	}
	if t.Logf("%d points", points); points < count {
		t.Fatalf("there are only %d points", points)
	} else if *everyPoint {
		count = points
	}
	for _, i := range rand.New(rand.NewPCG(*seed, 0)).Perm(points)[:count] {
		t.Run(fmt.Sprint(i+1), func(t *testing.T) {
			w := j.start(seeded.copyTo(t, newPlace(t)))
			if reached := w.killAt(j.line, i+1); reached <= i {
				t.Fatalf("it ended by itself, after %d points", reached)
			}
			j.recovers(w)
		})
	}
}

// A run that builds its own base has the most temporary folders at once.
func TestWhatAKilledRunLeavesGoesWithTheNext(t *testing.T) {
	t.Parallel()
	needBrowser(t)
	w := world{user: newUser(t)}.at(inFakeS3(t))
	// A full browser leaves more than a headless shell does.
	if full, err := exec.LookPath("chromium"); err == nil {
		w.user = w.with("ONIONSKIN_BROWSER=" + full)
	}
	write(w.checkout+"/onionskin.config.json", []byte(`{"repo": "web", "offline": true, "viewports": ["200x100"]}`))
	w.exits(0, "git init -q -b main")
	for _, colour := range []string{"red", "blue"} {
		write(w.checkout+"/site/a.html", []byte(`<body style="background: `+colour+`">`))
		w.exits(0, "git add -A")
		w.exits(0, "git commit -q -m "+colour)
		w.exits(0, "git checkout -q -B topic")
	}

	const line = "onionskin ci run --source site"
	worktrees := func() int { return strings.Count(w.exits(0, "git worktree list").log, "detached") }
	cmd := w.command(line)
	var kill sync.Once
	w.proxy.during(func(rw http.ResponseWriter, r *http.Request, pass func() answer) {
		pass().send(rw)
		if _, err := os.Stat(w.checkout + "/.git/worktrees"); err == nil && strings.HasSuffix(r.URL.Path, ".png") {
			kill.Do(func() { check(cmd.Process.Kill()) })
		}
	}, func() outcome { return finish(cmd) })
	w.noBrowserIsLeft()
	if left := must(os.ReadDir(w.temp)); len(left) == 0 || worktrees() != 1 {
		t.Fatalf("the run was not killed while it shot its base: it left %v", left)
	}

	w.exits(1, line)
	w.noBrowserIsLeft()
	w.tempIsEmpty()
	if worktrees() != 0 {
		t.Error("git still knows of a worktree")
	}
}
