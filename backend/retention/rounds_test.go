package retention_test

import (
	"testing"

	"github.com/onionskin/onionskin/backend/catalog"
	"github.com/onionskin/onionskin/backend/retention"
	"github.com/onionskin/onionskin/backend/store/storetest"
)

func TestPartsLastAsLongAsTheirRound(t *testing.T) {
	w := newWorld(t, newMemory())
	part, err := w.repo.PutPart(w.ctx, w.full("part", "main"))
	w.must(err)
	_, err = w.repo.UpdateRound(w.ctx, "run", func(*catalog.Round) (*catalog.Round, error) {
		return &catalog.Round{Shares: []catalog.Share{{Part: part}, {}}}, nil
	})
	w.must(err)
	w.must(w.repo.HandOver(w.ctx, "", "abc", part))
	count := func(folder string) int { return len(storetest.Keys(t, w.clocked, "web/"+folder)) }
	blobs := count("blobs")
	for days := 1; days <= 10; days++ {
		w.pass(day)
		_, err := retention.Collect(w.ctx, w.catalog, w.options)
		w.must(err)
		if days <= 7 && (count("blobs") != blobs || count("shards") != 1) {
			t.Fatalf("day %d: %d of %d blobs and %d rounds are left", days, count("blobs"), blobs, count("shards"))
		}
	}
	if left := count("blobs") + count("trash") + count("shards") + count("pending"); left != 0 {
		t.Errorf("%d objects outlived the round", left)
	}
}
