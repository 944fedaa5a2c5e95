package retention

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"sync"

	"github.com/onionskin/onionskin/backend/manifest"
	"github.com/onionskin/onionskin/backend/store"
)

// plan is what a sweep will do.
type plan struct {
	// steps are the objects that have an action.
	steps []*object
	// repos are those covered, by folder.
	repos map[string]*RepoReport
	// lapsed are the keys of rounds that no shard will resume.
	lapsed []string
}

// build is what a plan needs of a manifest.
type build struct {
	*object
	info  manifest.BuildInfo
	files manifest.Blob
	blobs blobSet
}

// plan reads the store and writes nothing. Only one repo's builds and blobs are in memory at a time.
func (s *sweep) plan(ctx context.Context) (*plan, error) {
	p := newPlan()
	dirs, claims, err := s.readClaims(ctx, p)
	if err != nil {
		return nil, err
	}
	for _, dir := range dirs {
		if s.coversRepo(dir) {
			if err := s.planRepo(ctx, p, dir, claims); err != nil {
				return nil, err
			}
		}
	}
	if err := s.planThumbnails(ctx, p, claims); err != nil {
		return nil, err
	}
	if s.Repo != "" && len(p.repos) == 0 {
		return nil, fmt.Errorf("%s has no repo %q: check the name, or leave out --repo to cover all", s.store, s.Repo)
	}
	return p, nil
}

func newPlan() *plan { return &plan{repos: map[string]*RepoReport{}} }

// readClaims plans the results. One can have its base in another repo, so those of every repo come first.
func (s *sweep) readClaims(ctx context.Context, p *plan) (dirs []string, claims map[string]need, err error) {
	if dirs, err = s.store.Folders(ctx); err != nil {
		return nil, nil, err
	}
	dirs, claims = slices.DeleteFunc(dirs, manifest.Reserved), map[string]need{}
	for _, dir := range dirs {
		if err := s.planResults(ctx, p, dir, claims); err != nil {
			return nil, nil, err
		}
	}
	return dirs, claims, nil
}

// cover adds a repo to the plan, with its name if that is known.
func (p *plan) cover(dir, name string) {
	if p.repos[dir] == nil {
		p.repos[dir] = &RepoReport{Dir: dir, Changes: []Change{}}
	}
	p.repos[dir].Repo = cmp.Or(p.repos[dir].Repo, name)
}

// settle decides on an object, and returns its claim on those that it names.
func (s *sweep) settle(p *plan, o *object) need {
	claim := o.decide(s.start)
	if repo := p.repos[o.dir]; repo != nil {
		if o.action != "" {
			p.steps = append(p.steps, o)
		}
		if o.action != Trash && o.action != Restore && o.action != Purge {
			repo.countUnmoved(o)
		}
	}
	return claim
}

// planResults adds to claims, which are on builds by key, and on thumbnails by their result's key.
func (s *sweep) planResults(ctx context.Context, p *plan, dir string, claims map[string]need) error {
	results, err := s.list(ctx, dir, Result)
	if err != nil {
		return err
	}
	return readObjects(ctx, s, results, manifest.DecodeResult, func(o *object, r *manifest.Result) error {
		if err := o.checkHome(manifest.ResultKey(manifest.RepoDir(r.Repo), r.ID)); err != nil {
			return err
		}
		if s.coversRepo(dir) {
			p.cover(dir, r.Repo)
		}
		s.claimByAge(o, r.Project, r.CreatedAt)
		claim := s.settle(p, o)
		claims[o.key] = claim
		for _, key := range []string{manifest.BuildKey(dir, r.Head), manifest.BuildKey(manifest.RepoDir(cmp.Or(r.BaseRepo, r.Repo)), r.Base)} {
			claims[key] = max(claims[key], claim)
		}
		return nil
	})
}

func (s *sweep) planRepo(ctx context.Context, p *plan, dir string, claims map[string]need) error {
	listed, err := s.list(ctx, dir, Blob)
	if err != nil {
		return err
	}
	blobs := newShelf(listed)
	builds, err := s.readBuilds(ctx, p, dir, blobs)
	if err != nil {
		return err
	}
	known, err := s.isRepo(ctx, p, dir)
	if err != nil {
		return err
	}
	parts, lapsed, err := s.readParts(ctx, p, dir, blobs)
	if err != nil || p.repos[dir] == nil {
		return err
	}
	// A round that alone shows the folder to be ours stays until the blobs are gone.
	if known || len(listed) == 0 {
		p.lapsed = append(p.lapsed, lapsed...)
	}
	if err := s.claimPointedAt(ctx, dir, claims); err != nil {
		return err
	}
	frozen, err := readRecords(ctx, s, dir, manifest.FrozenFolder, manifest.DecodeFrozen)
	if err != nil {
		return err
	}
	for _, record := range frozen {
		blobs.claim(record.Body, kept)
	}

	s.claimBuilds(builds)
	sources := map[manifest.Blob]source{}
	for _, b := range builds {
		b.claim(claims[b.key])
		claim := s.settle(p, b.object)
		blobs.claimAll(b.blobs, claim)
		if b.files != "" && claim > sources[b.files].claim {
			sources[b.files] = source{b, claim}
		}
	}
	for _, b := range parts {
		blobs.claimAll(b.blobs, kept)
		if b.files != "" {
			sources[b.files] = source{b, kept}
		}
	}
	if err := s.claimSources(ctx, sources, blobs); err != nil {
		return err
	}
	for _, blob := range blobs.objects {
		s.settle(p, blob)
	}
	return nil
}

// isRepo is false for a folder where nothing names a repo. Its files are not ours, whatever their names.
func (s *sweep) isRepo(ctx context.Context, p *plan, dir string) (bool, error) {
	data, key, err := s.readFirst(ctx, manifest.MaxDocumentBytes, manifest.RepoIndexKey(dir))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return false, err
	}
	switch index, err := manifest.DecodeRepoIndex(data); {
	case errors.Is(err, manifest.ErrNewerFormat):
		return false, fmt.Errorf("%s in %s: %w", key, s.store, err)
	case err == nil && index.Dir == dir:
		p.cover(dir, index.Name)
	}
	return p.repos[dir] != nil, nil
}

// readBuilds reads each manifest itself: an index is derived, and too weak a reason to delete.
func (s *sweep) readBuilds(ctx context.Context, p *plan, dir string, blobs *shelf) ([]*build, error) {
	objects, err := s.list(ctx, dir, Build)
	if err != nil {
		return nil, err
	}
	var builds []*build
	err = readObjects(ctx, s, objects, manifest.DecodeBuild, func(o *object, m *manifest.Build) error {
		builds = append(builds, newBuild(o, m, blobs))
		p.cover(dir, m.Repo)
		return o.checkHome(manifest.BuildKey(manifest.RepoDir(m.Repo), m.ID))
	})
	return builds, err
}

func newBuild(o *object, m *manifest.Build, blobs *shelf) *build {
	return &build{object: o, info: m.BuildInfo, files: m.Files, blobs: blobs.named(m)}
}

// source is the build with the strongest claim on a list of files.
type source struct {
	by    *build
	claim need
}

// claimSources passes each claim on to the listed files. A list is read once, however many builds share it.
func (s *sweep) claimSources(ctx context.Context, sources map[manifest.Blob]source, blobs *shelf) error {
	var mu sync.Mutex
	return store.Each(ctx, slices.Collect(maps.Values(sources)), nil, func(ctx context.Context, src source) error {
		files, err := s.catalog.Repo(src.by.info.Repo).Files(ctx, src.by.files)
		if err != nil {
			return fmt.Errorf("cannot tell which files %s needs: %w", src.by.key, err)
		}
		mu.Lock()
		defer mu.Unlock()
		for _, blob := range files {
			blobs.claim(blob, src.claim)
		}
		return nil
	})
}
