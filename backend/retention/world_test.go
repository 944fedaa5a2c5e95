package retention_test

import (
	"context"
	"encoding/json"
	"path"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/onionskin/onionskin/backend/catalog"
	"github.com/onionskin/onionskin/backend/manifest"
	"github.com/onionskin/onionskin/backend/retention"
	"github.com/onionskin/onionskin/backend/store"
)

const day = 24 * time.Hour

type tester interface {
	Helper()
	Context() context.Context
	Fatalf(format string, args ...any)
}

// world is a store with a clock, and the repo in it that its methods work on.
type world struct {
	*clocked
	t       tester
	ctx     context.Context
	catalog *catalog.Catalog
	repo    *catalog.Repo
	options retention.Options
}

func newWorld(t tester, s store.Store) *world {
	w := &world{t: t, ctx: t.Context(), clocked: &clocked{Store: s, time: time.Now(), written: map[string]time.Time{}}}
	var err error
	w.catalog, err = catalog.New(w.ctx, w.clocked)
	w.must(err)
	w.repo, w.options = w.catalog.Repo("web"), retention.Defaults()
	w.options.Now = w.now
	return w
}

func (w *world) in(repo string) *world {
	other := *w
	other.repo = w.catalog.Repo(repo)
	return &other
}

func (w *world) must(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatalf("%v", err)
	}
}

func (w *world) blob(content string) manifest.Blob {
	w.t.Helper()
	blob, err := w.repo.PutBlob(w.ctx, []byte(content), "")
	w.must(err)
	return blob
}

// draft stores the blobs of a build on a branch, with a shot of each content.
func (w *world) draft(id, branch string, contents ...string) *manifest.Build {
	b := &manifest.Build{BuildInfo: manifest.BuildInfo{ID: id, Branch: branch, DefaultBranch: "main"}}
	for _, content := range contents {
		b.Shots = append(b.Shots, manifest.Shot{Key: content, Status: manifest.Captured, PixelHash: "hash", Image: w.blob(content)})
	}
	return b
}

// full is a draft that has a blob of its own in every field that can name one.
func (w *world) full(id, branch string) *manifest.Build {
	b := w.draft(id, branch, id)
	for name, field := range blobFields(b) {
		if *field == "" && field != &b.Files {
			*field = w.blob(id + name)
		}
	}
	files, err := json.Marshal(map[string]manifest.Blob{"index.html": w.blob(id + " page")})
	w.must(err)
	b.Files = w.blob(string(files))
	return b
}

// blobFields uses reflection, so that a new field fails the tests until sweeps know of it.
func blobFields(b *manifest.Build) map[string]*manifest.Blob {
	fields := map[string]*manifest.Blob{}
	add := func(prefix string, holder any) {
		for field, value := range reflect.ValueOf(holder).Elem().Fields() {
			if blob, ok := value.Addr().Interface().(*manifest.Blob); ok {
				fields[prefix+field.Name] = blob
			}
		}
	}
	add("", b)
	for i := range b.Shots {
		add(b.Shots[i].Key, &b.Shots[i])
	}
	return fields
}

func (w *world) put(b *manifest.Build, edits ...func(*manifest.Build)) *manifest.Build {
	w.t.Helper()
	w.pass(time.Millisecond)
	b.CreatedAt = w.now()
	for _, edit := range edits {
		edit(b)
	}
	w.must(w.repo.PutBuild(w.ctx, b))
	return b
}

func (w *world) result(info manifest.ResultInfo) {
	w.t.Helper()
	info.CreatedAt = w.now()
	w.must(w.repo.PutResult(w.ctx, &manifest.Result{ResultInfo: info}))
}

func (w *world) point(kind manifest.PointerKind, branch, build string) {
	w.t.Helper()
	name := manifest.PointerName{Kind: kind, Branch: branch}
	data, err := json.Marshal(manifest.Pointer{Format: manifest.Format, PointerName: name, Build: build, MovedAt: w.now()})
	w.must(err)
	w.write(manifest.PointerKey(w.repo.Dir(), name), string(data))
}

func (w *world) write(key, text string) {
	w.t.Helper()
	w.must(w.Put(w.ctx, key, []byte(text), store.PutOptions{}))
}

func (w *world) gc() retention.Report {
	w.t.Helper()
	report, err := retention.Collect(w.ctx, w.catalog, w.options)
	w.must(err)
	return report
}

// sweepThrough sweeps with before called ahead of each request.
func (w *world) sweepThrough(before func(method, key string) error) error {
	c, err := catalog.New(w.ctx, watch(w.clocked, before))
	if err == nil {
		_, err = retention.Sweep(w.ctx, c, w.options)
	}
	return err
}

// settle sweeps daily until whatever is to leave has left.
func (w *world) settle() {
	w.t.Helper()
	for range 5 {
		w.pass(day)
		w.must(w.sweepThrough(func(string, string) error { return nil }))
	}
}

func (w *world) list(folder string) []store.Info {
	w.t.Helper()
	infos, err := w.List(w.ctx, folder)
	w.must(err)
	return infos
}

func (w *world) expect(folder string, want ...string) {
	w.t.Helper()
	var got []string
	for _, info := range w.list(w.repo.Dir() + "/" + folder) {
		got = append(got, strings.TrimSuffix(path.Base(info.Key), ".json"))
	}
	if slices.Sort(want); !slices.Equal(slices.Sorted(slices.Values(got)), want) {
		w.t.Fatalf("%s holds %q, want %q", folder, got, want)
	}
}

// whole checks that each build in place can be read with all its blobs, and returns those.
func (w *world) whole() (names []string) {
	w.t.Helper()
	for _, info := range w.list(w.repo.Dir() + "/builds") {
		b, err := w.repo.Build(w.ctx, strings.TrimSuffix(path.Base(info.Key), ".json"))
		w.must(err)
		var blobs []manifest.Blob
		for _, field := range blobFields(b) {
			if *field != "" {
				blobs = append(blobs, *field)
			}
		}
		if b.Files != "" {
			files, err := w.repo.Files(w.ctx, b.Files)
			w.must(err)
			blobs = append(blobs, files["index.html"])
		}
		for _, blob := range blobs {
			if _, err := w.repo.ReadBlob(w.ctx, blob); err != nil {
				w.t.Fatalf("build %s is broken: %v", b.ID, err)
			}
			names = append(names, string(blob))
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// expectOnly checks that the repo has these builds, their blobs, no others, and nothing in the trash.
func (w *world) expectOnly(builds ...string) {
	w.t.Helper()
	w.expect("builds", builds...)
	w.expect("blobs", w.whole()...)
	w.expect("trash")
}
