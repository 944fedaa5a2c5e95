package index

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/onionskin/onionskin/backend/manifest"
	"github.com/onionskin/onionskin/backend/store"
)

// updateRoot updates the index of the repo in the folder only, or of all if that is empty, and
// then the root index.
func (r *run) updateRoot(ctx context.Context, only string) error {
	var earlier map[string]manifest.RepoEntry
	return store.RetryConflicts(ctx, func() error {
		current, old, err := load(ctx, r.store, manifest.IndexKey, manifest.DecodeIndex)
		if err != nil {
			return err
		}
		dirs := []string{only}
		var kept []manifest.RepoEntry
		if only != "" && current != nil {
			kept, r.WindowDays = current.Repos, cmp.Or(current.WindowDays, r.WindowDays)
			// An earlier attempt that found no root index scanned the other repos too.
			maps.DeleteFunc(r.repos, func(dir string, _ *manifest.RepoIndex) bool { return dir != only })
		} else if dirs, err = r.repoDirs(ctx); err != nil {
			return err
		}

		// After a conflict, only a repo whose entry the other writer changed needs another look. This
		// keeps the retry short enough for a long rebuild to finish among frequent captures.
		entries := entriesByDir(current)
		dirs = slices.DeleteFunc(dirs, func(dir string) bool {
			return r.repos[dir] != nil && reflect.DeepEqual(entries[dir], earlier[dir])
		})
		earlier = entries
		if err := r.eachRepo(ctx, dirs, r.updateRepo); err != nil {
			return err
		}

		data, err := json.Marshal(r.root(kept))
		if err != nil {
			return err
		}
		return old.replace(ctx, r.store, manifest.IndexKey, data)
	})
}

func entriesByDir(index *manifest.Index) map[string]manifest.RepoEntry {
	entries := map[string]manifest.RepoEntry{}
	if index != nil {
		for _, entry := range index.Repos {
			entries[entry.Dir] = entry
		}
	}
	return entries
}

func (r *run) repoDirs(ctx context.Context) ([]string, error) {
	dirs, err := r.store.Folders(ctx)
	return slices.DeleteFunc(dirs, manifest.Reserved), err
}

// eachRepo fills r.repos for the given folders.
func (r *run) eachRepo(ctx context.Context, dirs []string, read func(context.Context, string) (*manifest.RepoIndex, error)) error {
	indexes := make([]*manifest.RepoIndex, len(dirs))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(parallelRepos)
	for i, dir := range dirs {
		group.Go(func() (err error) {
			indexes[i], err = read(ctx, dir)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	for i, dir := range dirs {
		r.repos[dir] = indexes[i]
	}
	return nil
}

// root makes the root index from r.repos, and from kept for the repos that were not looked at.
func (r *run) root(kept []manifest.RepoEntry) *manifest.Index {
	index := &manifest.Index{Format: manifest.Format, GeneratedAt: r.now, WindowDays: r.WindowDays, Repos: []manifest.RepoEntry{}}
	since := r.now.AddDate(0, 0, -r.WindowDays)
	add := func(entry manifest.RepoEntry) {
		entry.Builds = recent(entry.Builds, since, func(b manifest.BuildInfo) time.Time { return b.CreatedAt })
		entry.Results = recent(entry.Results, since, func(r manifest.ResultInfo) time.Time { return r.CreatedAt })
		index.Repos = append(index.Repos, entry)
	}
	for _, entry := range kept {
		if r.repos[entry.Dir] == nil {
			add(entry)
		}
	}
	for _, repo := range r.repos {
		if !isEmpty(repo) {
			add(repo.RepoEntry)
		}
	}
	slices.SortFunc(index.Repos, func(a, b manifest.RepoEntry) int { return cmp.Compare(a.Name, b.Name) })
	return index
}

// recent cuts a list that is newest first.
func recent[T any](items []T, since time.Time, createdAt func(T) time.Time) []T {
	if end := slices.IndexFunc(items, func(item T) bool { return createdAt(item).Before(since) }); end >= 0 {
		return items[:end]
	}
	return items
}

func isEmpty(repo *manifest.RepoIndex) bool {
	return len(repo.Builds)+len(repo.Results)+len(repo.Approvals) == 0
}
