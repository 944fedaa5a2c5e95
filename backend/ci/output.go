package ci

import (
	"context"
	"io/fs"
	"time"

	"github.com/onionskin/onionskin/backend/git"
	"github.com/onionskin/onionskin/backend/source"
)

// doubtOutput warns of a folder that is older than what it should have been built from. It can only
// warn: a build cache may restore files with their old times.
func (j *Job) doubtOutput(ctx context.Context, src *source.Source) {
	if src.Files == nil || git.Tracks(ctx, j.Output()) {
		return
	}
	var newest time.Time
	_ = fs.WalkDir(src.Files, ".", func(_ string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if info, err := entry.Info(); err == nil && info.ModTime().After(newest) {
			newest = info.ModTime()
		}
		return nil
	})
	// File systems and git round their times.
	switch newest = newest.Add(time.Second); {
	case newest.Before(j.builtAt):
		j.Say("Warning: the build command wrote nothing to %s, so an earlier build is being shot: check outputDir", j.Output())
	case j.builtAt.IsZero() && newest.Before(j.history().Time(ctx, j.Capture.Info.Commit)):
		j.Say("Warning: %s is older than this commit, and may not have been built from it", j.Output())
	}
}
