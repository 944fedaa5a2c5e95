package browser

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"time"
)

// process is a browser that this program started, with its temporary profile.
type process struct {
	cmd     *exec.Cmd
	profile string
	log     string
	stopped sync.Once
}

// ErrNoSandbox means that the browser would not start without its sandbox.
var ErrNoSandbox = errors.New("its sandbox needs user namespaces")

const logName = "stderr.log"

func launch(ctx context.Context, options Options) (*process, wire, error) {
	program, err := Find(options.Program)
	if err != nil {
		return nil, nil, err
	}
	profile, err := os.MkdirTemp("", "onionskin-")
	if err != nil {
		return nil, nil, fmt.Errorf("cannot make the browser's profile: %w", err)
	}
	p := &process{cmd: exec.Command(program, options.flags(profile)...), profile: profile}
	log, err := os.Create(filepath.Join(profile, logName))
	var w wire
	if err == nil {
		defer log.Close()
		p.cmd.Stderr = log
		w, err = p.start(ctx)
	}
	if err != nil {
		p.stop()
		return nil, nil, p.startError(err)
	}
	return p, w, nil
}

// stop kills the browser and all its children. Nothing in the profile is worth a clean exit.
func (p *process) stop() {
	p.stopped.Do(func() {
		if p.cmd.Process != nil {
			p.kill()
			_ = p.cmd.Wait()
		}
		log, _ := os.ReadFile(filepath.Join(p.profile, logName))
		p.log = strings.TrimSpace(string(log[max(0, len(log)-1500):]))
		// A child that is still dying can hold a file, or add one.
		for try := 0; os.RemoveAll(p.profile) != nil && try < 20; try++ {
			time.Sleep(50 * time.Millisecond)
		}
	})
}

// startError explains a stopped browser that never answered.
func (p *process) startError(cause error) error {
	remedy := HowToInstall
	switch {
	case strings.Contains(p.log, "shared libraries"):
		remedy = "Install the library that it names, or your system's own Chromium package, which brings them all."
	case strings.Contains(p.log, "sandbox"):
		return fmt.Errorf("the browser %s did not start. It said:\n%s\n%w: allow them for this user or container, or use a browser with a sandbox helper: Google Chrome, or Debian's Chromium with the package chromium-sandbox", p.cmd.Path, p.log, ErrNoSandbox)
	}
	if p.log != "" {
		return fmt.Errorf("the browser %s did not start. It said:\n%s\n%s", p.cmd.Path, p.log, remedy)
	}
	return fmt.Errorf("the browser %s did not start: %w. %s", p.cmd.Path, cause, remedy)
}
