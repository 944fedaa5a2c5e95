package review

import (
	"bufio"
	"cmp"
	"fmt"
	"os"
	"path/filepath"

	"github.com/onionskin/onionskin/backend/compare"
	"github.com/onionskin/onionskin/backend/pixel"
)

// Differ compares images on disk.
type Differ struct {
	Rules pixel.Rules
	// Align looks for inserted and removed rows.
	Align bool
	// Output is where to draw what differs, if anywhere: a file for files, and a folder for folders.
	Output string
}

// FileDiff is what comparing two files found. Its JSON is what diff --json prints.
type FileDiff struct {
	pixel.Diff
	// Status is added or removed when there is only one image.
	Status    compare.Status   `json:"status,omitempty"`
	Alignment *pixel.Alignment `json:"alignment,omitempty"`
	DiffImage string           `json:"diffImage,omitempty"`
}

func (d Differ) check(base, head string) error {
	if err := d.Rules.Validate(); err != nil || d.Output == "" {
		return err
	}
	return outside(d.Output, base, head)
}

// compare also returns the mask, if there is an Output to draw it to.
func (d Differ) compare(base, head pixel.Input) (found FileDiff, mask *pixel.Mask, err error) {
	if d.Output != "" {
		mask = new(pixel.Mask)
	}
	if !d.Align {
		found.Diff, err = pixel.Compare(base, head, d.Rules, mask)
		return found, mask, err
	}
	aligned, err := pixel.Align(base, head, d.Rules, mask)
	return FileDiff{Diff: aligned.Diff, Alignment: &aligned.Alignment}, mask, err
}

// draw writes the diff image.
func (f *FileDiff) draw(name string, base, head pixel.Input, mask *pixel.Mask) error {
	var segments []pixel.Segment
	if f.Alignment != nil {
		segments = f.Alignment.Segments
	}
	if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
		return fmt.Errorf("cannot write the diff image: %w", err)
	}
	file, err := os.Create(name)
	if err != nil {
		return fmt.Errorf("cannot write the diff image: %w", err)
	}
	buffered := bufio.NewWriter(file)
	if err := cmp.Or(pixel.Draw(buffered, base, head, mask, segments), buffered.Flush(), file.Close()); err != nil {
		return fmt.Errorf("cannot write the diff image: %w", err)
	}
	f.DiffImage = name
	return nil
}

// outside refuses an output that is one of the inputs or lies below one, under any name.
func outside(output string, inputs ...string) error {
	name, err := filepath.Abs(output)
	if err != nil {
		return err
	}
	for below := ""; name != below; name, below = filepath.Dir(name), name {
		if resolved, err := filepath.EvalSymlinks(name); err == nil {
			name = resolved
		}
		here, err := os.Stat(name)
		for _, input := range inputs {
			if info, _ := os.Stat(input); err == nil && os.SameFile(here, info) {
				return fmt.Errorf("writing to %s would alter %s, which is being compared: choose another output", output, input)
			}
		}
	}
	return nil
}
