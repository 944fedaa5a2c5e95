package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"time"

	"github.com/klauspost/compress/gzip"
)

type file struct {
	data    []byte
	program bool
}

func (f file) mode() fs.FileMode {
	if f.program {
		return 0o755
	}
	return 0o644
}

// files are the content of a package, by slash-separated path.
type files map[string]file

// packedAt is every packed file's time, so that the same content gives the same checksum.
var packedAt = time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)

// readFolder leaves out the folders within.
func readFolder(folder string) (files, error) {
	entries, err := os.ReadDir(folder)
	if err != nil {
		return nil, err
	}
	found := files{}
	for _, entry := range entries {
		if entry.IsDir() {
			continue
		}
		info, statErr := entry.Info()
		data, readErr := os.ReadFile(filepath.Join(folder, entry.Name()))
		if err := errors.Join(statErr, readErr); err != nil {
			return nil, err
		}
		found[entry.Name()] = file{data, info.Mode()&0o100 != 0}
	}
	return found, nil
}

func (f files) names() []string { return slices.Sorted(maps.Keys(f)) }

func (f files) with(more files) files {
	all := maps.Clone(f)
	maps.Copy(all, more)
	return all
}

func (f files) under(folder string) files {
	moved := files{}
	for name, content := range f {
		moved[path.Join(folder, name)] = content
	}
	return moved
}

func (f files) writeFolder(folder string) error {
	for name, content := range f {
		target := filepath.Join(folder, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(target), 0o777), os.WriteFile(target, content.data, content.mode())); err != nil {
			return err
		}
	}
	return nil
}

// writeArchive writes a zip file if the name says so, and otherwise a gzipped tar file.
func (f files) writeArchive(target string) error {
	pack := f.tar
	if filepath.Ext(target) == ".zip" {
		pack = f.zip
	}
	var packed bytes.Buffer
	if err := pack(&packed); err != nil {
		return err
	}
	return os.WriteFile(target, packed.Bytes(), 0o644)
}

func (f files) tar(out io.Writer) error {
	compressed := gzip.NewWriter(out)
	archive := tar.NewWriter(compressed)
	for _, name := range f.names() {
		if err := archive.WriteHeader(&tar.Header{Name: name, Size: int64(len(f[name].data)), Mode: int64(f[name].mode()), ModTime: packedAt}); err != nil {
			return err
		}
		if _, err := archive.Write(f[name].data); err != nil {
			return err
		}
	}
	return errors.Join(archive.Close(), compressed.Close())
}

func (f files) zip(out io.Writer) error {
	archive := zip.NewWriter(out)
	for _, name := range f.names() {
		header := &zip.FileHeader{Name: name, Method: zip.Deflate, Modified: packedAt}
		header.SetMode(f[name].mode())
		entry, err := archive.CreateHeader(header)
		if err != nil {
			return err
		}
		if _, err := entry.Write(f[name].data); err != nil {
			return err
		}
	}
	return archive.Close()
}
