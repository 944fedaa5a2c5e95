package browser

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

// start runs the browser on a loopback port, since os/exec cannot pass it a pipe on Windows.
func (p *process) start(ctx context.Context) (wire, error) {
	p.cmd.Args = append(p.cmd.Args, "--remote-debugging-port=0")
	if err := p.cmd.Start(); err != nil {
		return nil, err
	}
	for {
		address, _ := os.ReadFile(filepath.Join(p.profile, "DevToolsActivePort"))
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

func (p *process) kill() {
	_ = exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(p.cmd.Process.Pid)).Run()
	_ = p.cmd.Process.Kill()
}
