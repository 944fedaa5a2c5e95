//go:build unix

package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/onionskin/onionskin/backend/api"
	"github.com/onionskin/onionskin/backend/browser"
	"github.com/onionskin/onionskin/backend/remote"
)

const (
	adminToken = "an-admin-token-for-tests"
	patience   = 3 * time.Minute
)

// in is the team within a subtest.
func (m *team) in(t *testing.T) *team {
	inner := *m
	inner.T = t
	return &inner
}

func (m *team) check(err error) {
	if m.Helper(); err != nil {
		m.Fatal(err)
	}
}

func (m *team) until(what string, holds func() bool) {
	m.Helper()
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(25 * time.Millisecond) {
		if time.Now().After(deadline) {
			m.Fatalf("it never happened that %s", what)
		}
	}
}

// site writes pages that all look different.
func (m *team) site(pages int) string {
	dir := m.TempDir()
	for i := range pages {
		m.write(dir, map[string]string{fmt.Sprintf("p%d.html", i): page(fmt.Sprintf("hsl(%d 80%% 50%%)", 17*i)) + fmt.Sprint("Page ", i)})
	}
	return dir
}

type transcript struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func (t *transcript) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.text.Write(p)
}

func (t *transcript) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.text.String()
}

// process is a command in the background. It ends with its test.
type process struct {
	*exec.Cmd
	team     *team
	out, log transcript
	exited   chan struct{}
}

func (m *team) start(env []string, args ...string) *process {
	p := &process{Cmd: m.command(m.origin, env, "onionskin", append(args, "--json")...), team: m, exited: make(chan struct{})}
	p.Stdout, p.Stderr = &p.out, &p.log
	m.check(p.Start())
	go func() {
		_ = p.Wait()
		close(p.exited)
	}()
	m.Cleanup(func() {
		if p.kill(); m.Failed() {
			m.Logf("onionskin %s:\n%s", args[0], &p.log)
		}
	})
	return p
}

func (p *process) signal(signal syscall.Signal) { _ = p.Process.Signal(signal) }

func (p *process) kill() {
	p.signal(syscall.SIGKILL)
	<-p.exited
}

func (p *process) ended() bool {
	select {
	case <-p.exited:
		return true
	default:
		return false
	}
}

func (p *process) outcome() outcome {
	p.team.until("onionskin "+p.Args[1]+" ended", p.ended)
	return outcome{gjson.Parse(p.out.String()), p.ProcessState.ExitCode(), p.log.String()}
}

func (p *process) says(text string) {
	p.team.until("it said "+text, func() bool { return strings.Contains(p.log.String(), text) })
}

// instance is a running onionskin serve.
type instance struct {
	*process
	url, scratch string
}

// serve starts one. Its browsers write their process ids to a file.
func (m *team) serve(env []string, args ...string) *instance {
	program, err := browser.Find(os.Getenv("ONIONSKIN_BROWSER"))
	m.check(err)
	// A killed instance leaves its files behind, and the path of a browser's socket must be short.
	scratch, err := os.MkdirTemp("", "os")
	m.check(err)
	m.Cleanup(func() { _ = os.RemoveAll(scratch) })
	// A program that this process wrote could still be open in a child that it is forking.
	write := exec.Command("sh", "-c", "cat > browser; chmod +x browser")
	write.Dir, write.Stdin = scratch, strings.NewReader(fmt.Sprintf("#!/bin/sh\necho $$ > '%s/pid'\nexec '%s' \"$@\"\n", scratch, program))
	m.check(write.Run())
	p := m.start(append([]string{api.TokenVariable + "=" + adminToken, "TMPDIR=" + scratch}, env...),
		append([]string{"serve", "--addr", "127.0.0.1:0", "--workers", "1", "--browser", scratch + "/browser"}, args...)...)
	m.until("the server started", func() bool { return strings.HasSuffix(p.out.String(), "\n") || p.ended() })
	if p.ended() {
		m.Fatal("the server did not start")
	}
	return &instance{p, gjson.Get(p.out.String(), "url").Str, scratch}
}

// crashBrowser kills the one that the instance started last, and reports whether that was running.
func (i *instance) crashBrowser() bool {
	text, _ := os.ReadFile(filepath.Join(i.scratch, "pid"))
	pid, _ := strconv.Atoi(strings.TrimSpace(string(text)))
	return pid > 1 && syscall.Kill(-pid, syscall.SIGKILL) == nil
}

func (i *instance) env() []string {
	return []string{"ONIONSKIN_SERVER=" + i.url, api.TokenVariable + "=" + adminToken}
}

func (m *team) upload(to *instance, repo, site string, args ...string) *process {
	return m.start(to.env(), append([]string{"upload", site, "--wait", "--repo", repo}, args...)...)
}

func (m *team) ask(i *instance, route string) gjson.Result {
	m.Helper()
	client, err := remote.Open(m.Context(), i.url, adminToken, m.Logf)
	m.check(err)
	var reply json.RawMessage
	m.check(client.Call(m.Context(), http.MethodGet, route, nil, &reply))
	return gjson.ParseBytes(reply)
}

func hashes(shots gjson.Result) map[string]string {
	all := map[string]string{}
	for _, shot := range shots.Array() {
		all[shot.Get("key").Str] = shot.Get("pixelHash").Str
	}
	return all
}

// local is what the CLI captures of a site by itself.
func (m *team) local(site string) map[string]string {
	o := m.run(m.origin, nil, "capture", site, "--store", m.TempDir())
	if o.code != 0 {
		m.Fatal(o.log)
	}
	return hashes(o.Get("shots"))
}

// wantBuild checks that an upload stored its repo's one build, in one finish, and returns its job.
func (m *team) wantBuild(i *instance, repo string, upload *process, want map[string]string) gjson.Result {
	m.Helper()
	o := upload.outcome()
	id := o.Get("head").Str
	if id == "" {
		m.Fatalf("exit %d\n%s", o.code, o.log)
	}
	job := m.ask(i, "jobs/"+id+"?details")
	got, builds := hashes(m.ask(i, "store/"+repo+"/builds/"+id+".json").Get("shots")), m.ask(i, "list?folder="+repo+"/builds")
	if finishes := job.Get(`log.#(task==1000)#|#(text=="done")#|#`).Int(); !maps.Equal(got, want) || len(builds.Array()) != 1 || finishes != 1 {
		m.Errorf("%d finishes stored %s with\n%v, want\n%v\n%s", finishes, builds.Raw, got, want, job.Raw)
	}
	return job
}
