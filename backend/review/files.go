package review

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"github.com/onionskin/onionskin/backend/compare"
	"github.com/onionskin/onionskin/backend/pixel"
)

// AreFolders reports whether two paths are both folders or both files. Anything else is an error.
func AreFolders(base, head string) (bool, error) {
	var folder [2]bool
	for i, name := range []string{base, head} {
		if absent(name) {
			continue
		}
		info, err := os.Stat(name)
		if err != nil {
			return false, unreadable(name, err)
		}
		folder[i] = info.IsDir()
	}
	if folder[0] != folder[1] {
		return false, fmt.Errorf("only one of %s and %s is a folder: give two files or two folders", base, head)
	}
	return folder[0], nil
}

// absent recognises git's name for the missing side of an added or deleted file.
func absent(name string) bool { return name == "/dev/null" || strings.EqualFold(name, os.DevNull) }

// Files compares two PNG files, of which one may be /dev/null. It draws to Output whatever the
// verdict, so that no older image is left there.
func (d Differ) Files(base, head string) (FileDiff, error) {
	if err := d.check(base, head); err != nil {
		return FileDiff{}, err
	}
	switch {
	case absent(base):
		return d.alone(head, compare.Added, pixel.Inserted)
	case absent(head):
		return d.alone(base, compare.Removed, pixel.Removed)
	}
	a, b, err := both(
		func() (pixel.Input, error) { return readFile(base) },
		func() (pixel.Input, error) { return readFile(head) })
	if err != nil {
		return FileDiff{}, err
	}
	found, mask, err := d.compare(a, b)
	if err == nil && mask != nil {
		err = found.draw(d.Output, a, b, mask)
	}
	return found, err
}

// alone describes an image that has no counterpart as one band.
func (d Differ) alone(name string, status compare.Status, kind pixel.SegmentKind) (FileDiff, error) {
	image, size, err := fingerprintFile(name)
	if err != nil {
		return FileDiff{}, err
	}
	found := FileDiff{
		Status: status,
		Diff: pixel.Diff{
			ChangedPixels: size.Width * size.Height, Width: size.Width, Height: size.Height,
			Regions: []pixel.Box{{Width: size.Width, Height: size.Height}}, Changed: true,
		},
		Alignment: &pixel.Alignment{Height: size.Height, Segments: []pixel.Segment{{Kind: kind, Height: size.Height}}, Edits: []pixel.Box{}},
	}
	if d.Output != "" {
		err = found.draw(d.Output, image, image, pixel.NewMask(size.Width, size.Height))
	}
	if !d.Align {
		found.Alignment = nil
	}
	return found, err
}

func fingerprintFile(name string) (pixel.Input, pixel.Print, error) {
	image, err := readFile(name)
	if err != nil {
		return image, pixel.Print{}, err
	}
	found, err := pixel.Fingerprint(image.PNG)
	if err != nil {
		err = unreadable(name, err)
	}
	return image, found, err
}

func readFile(name string) (pixel.Input, error) {
	if info, err := os.Stat(name); err == nil {
		if err := pixel.CheckFileSize(info.Size()); err != nil {
			return pixel.Input{}, unreadable(name, err)
		}
	}
	png, err := os.ReadFile(name)
	if err != nil {
		return pixel.Input{}, unreadable(name, err)
	}
	return pixel.Input{Name: name, PNG: png}, nil
}

// unreadable names the file and the cause, without the system call between them.
func unreadable(name string, err error) error {
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		err = failure.Err
	}
	return fmt.Errorf("%s: %w", name, err)
}
