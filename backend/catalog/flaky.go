package catalog

import (
	"context"
	"errors"
	"io/fs"
	"slices"

	"github.com/onionskin/onionskin/backend/manifest"
	"github.com/onionskin/onionskin/backend/store"
)

const flakyRunsKept = 10

// Flaky reads the repo's tally of shots that varied. A repo without one has an empty one.
func (r *Repo) Flaky(ctx context.Context) (*manifest.Flaky, error) {
	tally, _, err := read(ctx, r.catalog.store, manifest.FlakyKey(r.dir), manifest.DecodeFlaky)
	if errors.Is(err, fs.ErrNotExist) {
		return &manifest.Flaky{Format: manifest.Format, Shots: []manifest.FlakyShot{}}, nil
	}
	return tally, err
}

// TallyFlaky counts shots of a stored build that varied. Runs that tally at once lose
// nothing, and a build counts once however often it is tallied.
func (r *Repo) TallyFlaky(ctx context.Context, build *manifest.Build, shots []*manifest.Shot) error {
	run := manifest.FlakyRun{Build: build.ID, Branch: build.Branch, Commit: build.Commit}
	if build.Run != nil {
		run.Pull = build.Run.Pull
	}
	key := manifest.FlakyKey(r.dir)
	return store.RetryConflicts(ctx, func() error {
		tally, info, err := read(ctx, r.catalog.store, key, manifest.DecodeFlaky)
		absent := errors.Is(err, fs.ErrNotExist)
		if absent {
			tally = &manifest.Flaky{Format: manifest.Format}
		} else if err != nil {
			return err
		}
		for _, shot := range shots {
			i := slices.IndexFunc(tally.Shots, func(s manifest.FlakyShot) bool { return s.Key == shot.Key && s.Project == build.Project })
			if i < 0 {
				i = len(tally.Shots)
				tally.Shots = append(tally.Shots, manifest.FlakyShot{Project: build.Project, Key: shot.Key, ID: shot.ID, FirstSeen: build.CreatedAt})
			}
			if entry := &tally.Shots[i]; !slices.Contains(entry.Runs, run) {
				entry.Count, entry.LastSeen, entry.Runs = entry.Count+1, build.CreatedAt, append(entry.Runs, run)
				entry.Runs = entry.Runs[max(0, len(entry.Runs)-flakyRunsKept):]
			}
		}
		return r.catalog.write(ctx, key, tally, store.PutOptions{CacheControl: store.Revalidate, IfAbsent: absent, IfVersion: info.Version})
	})
}
