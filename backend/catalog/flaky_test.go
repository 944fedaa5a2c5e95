package catalog_test

import (
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"github.com/onionskin/onionskin/backend/catalog"
	"github.com/onionskin/onionskin/backend/manifest"
)

func TestRunsThatTallyAtOnceLoseNothing(t *testing.T) {
	const runs = 12
	folder := t.TempDir()
	cat, err := catalog.Open(t.Context(), catalog.Location{URL: folder})
	if err != nil {
		t.Fatal(err)
	}
	var group sync.WaitGroup
	for i := range runs {
		group.Go(func() {
			build := &manifest.Build{BuildInfo: manifest.BuildInfo{ID: fmt.Sprint(i)}}
			if err := cat.Repo("web").TallyFlaky(t.Context(), build, []*manifest.Shot{{Key: "a", ID: "a"}}); err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
	text, _ := os.ReadFile(filepath.Join(folder, manifest.FlakyKey("web")))
	tally, err := manifest.DecodeFlaky(text)
	if err != nil || len(tally.Shots) != 1 || tally.Shots[0].Count != runs || len(tally.Shots[0].Runs) != 10 {
		t.Errorf("tally = %s, %v", text, err)
	}
}
