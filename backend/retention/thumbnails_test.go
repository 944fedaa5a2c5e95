package retention_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/onionskin/onionskin/backend/manifest"
	"github.com/onionskin/onionskin/backend/store/storetest"
)

func TestThumbnailsGoWithTheirResult(t *testing.T) {
	onEachStore(t, func(t *testing.T, w *world) {
		thumbnail := func(dir, result string) string {
			key := manifest.ThumbnailKey(dir, result, strings.Repeat("a", 32))
			w.write(key, "png")
			return key
		}
		expect := func(when string, want ...string) {
			t.Helper()
			if got := storetest.Keys(t, w, manifest.ThumbnailsFolder); !slices.Equal(got, slices.Sorted(slices.Values(want))) {
				t.Fatalf("%s: got %q, want %q", when, got, want)
			}
		}
		w.put(w.draft("one", "main", "a"))
		w.result(manifest.ResultInfo{ID: "old", Base: "one", Head: "one"})
		old, orphan, foreign := thumbnail("web", "old"), thumbnail("web", "never-stored"), thumbnail("deleted-repo", "old")
		// Were the folder taken for a repo's, this would be a damaged result.
		stranger := manifest.ResultKey(manifest.ThumbnailsFolder, "notes")
		w.write(stranger, "not ours")
		w.pass(40 * day)
		w.result(manifest.ResultInfo{ID: "new", Base: "one", Head: "one"})
		recent, early := thumbnail("web", "new"), thumbnail("web", "on-its-way")

		w.options.DryRun = true
		w.gc()
		expect("after a dry run", old, orphan, foreign, stranger, recent, early)

		w.options.DryRun, w.options.Repo = false, "web"
		if purged := w.gc().Repos[0].Purged; purged.Blobs != 1 || purged.Bytes != 3 {
			t.Errorf("purged %+v, want the orphan alone", purged)
		}
		expect("with its result in the trash", old, foreign, stranger, recent, early)

		w.options.Repo = ""
		w.pass(day)
		w.gc()
		expect("with its result purged", stranger, recent)

		index, err := w.catalog.Index(w.ctx, 0)
		if err != nil || len(index.Repos) != 1 || index.Repos[0].Dir != "web" {
			t.Errorf("the index is %+v, %v", index, err)
		}
		if _, err := w.Stat(w.ctx, manifest.RepoIndexKey(manifest.ThumbnailsFolder)); err == nil {
			t.Error("the thumbnails were indexed as a repo")
		}
	})
}
