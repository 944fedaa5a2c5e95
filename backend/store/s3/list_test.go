package s3_test

import (
	"context"
	"crypto/sha256"
	"fmt"
	"net/http"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/onionskin/onionskin/backend/store"
	"github.com/onionskin/onionskin/backend/store/storetest"
)

// putHashes stores more than two pages of hashes, with other keys before, among and after them.
func putHashes(t *testing.T, s store.Store) []string {
	keys := []string{"r/approvals/a.json", "r/blobs/builds/a.json", "r/blobs/notes.txt", "r/results/a.json"}
	for i := range 2100 {
		keys = append(keys, fmt.Sprintf("r/blobs/%x.png", sha256.Sum256(fmt.Append(nil, i))))
	}
	must(t, store.Each(t.Context(), keys, nil, func(ctx context.Context, key string) error {
		return s.Put(ctx, key, []byte("x"), store.PutOptions{})
	}))
	slices.Sort(keys)
	return keys
}

func TestAFolderOfHashesIsListedInRanges(t *testing.T) {
	var ranges atomic.Int32
	var fault atomic.Value
	s := intercept(t, func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if query := r.URL.Query(); query.Get("start-after") != "" {
			ranges.Add(1)
			switch fault.Load() {
			case "refuses":
				refuse(w, http.StatusForbidden, "AccessDenied")
				return
			case "ignores":
				query.Del("start-after")
				r.URL.RawQuery = query.Encode()
			}
		}
		next.ServeHTTP(w, r)
	}).Open(t, "team")
	want := putHashes(t, s)
	if got := storetest.Keys(t, s, "r"); !slices.Equal(got, want) || ranges.Load() < 2 {
		t.Errorf("%d ranges gave %d keys of %d", ranges.Load(), len(got), len(want))
	}
	fault.Store("ignores")
	if got := storetest.Keys(t, s, "r"); !slices.Equal(got, want) {
		t.Errorf("a service that ignores where to start gave %d keys of %d", len(got), len(want))
	}
	fault.Store("refuses")
	if objects, err := s.List(t.Context(), "r"); err == nil || objects != nil {
		t.Errorf("a range that failed gave %d objects and %v", len(objects), err)
	}
}

func TestRangesOnMinIO(t *testing.T) {
	s := storetest.MinIO(t).Open(t, "team")
	want := putHashes(t, s)
	if got := storetest.Keys(t, s, "r"); !slices.Equal(got, want) {
		t.Errorf("got %d keys of %d", len(got), len(want))
	}
}
