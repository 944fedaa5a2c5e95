// Package measure times programs, and weighs them together with all their children.
package measure

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Time runs a command and returns how long it took. Exit codes up to allowed are no error.
func Time(cmd *exec.Cmd, allowed int) (time.Duration, error) {
	start := time.Now()
	err := run(cmd, allowed, func() {})
	return time.Since(start), err
}

func run(cmd *exec.Cmd, allowed int, started func()) error {
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	if err := cmd.Start(); err != nil {
		return err
	}
	started()
	err := cmd.Wait()
	if code := cmd.ProcessState.ExitCode(); code < 0 || code > allowed {
		return fmt.Errorf("%s: %w\n%s", cmd, err, stderr.Bytes()[max(0, stderr.Len()-2000):])
	}
	return nil
}

// PeakMB runs a command and returns the peak of its process tree's proportional set size, which
// counts shared pages once. Sampling slows the command, so time it in another run. Linux only.
func PeakMB(cmd *exec.Cmd, allowed int) (int, error) {
	done, peak := make(chan struct{}), make(chan int, 1)
	err := run(cmd, allowed, func() {
		go func() {
			highest := 0
			for {
				select {
				case <-done:
					peak <- highest
					return
				case <-time.After(150 * time.Millisecond):
					highest = max(highest, treeKB(strconv.Itoa(cmd.Process.Pid)))
				}
			}
		}()
	})
	close(done)
	if err != nil {
		return 0, err
	}
	return <-peak * 1024 / 1e6, nil
}

func treeKB(pid string) (total int) {
	total = kilobytes("/proc/"+pid+"/smaps_rollup", "Pss")
	lists, _ := filepath.Glob("/proc/" + pid + "/task/*/children")
	for _, list := range lists {
		children, _ := os.ReadFile(list)
		for child := range strings.FieldsSeq(string(children)) {
			total += treeKB(child)
		}
	}
	return total
}

// Median returns the middle of some times.
func Median(times []time.Duration) time.Duration {
	return slices.Sorted(slices.Values(times))[len(times)/2]
}
