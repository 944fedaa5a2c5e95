package catalog

import (
	"context"
	"errors"
	"io/fs"
	"path"
	"slices"
	"sync"

	"github.com/onionskin/onionskin/backend/manifest"
	"github.com/onionskin/onionskin/backend/store"
)

// worthListing is the number of blobs from which asking after each takes several round trips.
const worthListing = 4 * store.InFlight

// stock is a listing of a repo's blobs, for the length of one batch. A blob that gc trashes after it
// was listed is like one that it trashes after a Stat: readers find it, and the next sweep restores it.
type stock struct {
	// start begins the listing, once.
	start func()

	mu sync.Mutex
	// sizes is nil until the listing is whole.
	sizes map[manifest.Blob]int64
}

// Batch returns the repo for a piece of work, no longer than a capture, that will ask after so many
// blobs. If they are many, it lists the repo's blobs meanwhile and then answers from that. Nothing
// waits for the listing, which in a large repo may take longer than the work, or fail. A batch within
// a batch shares its listing. The caller calls done.
func (r *Repo) Batch(ctx context.Context, blobs int) (batch *Repo, done func()) {
	batch, done = r, func() {}
	if r.stock == nil {
		ctx, cancel := context.WithCancel(ctx)
		var listing sync.WaitGroup
		batch = &Repo{catalog: r.catalog, name: r.name, dir: r.dir, stock: &stock{}}
		batch.stock.start = sync.OnceFunc(func() { listing.Go(func() { batch.takeStock(ctx) }) })
		done = func() {
			cancel()
			listing.Wait()
		}
	}
	if blobs >= worthListing {
		batch.stock.start()
	}
	return batch, done
}

func (r *Repo) takeStock(ctx context.Context) {
	objects, err := r.catalog.store.List(ctx, r.dir+"/"+manifest.BlobsFolder)
	if err != nil {
		return
	}
	sizes := make(map[manifest.Blob]int64, len(objects))
	for _, object := range objects {
		if blob := manifest.Blob(path.Base(object.Key)); object.Key == r.BlobKey(blob) {
			sizes[blob] = object.Size
		}
	}
	r.stock.mu.Lock()
	defer r.stock.mu.Unlock()
	r.stock.sizes = sizes
}

// absent is the size of a blob that is not in its place.
const absent = -1

// size is known once there is a listing.
func (s *stock) size(blob manifest.Blob) (size int64, known bool) {
	if s == nil {
		return absent, false
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if size, listed := s.sizes[blob]; listed {
		return size, true
	}
	return absent, s.sizes != nil
}

func (s *stock) add(blob manifest.Blob, size int64) {
	if s == nil {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.sizes != nil {
		s.sizes[blob] = size
	}
}

func (r *Repo) blobSize(ctx context.Context, blob manifest.Blob) (int64, error) {
	// One that is not listed may have been stored since.
	if size, _ := r.stock.size(blob); size != absent {
		return size, nil
	}
	info, err := r.catalog.store.Stat(ctx, r.BlobKey(blob))
	if errors.Is(err, fs.ErrNotExist) {
		return absent, nil
	}
	return info.Size, err
}

// BlobSizes gives a negative size to each blob that is not in its place, and so may not be named by a new build.
func (r *Repo) BlobSizes(ctx context.Context, blobs []manifest.Blob) (map[manifest.Blob]int64, error) {
	r, done := r.Batch(ctx, len(blobs))
	defer done()
	var mu sync.Mutex
	sizes := make(map[manifest.Blob]int64, len(blobs))
	err := store.Each(ctx, slices.Compact(slices.Sorted(slices.Values(blobs))), nil, func(ctx context.Context, blob manifest.Blob) error {
		size, err := r.blobSize(ctx, blob)
		mu.Lock()
		defer mu.Unlock()
		sizes[blob] = size
		return err
	})
	return sizes, err
}
