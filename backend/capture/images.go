package capture

import (
	"context"
	"errors"
	"fmt"
	"io/fs"

	"github.com/onionskin/onionskin/backend/config"
	"github.com/onionskin/onionskin/backend/manifest"
	"github.com/onionskin/onionskin/backend/pixel"
	"github.com/onionskin/onionskin/backend/source"
)

// importAll stores a folder of PNGs that another tool took.
func (r *run) importAll(ctx context.Context, build *manifest.Build) error {
	sidecar, err := config.ReadSidecar(r.Source.Files)
	if err != nil {
		return err
	}
	build.Environment, build.ImportedRun = sidecar.Environment, sidecar.Run
	subjects, err := r.choose()
	if err != nil {
		return err
	}
	_, done := r.Repo.Batch(ctx, len(subjects))
	defer done()
	for batch := range r.enqueue(subjects) {
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		for _, subject := range batch {
			if png, err := readImage(r.Source.Files, subject); err != nil {
				r.saver.add(r.plan.unshot(subject, manifest.Failed, err.Error()).shot)
			} else {
				r.saver.save(r.plan.newShot(subject, r.plan.Viewports[0], ""), png, nil, nil)
			}
			r.advance(1)
		}
	}
	return nil
}

func readImage(files fs.FS, subject source.Subject) ([]byte, error) {
	if info, err := fs.Stat(files, subject.File); err == nil {
		if err := pixel.CheckFileSize(info.Size()); err != nil {
			return nil, fmt.Errorf("%s: %w", subject.File, err)
		}
	}
	png, err := fs.ReadFile(files, subject.File)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", subject.File, errors.Unwrap(err))
	}
	return png, nil
}
