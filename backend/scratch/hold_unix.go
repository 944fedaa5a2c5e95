//go:build !windows

package scratch

import (
	"errors"
	"os"
	"syscall"
)

// hold locks a folder until the file is closed. It gives fs.ErrNotExist if a sweep was first.
func hold(path string) (*os.File, error) {
	folder, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	// Where the file system has no locks, no sweep gets one either.
	for errors.Is(syscall.Flock(int(folder.Fd()), syscall.LOCK_EX), syscall.EINTR) {
		continue
	}
	if _, err := os.Stat(path); err != nil {
		return nil, errors.Join(err, folder.Close())
	}
	return folder, nil
}

func removeUnlessHeld(path string) {
	folder, err := os.Open(path)
	if err != nil {
		return
	}
	defer folder.Close()
	if syscall.Flock(int(folder.Fd()), syscall.LOCK_EX|syscall.LOCK_NB) == nil {
		_ = os.RemoveAll(path)
	}
}
