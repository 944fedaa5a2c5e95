package browser

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
)

// start runs the browser on a loopback port, since os/exec cannot pass it a pipe on Windows.
func (p *process) start(ctx context.Context) (wire, error) {
	p.cmd.Args = append(p.cmd.Args, "--remote-debugging-port=0")
	if err := p.cmd.Start(); err != nil {
		return nil, err
	}
	p.tie()
	for {
		address, _ := os.ReadFile(filepath.Join(p.profile.Path, "DevToolsActivePort"))
		if lines := strings.Fields(string(address)); len(lines) == 2 {
			return dialRemote(ctx, "ws://127.0.0.1:"+lines[0]+lines[1])
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(20 * time.Millisecond):
		}
	}
}

// limits is passed by its address as a number, so it must not be on a stack, which can move.
var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION

// job ends its processes when its last handle closes, which is when this program ends, even by force.
var job = sync.OnceValues(func() (windows.Handle, error) {
	handle, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return 0, err
	}
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	_, err = windows.SetInformationJobObject(handle, windows.JobObjectExtendedLimitInformation, uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	return handle, err
})

// tie is best effort: a browser outside the job works as well, but outlives a killed run.
func (p *process) tie() {
	if handle, err := job(); err == nil {
		_ = p.cmd.Process.WithHandle(func(browser uintptr) { _ = windows.AssignProcessToJobObject(handle, windows.Handle(browser)) })
	}
}

func (p *process) kill() {
	_ = exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(p.cmd.Process.Pid)).Run()
	_ = p.cmd.Process.Kill()
}
