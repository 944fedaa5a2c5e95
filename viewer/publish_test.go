package viewer

import (
	"context"
	"errors"
	"path"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/onionskin/onionskin/backend/catalog"
	"github.com/onionskin/onionskin/backend/index"
	"github.com/onionskin/onionskin/backend/manifest"
	"github.com/onionskin/onionskin/backend/store"
	"github.com/onionskin/onionskin/backend/store/storetest"
)

// recorder notes each write, and refuses that of one file.
type recorder struct {
	store.Store
	refuse  string
	mutex   sync.Mutex
	order   []string
	options map[string]store.PutOptions
}

func (r *recorder) Put(ctx context.Context, key string, data []byte, options store.PutOptions) error {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if path.Base(key) == r.refuse {
		return errors.New("the disk is full")
	}
	r.order, r.options[path.Base(key)] = append(r.order, key), options
	return r.Store.Put(ctx, key, data, options)
}

func recorded(t *testing.T) (*catalog.Catalog, *recorder) {
	t.Helper()
	c := openFolder(t, t.TempDir())
	if err := c.Create(t.Context()); err != nil {
		t.Fatal(err)
	}
	r := &recorder{Store: c.Store(), options: map[string]store.PutOptions{}}
	return must(catalog.New(t.Context(), r))(t), r
}

func TestPublishWritesThePageLast(t *testing.T) {
	c, r := recorded(t)
	must(Publish(t.Context(), c))(t)
	if last := r.order[len(r.order)-1]; last != "index.html" {
		t.Errorf("the last write was %s", last)
	}
	for name, want := range map[string]store.PutOptions{
		"index.html":     {ContentType: "text/html; charset=utf-8", CacheControl: store.Revalidate},
		"app.js":         {ContentType: "text/javascript; charset=utf-8", CacheControl: store.Immutable},
		"app.css":        {ContentType: "text/css; charset=utf-8", CacheControl: store.Immutable},
		"engine.wasm.gz": {ContentType: "application/gzip", CacheControl: store.Immutable},
	} {
		if r.options[name] != want {
			t.Errorf("%s was written with %+v", name, r.options[name])
		}
	}
}

func TestPublishThatFailsWritesNoPage(t *testing.T) {
	c, r := recorded(t)
	r.refuse = "worker.js"
	if _, err := Publish(t.Context(), c); err == nil || slices.Contains(r.order, "index.html") {
		t.Errorf("error %v after writing %v", err, r.order)
	}
}

func TestPublishUpdatesTheIndexAndKeepsItsWindow(t *testing.T) {
	c, _ := recorded(t)
	putBuild(t, c.Repo("web"))
	must(c.Reindex(t.Context(), index.Options{WindowDays: 90}))(t)
	putBuild(t, c.Repo("docs"))
	must(Publish(t.Context(), c))(t)
	text, _ := storetest.Get(t, c.Store(), manifest.IndexKey)
	if root := must(manifest.DecodeIndex([]byte(text)))(t); len(root.Repos) != 2 || root.WindowDays != 90 {
		t.Errorf("the index is %s", text)
	}
}

func TestPublishKeepsOnlyTheVersionThatItReplaces(t *testing.T) {
	c, _ := recorded(t)
	const older, previous = "_viewer/000000000001/app.js", "_viewer/000000000002/app.js"
	storetest.Put(t, c.Store(), older, "1")
	storetest.Put(t, c.Store(), previous, "2")
	storetest.Put(t, c.Store(), "index.html", `<script src="`+previous+`"></script>`)
	for range 2 {
		must(Publish(t.Context(), c))(t)
		if keys := storetest.Keys(t, c.Store(), "_viewer"); slices.Contains(keys, older) || !slices.Contains(keys, previous) {
			t.Errorf("the store holds %v", keys)
		}
	}
}

func TestPublishSparesAnotherSitesPage(t *testing.T) {
	c, r := recorded(t)
	storetest.Put(t, r.Store, "index.html", "<h1>Our home page</h1>")
	if _, err := Publish(t.Context(), c); err == nil || !strings.Contains(err.Error(), "not the viewer's") || len(r.order) > 0 {
		t.Errorf("error %v after writing %v", err, r.order)
	}
}
