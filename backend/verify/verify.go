// Package verify reads a whole store, and finds what is damaged or missing. It writes nothing.
package verify

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/onionskin/onionskin/backend/catalog"
	"github.com/onionskin/onionskin/backend/manifest"
	"github.com/onionskin/onionskin/backend/pixel"
	"github.com/onionskin/onionskin/backend/store"
)

// Options narrow a verification.
type Options struct {
	// Repo is the only one to read, unless it is empty.
	Repo string
	// Progress, if set, is told how many blobs of a repo are done. Calls do not overlap.
	Progress func(done, total int)
}

// Report says what was read, and what is wrong.
type Report struct {
	Builds int   `json:"builds"`
	Blobs  int   `json:"blobs"`
	Bytes  int64 `json:"bytes"`
	// Problems are sorted by key.
	Problems []Problem `json:"problems"`
}

// Problem is an object that is not what its key or its users say.
type Problem struct {
	Key   string `json:"key"`
	Error string `json:"error"`
}

// need is why a blob must be there.
type need struct {
	// by is the key of one document that names it, and pixelHash what that says of an image.
	by, pixelHash string
	listing       bool
}

// pass is the verification of one repo.
type pass struct {
	Options
	catalog *catalog.Catalog
	dir     string

	mu     sync.Mutex
	report *Report
	needs  map[manifest.Blob]need
}

// Store checks every document and every blob. An error means that the store could not be read whole.
// Captures and gc may run meanwhile.
func Store(ctx context.Context, cat *catalog.Catalog, options Options) (Report, error) {
	report := Report{Problems: []Problem{}}
	dirs, err := cat.Store().Folders(ctx)
	if options.Repo != "" && err == nil {
		if !slices.Contains(dirs, manifest.RepoDir(options.Repo)) {
			return report, fmt.Errorf("%s has no repo %q", cat.Store(), options.Repo)
		}
		dirs = []string{manifest.RepoDir(options.Repo)}
	}
	for _, dir := range slices.DeleteFunc(dirs, manifest.Reserved) {
		if err == nil {
			err = (&pass{Options: options, catalog: cat, dir: dir, report: &report, needs: map[manifest.Blob]need{}}).run(ctx)
		}
	}
	slices.SortFunc(report.Problems, func(a, b Problem) int { return cmp.Compare(a.Key, b.Key) })
	return report, err
}

func (p *pass) run(ctx context.Context) error {
	objects, err := p.catalog.Store().List(ctx, p.dir)
	if err != nil {
		return err
	}
	var documents []store.Info
	sizes := map[manifest.Blob]int64{}
	for _, object := range objects {
		if blob := manifest.Blob(path.Base(object.Key)); blob.Valid() && object.Key == manifest.BlobKey(p.dir, blob) {
			p.needs[blob], sizes[blob] = need{}, object.Size
		} else if strings.HasSuffix(object.Key, ".json") {
			documents = append(documents, object)
		}
	}
	if err := store.Each(ctx, documents, func(object store.Info) int64 { return object.Size }, p.document); err != nil {
		return err
	}
	sizeOf := func(blob manifest.Blob) int64 { return sizes[blob] }
	listings := slices.DeleteFunc(slices.Collect(maps.Keys(p.needs)), func(blob manifest.Blob) bool { return !p.needs[blob].listing })
	if err := store.Each(ctx, listings, sizeOf, p.listing); err != nil {
		return err
	}
	done, decoding := 0, make(chan struct{}, runtime.GOMAXPROCS(0))
	return store.Each(ctx, slices.Collect(maps.Keys(p.needs)), sizeOf, func(ctx context.Context, blob manifest.Blob) error {
		err := p.blob(ctx, blob, decoding)
		p.mu.Lock()
		defer p.mu.Unlock()
		if done++; p.Progress != nil {
			p.Progress(done, len(p.needs))
		}
		return err
	})
}

func (p *pass) fault(key, format string, args ...any) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.report.Problems = append(p.report.Problems, Problem{key, fmt.Sprintf(format, args...)})
}

func (p *pass) require(blob manifest.Blob, n need) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if known := p.needs[blob]; blob != "" {
		p.needs[blob] = need{cmp.Or(known.by, n.by), cmp.Or(known.pixelHash, n.pixelHash), known.listing || n.listing}
	}
}

// exists tells a reference that is broken from one whose owner gc has taken since the listing.
func (p *pass) exists(ctx context.Context, key string) (bool, error) {
	_, err := p.catalog.Store().Stat(ctx, key)
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	return err == nil, err
}

func (p *pass) missing(ctx context.Context, key, by string) error {
	there, err := p.exists(ctx, by)
	if there {
		p.fault(key, "it is missing, and %s needs it", by)
	}
	return err
}

// listing adds the files of a kept source. If it cannot be read, that is reported with the other blobs.
func (p *pass) listing(ctx context.Context, listing manifest.Blob) error {
	files, _ := p.catalog.RepoAt(p.dir).Files(ctx, listing)
	p.mu.Lock()
	by := p.needs[listing].by
	p.mu.Unlock()
	for _, blob := range files {
		p.require(blob, need{by: by})
	}
	return nil
}

func (p *pass) blob(ctx context.Context, blob manifest.Blob, decoding chan struct{}) error {
	key, n := manifest.BlobKey(p.dir, blob), p.needs[blob]
	data, err := p.catalog.RepoAt(p.dir).ReadBlob(ctx, blob)
	switch {
	case errors.Is(err, fs.ErrNotExist) && n.by == "":
		return nil
	case errors.Is(err, fs.ErrNotExist):
		return p.missing(ctx, key, n.by)
	case errors.Is(err, catalog.ErrDamaged) && n.by != "":
		p.fault(key, "%v, and %s needs it", err, n.by)
	case errors.Is(err, catalog.ErrDamaged):
		p.fault(key, "%v", err)
	case err != nil:
		return err
	case n.pixelHash != "":
		decoding <- struct{}{}
		found, err := pixel.Fingerprint(data)
		if <-decoding; err != nil || found.Hash != n.pixelHash {
			p.fault(key, "its pixels are not those that %s records", n.by)
		}
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.report.Blobs, p.report.Bytes = p.report.Blobs+1, p.report.Bytes+int64(len(data))
	return nil
}

func (p *pass) document(ctx context.Context, object store.Info) error {
	key := object.Key
	folder, _, _ := strings.Cut(strings.TrimPrefix(key, p.dir+"/"), "/")
	read := readers[folder]
	if read == nil {
		return nil
	}
	data, _, err := store.Read(ctx, p.catalog.Store(), key, manifest.MaxDocumentBytes)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil && !errors.Is(err, store.ErrTooLarge) {
		return err
	}
	home, builds := key, []string(nil)
	if err == nil {
		home, builds, err = read(p, key, data)
	}
	if err != nil {
		p.fault(key, "%v", err)
	} else if home != key {
		p.fault(key, "by its content it belongs at %s", home)
	}
	for _, build := range builds {
		there, err := p.exists(ctx, build)
		if err == nil && !there {
			err = p.missing(ctx, build, key)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
