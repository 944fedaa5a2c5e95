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
	"syscall"
	"time"

	"github.com/onionskin/onionskin/backend/scratch"
)

// process is a browser that this program started, with its temporary profile.
type process struct {
	cmd     *exec.Cmd
	profile *scratch.Folder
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
	profile, err := scratch.New("browser")
	if err != nil {
		return nil, nil, err
	}
	p := &process{cmd: exec.Command(program, options.flags(profile.Path)...), profile: profile}
	log, err := os.Create(filepath.Join(profile.Path, logName))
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
		log, _ := os.ReadFile(filepath.Join(p.profile.Path, logName))
		p.log = strings.TrimSpace(string(log[max(0, len(log)-1500):]))
		// A full browser has its socket in a temporary folder of its own, which only a clean exit removes.
		if socket, err := os.Readlink(filepath.Join(p.profile.Path, "SingletonSocket")); err == nil {
			for _, name := range []string{"SingletonSocket", "SingletonCookie", ""} {
				_ = os.Remove(filepath.Join(filepath.Dir(socket), name))
			}
		}
		// A child that is still dying can hold a file, or add one.
		for try := 0; p.profile.Remove() != nil && try < 20; try++ {
			time.Sleep(50 * time.Millisecond)
		}
	})
}

// startError explains a stopped browser that never answered.
func (p *process) startError(cause error) error {
	remedy := HowToInstall
	switch {
	case errors.Is(cause, syscall.ENOSPC), strings.Contains(p.log, "No space left"):
		remedy = "Free some space in " + os.TempDir() + ", or name another folder in TMPDIR."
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
