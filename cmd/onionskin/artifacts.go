package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/spf13/pflag"

	"github.com/onionskin/onionskin/backend/catalog"
	"github.com/onionskin/onionskin/backend/compare"
	"github.com/onionskin/onionskin/backend/report"
)

// artifacts are the files that a comparison can leave for CI to keep.
type artifacts struct{ junit, page string }

func (f *artifacts) add(flags *pflag.FlagSet) {
	flags.StringVar(&f.junit, "junit", "", "write JUnit XML to this `file`")
	flags.StringVar(&f.page, "report", "", "write an HTML report, with its images inside, to this `file`")
}

func (f *artifacts) write(ctx context.Context, cat *catalog.Catalog, c *compare.Comparison, problems ...string) error {
	return cmp.Or(
		writeArtifact(f.junit, func(w io.Writer) error { return report.JUnit(w, c, problems) }),
		writeArtifact(f.page, func(w io.Writer) error { return report.Page(ctx, w, cat, c, problems) }))
}

func writeArtifact(path string, write func(io.Writer) error) error {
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
