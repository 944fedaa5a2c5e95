package baseline

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path"

	"github.com/onionskin/onionskin/backend/pixel"
)

// files is a baseline folder. Nothing is read or written through a link that leads out of it.
type files string

func (f files) read(name string) ([]byte, error) {
	root, err := os.OpenRoot(string(f))
	if err != nil {
		return nil, err
	}
	defer root.Close()
	if info, err := root.Stat(name); err == nil {
		if err := pixel.CheckFileSize(info.Size()); err != nil {
			return nil, err
		}
	}
	return fs.ReadFile(root.FS(), name)
}

// write replaces a file whole or not at all.
func (f files) write(name string, data []byte) error {
	if err := os.MkdirAll(string(f), 0o777); err != nil {
		return err
	}
	root, err := os.OpenRoot(string(f))
	if err != nil {
		return err
	}
	defer root.Close()
	temporary := fmt.Sprintf(".onionskin-%d.tmp", os.Getpid())
	defer func() { _ = root.Remove(temporary) }()
	if err := cmp.Or(root.MkdirAll(path.Dir(name), 0o777), root.WriteFile(temporary, data, 0o666)); err != nil {
		return err
	}
	return root.Rename(temporary, name)
}

// temporary lists the files that are there only during a save.
func (f files) temporary() []string {
	names, _ := fs.Glob(os.DirFS(string(f)), ".onionskin-*.tmp")
	return names
}

// remove also removes the folders that this leaves empty.
func (f files) remove(name string) error {
	root, err := os.OpenRoot(string(f))
	if err != nil {
		return err
	}
	defer root.Close()
	if err := root.Remove(name); err != nil && !os.IsNotExist(err) {
		return err
	}
	for folder := path.Dir(name); folder != "." && root.Remove(folder) == nil; {
		folder = path.Dir(folder)
	}
	return nil
}
