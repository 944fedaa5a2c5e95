package api

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"strings"
	"unicode"

	"github.com/onionskin/onionskin/backend/manifest"
)

// The limits of an upload.
const (
	MaxFiles      = 50_000
	MaxFileBytes  = 64 << 20
	MaxTotalBytes = 2 << 30
	MaxPathBytes  = 1024
	// MaxArchiveBytes bounds one zip, packed and unpacked. A larger upload sends several.
	MaxArchiveBytes = 2 * MaxFileBytes
)

// File is what a client claims of one.
type File struct {
	Hash manifest.Blob `json:"hash"`
	Size int64         `json:"size"`
}

// Files are an upload's, by path.
type Files map[string]File

// Check holds an upload against the limits.
func (files Files) Check() error {
	if len(files) == 0 {
		return errors.New("the upload has no files")
	}
	if len(files) > MaxFiles {
		return fmt.Errorf("the upload has %d files, past the limit of %d", len(files), MaxFiles)
	}
	var total int64
	for name, file := range files {
		if err := CheckFile(name, file); err != nil {
			return err
		}
		for folder := path.Dir(name); folder != "."; folder = path.Dir(folder) {
			if _, isFile := files[folder]; isFile {
				return fmt.Errorf("%q is both a file and a folder", folder)
			}
		}
		total += file.Size
	}
	if total > MaxTotalBytes {
		return fmt.Errorf("the upload has %d MiB, past the limit of %d", total>>20, MaxTotalBytes>>20)
	}
	return nil
}

// CheckFile holds one file against the limits.
func CheckFile(name string, file File) error {
	const maxNameBytes = 255
	if len(name) > MaxPathBytes {
		return fmt.Errorf("the path %.60q… is longer than the limit of %d bytes", name, MaxPathBytes)
	}
	if !fs.ValidPath(name) || strings.Contains(name, `\`) || strings.ContainsFunc(name, unicode.IsControl) {
		return fmt.Errorf("%q is not a plain path inside the upload", name)
	}
	for part := range strings.SplitSeq(name, "/") {
		if strings.HasPrefix(part, ".") && part != ".well-known" || len(part) > maxNameBytes {
			return fmt.Errorf("%q is hidden, or has a name of more than %d bytes", name, maxNameBytes)
		}
	}
	if !file.Hash.Valid() || path.Ext(string(file.Hash)) != "" {
		return fmt.Errorf("the hash of %q is not a SHA-256 in lower-case hex", name)
	}
	if file.Size < 0 || file.Size > MaxFileBytes {
		return fmt.Errorf("%q is larger than the limit of %d MiB", name, MaxFileBytes>>20)
	}
	return nil
}
