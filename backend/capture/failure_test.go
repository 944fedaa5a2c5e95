//go:build linux

package capture_test

import (
	"context"
	"errors"
	"fmt"
	"image/color"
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

	"github.com/onionskin/onionskin/backend/capture"
	"github.com/onionskin/onionskin/backend/manifest"
	"github.com/onionskin/onionskin/backend/pixel"
	"github.com/onionskin/onionskin/backend/source"
)

// script makes the rig's browser a shell script.
func (r *rig) script(body string) {
	path := filepath.Join(r.TempDir(), "browser")
	if err := os.WriteFile(path, []byte("#!/bin/sh\n"+body+"\n"), 0o755); err != nil {
		r.Fatal(err)
	}
	r.Browser = path
}

// trackBrowser returns a function that gives the process group of the browser started last.
func (r *rig) trackBrowser() func() int {
	file := filepath.Join(r.TempDir(), "pid")
	r.script(fmt.Sprintf(`echo $$ > '%s'; exec '%s' "$@"`, file, r.Browser))
	return func() int { return must(strconv.Atoi(strings.TrimSpace(string(must(os.ReadFile(file)))))) }
}

// members lists the live processes of a group whose command line holds a text.
func members(group int, text string) (pids []int) {
	for _, dir := range must(filepath.Glob("/proc/[0-9]*")) {
		stat, _ := os.ReadFile(dir + "/stat")
		command, _ := os.ReadFile(dir + "/cmdline")
		_, rest, _ := strings.Cut(string(stat), ") ")
		if fields := strings.Fields(rest); len(fields) > 2 && fields[0] != "Z" && fields[2] == strconv.Itoa(group) && strings.Contains(string(command), text) {
			pids = append(pids, must(strconv.Atoi(filepath.Base(dir))))
		}
	}
	return pids
}

func TestAPageThatHangsFailsAlone(t *testing.T) {
	r := newRig(t)
	r.Timeout, r.Workers = 6, 2
	site := r.serve(func(w http.ResponseWriter, request *http.Request) {
		switch request.URL.Path {
		case "/never":
			<-request.Context().Done()
		case "/loop":
			fmt.Fprint(w, `<script>setTimeout(() => { for (;;); }, 100)</script>`)
		case "/waits":
			fmt.Fprint(w, `<script>fetch("/never")</script>`)
		case "/missing":
			http.NotFound(w, request)
		default:
			fmt.Fprint(w, `<p>Fine</p><script>new EventSource("/never")</script>`)
		}
	})
	b := r.capture(r.list(site+"/loop", "/waits", "/a", "/missing", "/b"))
	b.wantStatus("/loop", manifest.Failed, "timed out after 6s: the page hangs")
	b.wantStatus("/waits", manifest.Failed, "no answer came for "+site+"/never")
	b.wantStatus("/missing", manifest.Failed, "HTTP 404")
	b.wantSame("/a", "/b")
}

func TestAPageThatCrashesTheBrowserFailsAlone(t *testing.T) {
	for victim, text := range map[string]string{"browser": "", "renderers": "--type=renderer"} {
		t.Run(victim, func(t *testing.T) {
			r := newRig(t)
			group := r.trackBrowser()
			site := r.serve(func(w http.ResponseWriter, request *http.Request) {
				switch request.URL.Path {
				case "/crash":
					fmt.Fprint(w, `<script>fetch("/kill")</script>`)
				case "/kill":
					for _, pid := range members(group(), text) {
						_ = syscall.Kill(pid, syscall.SIGKILL)
					}
				default:
					fmt.Fprint(w, "<p>Fine</p>")
				}
			})
			b := r.capture(r.list(site+"/a", "/b", "/c", "/crash", "/d", "/e", "/f", "/g"))
			b.wantStatus("/crash", manifest.Failed, "the browser crashed")
			if b.Counts.Captured != 7 {
				t.Errorf("shots = %+v", b.Shots)
			}
		})
	}
}

func TestABrowserThatCannotStartFailsTheRunOnce(t *testing.T) {
	r := newRig(t)
	starts := filepath.Join(t.TempDir(), "starts")
	r.script(fmt.Sprintf(`echo >> '%s'; echo 'error while loading shared libraries: libnss3.so' >&2; exit 127`, starts))
	_, err := r.try(r.site(map[string]string{"a.html": "", "b.html": "", "c.html": ""}))
	if err == nil || !strings.Contains(err.Error(), "libnss3.so") || !strings.Contains(err.Error(), "Install the library") {
		t.Errorf("err = %v", err)
	}
	if count := len(must(os.ReadFile(starts))); count != 1 {
		t.Errorf("it was started %d times", count)
	}
}

func TestAnInterruptLeavesNoBrowserAndNoBuild(t *testing.T) {
	r := newRig(t)
	group := r.trackBrowser()
	temporary := must(os.MkdirTemp("", ""))
	defer os.RemoveAll(temporary)
	site := r.site(map[string]string{"a.html": "a", "b.html": "b", "c.html": "<script>for (;;);</script>"})
	t.Setenv("TMPDIR", temporary)
	src := must(source.Open(t.Context(), site, source.Options{}))
	defer src.Close()
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	_, err := capture.Run(ctx, capture.Request{
		Source: src, Settings: r.Capture, Rules: pixel.DefaultRules(), Repo: r.repo, Info: r.info,
		Progress: func(done, _ int) {
			if done == 2 {
				interrupt()
			}
		},
	})
	if !errors.Is(err, context.Canceled) || len(must(r.repo.Index(t.Context())).Builds) > 0 {
		t.Errorf("err = %v, or a build was stored", err)
	}
	for deadline := time.Now().Add(time.Minute); len(members(group(), "")) > 0; time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("the browser is still running")
		}
	}
	if left := must(os.ReadDir(temporary)); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}

func TestTwoRunsShareARemoteBrowser(t *testing.T) {
	first := newRig(t)
	profile := must(os.MkdirTemp("", ""))
	defer os.RemoveAll(profile)
	cmd := exec.Command(first.Browser, "--headless", "--remote-debugging-port=0", "--user-data-dir="+profile, "--disable-gpu",
		"--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")
	if os.Geteuid() == 0 {
		cmd.Args = append(cmd.Args, "--no-sandbox")
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	defer func() {
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL)
		_ = cmd.Wait()
	}()
	var address []string
	for deadline := time.Now().Add(time.Minute); len(address) < 2 && time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
		text, _ := os.ReadFile(filepath.Join(profile, "DevToolsActivePort"))
		address = strings.Fields(string(text))
	}

	rigs := map[string]*rig{"red.png": first, "blue.png": newRig(t)}
	first.Browser, rigs["blue.png"].Browser = "http://127.0.0.1:"+address[0], "ws://127.0.0.1:"+address[0]+address[1]
	var runs sync.WaitGroup
	for picture, r := range rigs {
		files := map[string]string{"picture.htm": `<body style="margin: 0"><img src=` + picture + ">"}
		for i := range 4 {
			files[fmt.Sprint(i, ".html")] = `<iframe src=picture.htm style="border: 0"></iframe>`
		}
		site := r.site(files)
		runs.Go(func() {
			stored, err := r.try(site)
			if err != nil {
				t.Error(err)
				return
			}
			for i := range 4 {
				build{r, stored}.wantColour(fmt.Sprintf("/%d.html@1280x720~remote", i), 5, 5, map[bool]color.RGBA{true: red, false: blue}[r == first])
			}
			if _, known := stored.Environment["flags"]; known || stored.Environment["fonts"] == "" {
				t.Errorf("environment = %v", stored.Environment)
			}
		})
	}
	runs.Wait()
}
