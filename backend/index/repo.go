package index

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/onionskin/onionskin/backend/manifest"
	"github.com/onionskin/onionskin/backend/store"
)

// updateRepo scans a repo and stores its index if that differs.
func (r *run) updateRepo(ctx context.Context, dir string) (index *manifest.RepoIndex, err error) {
	err = store.RetryConflicts(ctx, func() error {
		var old stored
		// A folder where nothing names a repo is not ours to write in.
		if index, old, err = r.scan(ctx, dir); err != nil || index.Name == "" {
			return err
		}
		data, err := json.Marshal(index)
		if err != nil || bytes.Equal(data, old.data) {
			return err
		}
		return old.replace(ctx, r.store, manifest.RepoIndexKey(dir), data)
	})
	return index, err
}

// scan returns a repo's up-to-date index, and the stored one that it started from.
func (r *run) scan(ctx context.Context, dir string) (*manifest.RepoIndex, stored, error) {
	cache, old, err := load(ctx, r.store, manifest.RepoIndexKey(dir), manifest.DecodeRepoIndex)
	if err != nil {
		return nil, stored{}, err
	}
	if cache == nil || cache.Dir != dir {
		cache = &manifest.RepoIndex{}
	}
	if r.Full {
		cache.Versions = nil
	}

	var (
		builds    section[manifest.BuildInfo]
		results   section[manifest.ResultInfo]
		approvals section[manifest.Approval]
	)
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error { return builds.fill(ctx, r, dir, buildKind, cache, cache.Builds) })
	group.Go(func() error { return results.fill(ctx, r, dir, resultKind, cache, cache.Results) })
	group.Go(func() error { return approvals.fill(ctx, r, dir, approvalKind, cache, cache.Approvals) })
	if err := group.Wait(); err != nil {
		return nil, stored{}, err
	}

	maps.Copy(builds.versions, results.versions)
	maps.Copy(builds.versions, approvals.versions)
	return &manifest.RepoIndex{
		Format: manifest.Format,
		RepoEntry: manifest.RepoEntry{
			Name: cmp.Or(builds.repo, results.repo, approvals.repo, cache.Name), Dir: dir,
			Builds: builds.items, Results: results.items,
		},
		Approvals:  approvals.items,
		Unreadable: slices.Concat(approvals.unreadable, builds.unreadable, results.unreadable),
		Versions:   builds.versions,
	}, old, nil
}

// section is the part of a repo's index that one of its folders gives.
type section[T any] struct {
	// repo is the name that the items give their repo.
	repo       string
	items      []T
	unreadable []manifest.Unreadable
	versions   map[string]string
}

// finding is what one object turned out to be: an item, or a fault, or with neither, gone.
type finding[T any] struct {
	item    *T
	fault   string
	version string
}

func (s *section[T]) fill(ctx context.Context, r *run, dir string, k kind[T], cache *manifest.RepoIndex, cached []T) error {
	objects, err := r.store.List(ctx, dir+"/"+k.folder)
	if err != nil {
		return err
	}
	// File managers and editors leave files of their own in a folder.
	objects = slices.DeleteFunc(objects, func(object store.Info) bool { return !strings.HasSuffix(object.Key, ".json") })

	known := make(map[string]finding[T], len(cached))
	for i := range cached {
		key := k.key(dir, k.identify(&cached[i]).id)
		known[key] = finding[T]{item: &cached[i], version: cache.Versions[key]}
	}
	for _, object := range cache.Unreadable {
		known[object.Key] = finding[T]{fault: object.Error, version: cache.Versions[object.Key]}
	}

	findings := make([]finding[T], len(objects))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(parallelFetches)
	for i, object := range objects {
		if findings[i] = known[object.Key]; object.Version == "" || findings[i].version != object.Version {
			group.Go(func() (err error) {
				findings[i], err = fetch(ctx, r, k, object)
				return err
			})
		}
	}
	if err := group.Wait(); err != nil {
		return err
	}

	s.items, s.versions = make([]T, 0, len(objects)), make(map[string]string, len(objects))
	for i, found := range findings {
		switch {
		case found.item != nil:
			s.items, s.repo = append(s.items, *found.item), k.identify(found.item).repo
		case found.fault != "":
			s.unreadable = append(s.unreadable, manifest.Unreadable{Key: objects[i].Key, Error: found.fault})
		default:
			continue
		}
		s.versions[objects[i].Key] = found.version
	}
	slices.SortFunc(s.items, func(a, b T) int { return k.identify(&b).compare(k.identify(&a)) })
	return nil
}

// fetch reads one object. A store that fails is an error, never a fault of the object: leaving a
// sound build out of the index would hide it.
func fetch[T any](ctx context.Context, r *run, k kind[T], object store.Info) (finding[T], error) {
	r.slots <- struct{}{}
	defer func() { <-r.slots }()
	r.fetched.Add(1)

	data, _, err := store.Read(ctx, r.store, object.Key, manifest.MaxDocumentBytes)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return finding[T]{}, nil
	case errors.Is(err, store.ErrTooLarge):
		return finding[T]{fault: err.Error(), version: object.Version}, nil
	case err != nil:
		return finding[T]{}, err
	}
	item, err := k.read(data, object.Key)
	if err != nil {
		return finding[T]{fault: err.Error(), version: object.Version}, nil //nolint:nilerr // The fault is the finding.
	}
	return finding[T]{item: item, version: object.Version}, nil
}
