package report

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/onionskin/onionskin/backend/catalog"
	"github.com/onionskin/onionskin/backend/compare"
)

// Files are the paths of the reports that a comparison leaves for CI to keep. An empty one is not written.
type Files struct{ JUnit, Page string }

// Write writes them.
func (f Files) Write(ctx context.Context, cat *catalog.Catalog, c *compare.Comparison, problems ...string) error {
	return cmp.Or(
		WriteFile(f.JUnit, func(w io.Writer) error { return JUnit(w, c, problems) }),
		WriteFile(f.Page, func(w io.Writer) error { return Page(ctx, w, cat, c, problems) }))
}

// WriteFile makes a report's file and its folder, unless the path is empty.
func WriteFile(path string, write func(io.Writer) error) error {
	if path == "" {
		return nil
	}
	err := os.MkdirAll(filepath.Dir(path), 0o777)
	var file *os.File
	if err == nil {
		file, err = os.Create(path)
	}
	if err == nil {
		err = cmp.Or(write(file), file.Close())
	}
	if err != nil {
		return fmt.Errorf("cannot write the report: %w", err)
	}
	return nil
}
