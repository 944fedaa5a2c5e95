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
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/onionskin/onionskin/backend/manifest"
	"github.com/onionskin/onionskin/backend/store"
)

// updateRepo scans a repo and stores its index if that differs.
func (r *run) updateRepo(ctx context.Context, dir string) (index *manifest.RepoIndex, err error) {
	err = store.RetryConflicts(ctx, func() error {
		loading := r.startLoading(ctx, dir)
		old, err := loading()
		if err != nil {
			return err
		}
		// A folder where nothing names a repo is not ours to write in.
		if index, err = r.scan(ctx, dir, loading); err != nil || index.Name == "" {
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

// cache is a repo's stored index, which is empty if there is no usable one.
type cache struct {
	*manifest.RepoIndex
	stored
}

// startLoading returns a function that waits for a repo's stored index.
func (r *run) startLoading(ctx context.Context, dir string) func() (cache, error) {
	loading := sync.OnceValues(func() (cache, error) {
		index, old, err := load(ctx, r.store, manifest.RepoIndexKey(dir), manifest.DecodeRepoIndex)
		if index == nil || index.Dir != dir {
			index = &manifest.RepoIndex{}
		}
		if r.Full {
			index.Versions = nil
		}
		return cache{index, old}, err
	})
	go func() { _, _ = loading() }()
	return loading
}

// look is for a reader. Unlike a writer, it need not have the stored index before it lists.
func (r *run) look(ctx context.Context, dir string) (*manifest.RepoIndex, error) {
	return r.scan(ctx, dir, r.startLoading(ctx, dir))
}

// scan returns a repo's up-to-date index.
func (r *run) scan(ctx context.Context, dir string, loading func() (cache, error)) (*manifest.RepoIndex, error) {
	var (
		builds    section[manifest.BuildInfo]
		results   section[manifest.ResultInfo]
		approvals section[manifest.Approval]
	)
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error { return builds.fill(ctx, r, dir, buildKind, loading) })
	group.Go(func() error { return results.fill(ctx, r, dir, resultKind, loading) })
	group.Go(func() error { return approvals.fill(ctx, r, dir, approvalKind, loading) })
	scanErr := group.Wait()
	cache, err := loading()
	if err := cmp.Or(err, scanErr); err != nil {
		return nil, err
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
	}, nil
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

func (s *section[T]) fill(ctx context.Context, r *run, dir string, k kind[T], loading func() (cache, error)) error {
	objects, listErr := r.store.List(ctx, dir+"/"+k.folder)
	cache, err := loading()
	if err := cmp.Or(err, listErr); err != nil {
		return err
	}
	// File managers and editors leave files of their own in a folder.
	objects = slices.DeleteFunc(objects, func(object store.Info) bool { return !strings.HasSuffix(object.Key, ".json") })

	cached := k.listed(cache.RepoIndex)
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
	for i, object := range objects {
		if findings[i] = known[object.Key]; object.Version == "" || findings[i].version != object.Version {
			r.window.Go(ctx, group, object.Size, func() (err error) {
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
