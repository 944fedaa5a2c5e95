//go:build linux

// Package faults runs the real programs on stores, disks and networks that fail, and checks what is left.
package faults

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/onionskin/onionskin/backend/browser"
)

const root = "../.."

var programs string

func TestMain(m *testing.M) {
	programs = must(os.MkdirTemp("", "faults-"))
	defer os.RemoveAll(programs)
	m.Run()
}

var buildPrograms = sync.OnceFunc(func() {
	// Listing the sources ties go test's cached result to them.
	for _, folder := range []string{"backend", "cmd"} {
		check(filepath.WalkDir(filepath.Join(root, folder), func(_ string, _ fs.DirEntry, err error) error { return err }))
	}
	cmd := exec.Command("go", "build", "-ldflags=-s -w", "-o", programs, "./cmd/onionskin", "./cmd/indexer")
	cmd.Dir = root
	if output, err := cmd.CombinedOutput(); err != nil {
		panic(string(output))
	}
})

// check and must are for setting up, where nothing is made to fail.
func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func write(name string, data []byte) {
	check(os.MkdirAll(filepath.Dir(name), 0o777))
	check(os.WriteFile(name, data, 0o666))
}

// files lists what is below a folder, hidden or not.
func files(folder string) (names []string) {
	_ = fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			names = append(names, name)
		}
		return err
	})
	return names
}

func needBrowser(t *testing.T) {
	if _, err := browser.Find(os.Getenv("ONIONSKIN_BROWSER")); err != nil && os.Getenv("CI") == "" {
		t.Skip(err)
	}
}

// user runs commands in a checkout, with a temporary folder of their own.
type user struct {
	*testing.T
	checkout, temp string
	env            []string
}

func newUser(t *testing.T) user {
	buildPrograms()
	// A browser puts a socket there, and a socket's path is short.
	temp := must(os.MkdirTemp("", "temp-"))
	t.Cleanup(func() { _ = os.RemoveAll(temp) })
	return user{T: t, checkout: t.TempDir(), temp: temp, env: []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + t.TempDir(), "GIT_CONFIG_NOSYSTEM=1", "ONIONSKIN_BROWSER=" + os.Getenv("ONIONSKIN_BROWSER"),
		"GIT_AUTHOR_NAME=Tester", "GIT_AUTHOR_EMAIL=t@example.test", "GIT_COMMITTER_NAME=Tester", "GIT_COMMITTER_EMAIL=t@example.test",
	}}
}

func (u user) with(env ...string) user {
	u.env = slices.Concat(u.env, env)
	return u
}

// command takes a line whose words have no spaces.
func (u user) command(line string) *exec.Cmd {
	words := strings.Fields(line)
	if words[0] != "git" {
		words[0] = filepath.Join(programs, words[0])
	}
	cmd := exec.CommandContext(u.Context(), words[0], words[1:]...)
	cmd.Dir, cmd.Env = u.checkout, u.with("TMPDIR="+u.temp).env
	return cmd
}

type outcome struct {
	gjson.Result
	code int
	log  string
}

func (o outcome) mentions(text string) bool { return strings.Contains(strings.ToLower(o.log), text) }

func (u user) run(line string) outcome { return finish(u.command(line)) }

func finish(cmd *exec.Cmd) outcome {
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	err := cmd.Run()
	return outcome{gjson.Parse(stdout.String()), cmd.ProcessState.ExitCode(), fmt.Sprintln(stdout.String()+stderr.String(), err)}
}

func (u user) exits(code int, line string) outcome {
	u.Helper()
	o := u.run(line)
	if o.code != code {
		u.Fatalf("%s: exit %d, want %d\n%s", line, o.code, code, o.log)
	}
	return o
}

// noBrowserIsLeft waits for the processes that name the temporary folder, as each of a browser's does.
func (u user) noBrowserIsLeft() {
	u.Helper()
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(20 * time.Millisecond) {
		left := u.browsers()
		if len(left) == 0 {
			return
		}
		if time.Now().After(deadline) {
			for _, pid := range left {
				_ = syscall.Kill(pid, syscall.SIGKILL)
			}
			u.Fatalf("the browser's processes %v were left", left)
		}
	}
}

func (u user) browsers() (pids []int) {
	for _, name := range must(filepath.Glob("/proc/[0-9]*/cmdline")) {
		var pid int
		if line, _ := os.ReadFile(name); bytes.Contains(line, []byte("--user-data-dir="+u.temp+"/")) {
			must(fmt.Sscanf(name, "/proc/%d/", &pid))
			pids = append(pids, pid)
		}
	}
	return pids
}

func (u user) tempIsEmpty() {
	u.Helper()
	if left := must(os.ReadDir(u.temp)); len(left) > 0 {
		u.Errorf("left in the temporary folder: %v", left)
	}
}

// says checks that a command failed, and named the cause.
func (u user) says(o outcome, cause string) {
	u.Helper()
	if o.code != 2 || !o.mentions(cause) {
		u.Errorf("exit %d, want 2 and %q:\n%s", o.code, cause, o.log)
	}
}
