//go:build unix

package measure

import (
	"os/exec"
	"syscall"
)

// ResidentMB runs a command and returns the peak of its own resident set, however brief. Linux
// starts that from the caller's, so ask before the caller has grown. Linux only.
func ResidentMB(cmd *exec.Cmd, allowed int) (int, error) {
	if err := run(cmd, allowed, func() {}); err != nil {
		return 0, err
	}
	return int(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss * 1024 / 1e6), nil
}
