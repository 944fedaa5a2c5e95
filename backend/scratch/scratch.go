// Package scratch makes temporary folders that do not pile up. A process holds its folders open, and
// the system lets go of them however it ends, so the next run can tell what a killed one left.
package scratch

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

const (
	prefix = "onionskin-tmp-"
	// attempts covers losing a new folder to another process's sweep, in the instant before it is held.
	attempts = 100
)

// Folder is a temporary folder that only its maker's user can read.
type Folder struct {
	Path string
	held *os.File
}

// New makes a folder in the system's temporary one, with its purpose in its name. The caller removes it.
func New(purpose string) (*Folder, error) {
	folder, err := NewIn(os.TempDir(), purpose)
	if err != nil {
		return nil, fmt.Errorf("cannot make a temporary folder: %w", err)
	}
	return folder, nil
}

// NewIn is New in another parent. It first removes the folders there whose process has gone.
func NewIn(parent, purpose string) (*Folder, error) {
	entries, _ := os.ReadDir(parent)
	for _, entry := range entries {
		if entry.IsDir() && strings.HasPrefix(entry.Name(), prefix) {
			removeUnlessHeld(filepath.Join(parent, entry.Name()))
		}
	}
	for attempt := 1; ; attempt++ {
		path, err := os.MkdirTemp(parent, prefix+purpose+"-")
		if err != nil {
			return nil, err
		}
		held, err := hold(path)
		if err == nil {
			return &Folder{path, held}, nil
		}
		if !errors.Is(err, fs.ErrNotExist) || attempt == attempts {
			return nil, errors.Join(err, os.RemoveAll(path))
		}
	}
}

// Remove deletes the folder. It may be called again, and on nil. What it fails to delete, a later run does.
func (f *Folder) Remove() error {
	if f == nil {
		return nil
	}
	_ = f.held.Close()
	return os.RemoveAll(f.Path)
}
