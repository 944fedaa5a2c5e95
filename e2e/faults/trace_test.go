//go:build linux

package faults

import (
	"errors"
	"os/exec"
	"runtime"
	"syscall"
	"testing"
	"unsafe"

	"golang.org/x/sys/unix"
)

// syscallInfo is the start of the kernel's ptrace_syscall_info.
type syscallInfo struct {
	op uint8
	_  [23]byte
	// value is the call's number on entry, and its result on exit.
	value int64
}

// killOnDisk runs a command, and kills it at its nth point. The points are just before and after each
// rename, and after each folder made or name removed. It returns how many were reached.
func killOnDisk(t *testing.T, cmd *exec.Cmd, n int) (reached int) {
	// Only the thread that started a process may trace it.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	cmd.SysProcAttr = &syscall.SysProcAttr{Ptrace: true, Setpgid: true}
	if err := cmd.Start(); errors.Is(err, syscall.EPERM) {
		t.Skip("this system does not let a process trace its child")
	} else {
		check(err)
	}
	defer cmd.Wait() //nolint:errcheck // The process is reaped below, and this only frees the rest.
	pid := cmd.Process.Pid
	var status unix.WaitStatus
	must(unix.Wait4(pid, &status, 0, nil))
	check(unix.PtraceSetOptions(pid, unix.PTRACE_O_TRACESYSGOOD|unix.PTRACE_O_TRACECLONE|unix.PTRACE_O_EXITKILL))
	check(unix.PtraceSyscall(pid, 0))

	calls := map[int]int64{}
	for {
		thread, err := unix.Wait4(-pid, &status, unix.WALL|unix.WNOTHREAD, nil)
		switch {
		case errors.Is(err, unix.EINTR):
			continue
		case err != nil:
			t.Fatal(err)
		case !status.Stopped() && thread == pid:
			return reached
		case !status.Stopped():
			continue
		}
		signal := status.StopSignal()
		if signal == unix.SIGTRAP|0x80 && isPoint(thread, calls) {
			if reached++; reached == n {
				check(unix.Kill(pid, unix.SIGKILL))
			}
		}
		if signal&^0x80 == unix.SIGTRAP || signal == unix.SIGSTOP {
			signal = 0
		}
		_ = unix.PtraceSyscall(thread, int(signal))
	}
}

// isPoint looks at a thread that has stopped on its way into or out of a system call.
func isPoint(thread int, calls map[int]int64) bool {
	var info syscallInfo
	_, _, _ = unix.Syscall6(unix.SYS_PTRACE, unix.PTRACE_GET_SYSCALL_INFO, uintptr(thread), unsafe.Sizeof(info), uintptr(unsafe.Pointer(&info)), 0, 0)
	entering, worked := info.op == unix.PTRACE_SYSCALL_INFO_ENTRY, info.op == unix.PTRACE_SYSCALL_INFO_EXIT && info.value == 0
	if entering {
		calls[thread] = info.value
	}
	switch calls[thread] {
	case unix.SYS_RENAMEAT, unix.SYS_RENAMEAT2:
		return entering || worked
	case unix.SYS_UNLINKAT, unix.SYS_MKDIRAT:
		return worked
	}
	return false
}
