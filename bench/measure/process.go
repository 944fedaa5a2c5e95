package measure

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"
)

// WatchResident follows a running process. The function that it returns stops that, and gives the
// peak of the process's own resident set since the call, in MB. Linux only.
func WatchResident(pid int) (stop func() float64) {
	const resetPeak = "5"
	_ = os.WriteFile(fmt.Sprintf("/proc/%d/clear_refs", pid), []byte(resetPeak), 0)
	done, peak := make(chan struct{}), make(chan int)
	go func() {
		// The kernel keeps the peak, but only while the process lives.
		highest := 0
		for running := true; running; {
			select {
			case <-done:
				running = false
			case <-time.After(4 * time.Millisecond):
			}
			highest = max(highest, kilobytes(fmt.Sprintf("/proc/%d/status", pid), "VmHWM"))
		}
		peak <- highest
	}()
	return func() float64 {
		close(done)
		return float64(<-peak) * 1024 / 1e6
	}
}

// CPU returns the processor time that a running process has used. Linux only.
func CPU(pid int) (used time.Duration) {
	const tick, userField = 10 * time.Millisecond, 11
	stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	// The program's name, which may have spaces, ends at the last bracket.
	if fields := strings.Fields(string(stat[strings.LastIndex(string(stat), ")")+1:])); len(fields) > userField+1 {
		for _, field := range fields[userField : userField+2] {
			ticks, _ := strconv.Atoi(field)
			used += time.Duration(ticks) * tick
		}
	}
	return used
}

// kilobytes reads a figure from a file of /proc. It is 0 for a process that has ended.
func kilobytes(file, name string) (size int) {
	text, _ := os.ReadFile(file)
	if _, rest, ok := strings.Cut(string(text), "\n"+name+":"); ok {
		size, _ = strconv.Atoi(strings.Fields(rest)[0])
	}
	return size
}
