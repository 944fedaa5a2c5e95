package retention

import (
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

// places are the keys to try for an object. The third finds one that was restored between the first two.
func (o *object) places() []string { return []string{o.key, o.trashKey, o.key} }

// readFirst reads the first of the keys that exists, and says which it was.
func (s *sweep) readFirst(ctx context.Context, limit int64, keys ...string) (data []byte, key string, err error) {
	for _, key = range keys {
		if data, _, err = store.Read(ctx, s.store, key, limit); !errors.Is(err, fs.ErrNotExist) {
			break
		}
	}
	return data, key, err
}

// readAll decodes each item's document and passes it to use, one at a time. One that has gone since
// it was listed is skipped.
func readAll[I, D any](ctx context.Context, s *sweep, items []I, size func(I) int64, keys func(I) []string, decode func([]byte) (*D, error), use func(I, *D) error) error {
	var mu sync.Mutex
	return store.Each(ctx, items, size, func(ctx context.Context, item I) error {
		data, key, err := s.readFirst(ctx, manifest.MaxDocumentBytes, keys(item)...)
		if errors.Is(err, fs.ErrNotExist) {
			return nil
		} else if err != nil {
			return err
		}
		document, err := decode(data)
		if err == nil {
			mu.Lock()
			defer mu.Unlock()
			err = use(item, document)
		}
		switch {
		case errors.Is(err, manifest.ErrNewerFormat):
			return fmt.Errorf("%s in %s: %w", key, s.store, err)
		case err != nil:
			return fmt.Errorf("%s in %s: %w; what it needs is unknown, so mend it or delete it", key, s.store, err)
		}
		return nil
	})
}

func readObjects[D any](ctx context.Context, s *sweep, objects map[string]*object, decode func([]byte) (*D, error), use func(*object, *D) error) error {
	return readAll(ctx, s, slices.Collect(maps.Values(objects)), (*object).size, (*object).places, decode, use)
}

// readRecords returns the documents of a folder that a sweep never changes.
func readRecords[D any](ctx context.Context, s *sweep, dir, folder string, decode func([]byte) (*D, error)) ([]*D, error) {
	infos, err := s.store.List(ctx, dir+"/"+folder)
	if err != nil {
		return nil, err
	}
	infos = slices.DeleteFunc(infos, func(info store.Info) bool { return !isDocument(info.Key) })
	var records []*D
	err = readAll(ctx, s, infos, nil, func(info store.Info) []string { return []string{info.Key} }, decode, func(_ store.Info, record *D) error {
		records = append(records, record)
		return nil
	})
	return records, err
}

// checkHome refuses a document that is not at the key which its own repo and id give.
func (o *object) checkHome(home string) error {
	if home != o.key {
		return fmt.Errorf("by its repo and id it belongs at %s", home)
	}
	return nil
}
