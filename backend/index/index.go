// Package index derives a store's indexes from its builds, results and approvals.
//
// An index is also its own cache: it records the version of each object that it summarises, so an
// update lists the store and fetches only what differs. An index is read before the listing and
// replaced on condition that it is unchanged, so a slow writer cannot undo a faster one's work.
package index

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"sync/atomic"
	"time"

	"github.com/onionskin/onionskin/backend/manifest"
	"github.com/onionskin/onionskin/backend/store"
)

// DefaultWindowDays is how far back the root index reaches.
const DefaultWindowDays = 31

const parallelRepos = 8

// Options adjust a rebuild.
type Options struct {
	// WindowDays is how far back the root index reaches. Zero means DefaultWindowDays.
	WindowDays int
	// Full reads every object again instead of trusting the stored indexes.
	Full bool
}

// Report says what a rebuild found. Its counts cover all that is retained, in the window or not.
type Report struct {
	Repos     int `json:"repos"`
	Builds    int `json:"builds"`
	Results   int `json:"results"`
	Approvals int `json:"approvals"`
	// Fetched is the number of objects that were new or had changed.
	Fetched    int                   `json:"fetched"`
	Unreadable []manifest.Unreadable `json:"unreadable"`
}

// Repo returns a repo's up-to-date index and writes nothing. An unknown repo has an empty one.
func Repo(ctx context.Context, s store.Store, name string) (*manifest.RepoIndex, error) {
	index, err := newRun(s, Options{}).look(ctx, manifest.RepoDir(name))
	if err != nil {
		return nil, err
	}
	index.Name = name
	return index, nil
}

// Approvals is that part of Repo.
func Approvals(ctx context.Context, s store.Store, name string) ([]manifest.Approval, error) {
	r, dir := newRun(s, Options{}), manifest.RepoDir(name)
	var approvals section[manifest.Approval]
	cache := r.startLoading(ctx, dir)
	err := approvals.fill(ctx, r, dir, approvalKind, cache)
	return approvals.items, err
}

// Root returns the up-to-date root index and writes nothing.
func Root(ctx context.Context, s store.Store, windowDays int) (*manifest.Index, error) {
	r := newRun(s, Options{WindowDays: windowDays})
	dirs, err := r.repoDirs(ctx)
	if err != nil {
		return nil, err
	}
	if err := r.eachRepo(ctx, dirs, r.look); err != nil {
		return nil, err
	}
	return r.root(nil), nil
}

// Rebuild updates every repo's index and then the root's. After any error the root index is as it
// was, and so is that of each repo that could not be read whole.
func Rebuild(ctx context.Context, s store.Store, options Options) (Report, error) {
	r := newRun(s, options)
	if err := r.updateRoot(ctx, ""); err != nil {
		return Report{}, err
	}
	report := Report{Fetched: int(r.fetched.Load()), Unreadable: []manifest.Unreadable{}}
	for _, dir := range slices.Sorted(maps.Keys(r.repos)) {
		repo := r.repos[dir]
		if !isEmpty(repo) {
			report.Repos++
		}
		report.Builds += len(repo.Builds)
		report.Results += len(repo.Results)
		report.Approvals += len(repo.Approvals)
		report.Unreadable = append(report.Unreadable, repo.Unreadable...)
	}
	return report, nil
}

// Refresh updates one repo's index and its entry in the root index, whose window it keeps. If there
// is no usable root index it rebuilds all, since one with a single repo would hide the others.
func Refresh(ctx context.Context, s store.Store, name string) error {
	return newRun(s, Options{}).updateRoot(ctx, manifest.RepoDir(name))
}

// run is the state of one call.
type run struct {
	Options
	store store.Store
	now   time.Time
	// repos holds the indexes made so far, by folder.
	repos map[string]*manifest.RepoIndex
	// window bounds the fetches of all repos together.
	window  *store.Window
	fetched atomic.Int64
}

func newRun(s store.Store, options Options) *run {
	options.WindowDays = cmp.Or(options.WindowDays, DefaultWindowDays)
	return &run{
		Options: options, store: s, now: time.Now().UTC(),
		repos: map[string]*manifest.RepoIndex{}, window: store.NewWindow(),
	}
}

// stored is an index as it was found.
type stored struct {
	data []byte
	// version is empty if there was none.
	version string
}

// load returns a nil index for one that is missing or damaged: either can be derived again.
func load[T any](ctx context.Context, s store.Store, key string, decode func([]byte) (*T, error)) (*T, stored, error) {
	data, info, err := store.Read(ctx, s, key, manifest.MaxDocumentBytes)
	if err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, store.ErrTooLarge) {
		return nil, stored{}, err
	}
	index, err := decode(data)
	if errors.Is(err, manifest.ErrNewerFormat) {
		return nil, stored{}, fmt.Errorf("%s in %s: %w", key, s, err)
	}
	return index, stored{data, info.Version}, nil
}

// replace writes an index unless another writer has since it was loaded.
func (old stored) replace(ctx context.Context, s store.Store, key string, data []byte) error {
	if err := manifest.CheckSize(int64(len(data))); err != nil {
		return fmt.Errorf("%s would be %w: shorten the window, or keep fewer builds", key, err)
	}
	return s.Put(ctx, key, data, store.PutOptions{
		ContentType: "application/json", CacheControl: store.Revalidate, IfAbsent: old.version == "", IfVersion: old.version,
	})
}
