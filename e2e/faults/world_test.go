//go:build linux

package faults

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/onionskin/onionskin/backend/catalog"
	"github.com/onionskin/onionskin/backend/compare"
	"github.com/onionskin/onionskin/backend/manifest"
	"github.com/onionskin/onionskin/backend/pixel"
	"github.com/onionskin/onionskin/backend/store"
	"github.com/onionskin/onionskin/backend/verify"
)

// picture is a PNG that differs clearly from that of any other number.
func picture(n int) []byte {
	m := image.NewGray(image.Rect(0, 0, 64, 32))
	draw.Draw(m, image.Rect(0, 0, 4, 4).Add(image.Pt(n%16*4, n/16*4)), image.NewUniform(color.White), image.Point{}, draw.Src)
	var file bytes.Buffer
	check(png.Encode(&file, m))
	return file.Bytes()
}

// pictures gives the number of each shot's picture, by its file.
type pictures map[string]int

func (p pictures) writeTo(folder string) {
	check(os.RemoveAll(folder))
	for name, n := range p {
		write(filepath.Join(folder, name), picture(n))
	}
}

func (p pictures) are(build *manifest.Build) bool {
	return len(build.Shots) == len(p) && !slices.ContainsFunc(build.Shots, func(shot manifest.Shot) bool {
		n, known := p[shot.Key]
		return !known || shot.PixelHash != must(pixel.Fingerprint(picture(n))).Hash
	})
}

var (
	approved = pictures{"a.png": 1, "b.png": 2, "c.png": 3, "old/d.png": 4}
	// edited changes two, removes one and adds one. Its 20 is also in a build that gc removes.
	edited   = pictures{"a.png": 5, "b.png": 20, "c.png": 3, "new/e.png": 6}
	baseline = manifest.PointerName{Kind: manifest.Approved, Branch: "main"}
)

// world is a checkout with a check to approve, and a store with work for the indexer and each stage of gc.
type world struct {
	user
	place
	// seed is the store as it was made, and approvals are the ids of those that it acknowledged.
	seed      string
	approvals []string
}

func newWorld(t *testing.T) world {
	w := world{user: newUser(t), seed: t.TempDir()}
	w.user = w.with("ONIONSKIN_REPO=web", "ONIONSKIN_BRANCH=main")
	w = w.at(inFolder(w.seed))
	write(w.checkout+"/onionskin.config.json", []byte(`{"defaultBranch": "main", "offline": true, "viewports": ["200x100"]}`))

	w.putOld("web", "first", "", approved)
	check(w.repo().MovePointer(t.Context(), baseline, "", "first"))
	w.putOld("web", "release", "v1", pictures{"a.png": 10, "b.png": 11})
	w.putOld("web", "expired", "", pictures{"a.png": 20, "b.png": 21, "c.png": 22})
	w.putOld("web", "doomed", "", pictures{"a.png": 30})
	w.trash(manifest.BuildKey("web", "doomed"), "web/trash/builds/doomed.json")
	for _, n := range []int{10, 30} {
		blob := must(w.repo().PutBlob(t.Context(), picture(n), ".png"))
		w.trash(manifest.BlobKey("web", blob), manifest.TrashKey("web", blob))
	}

	edited.writeTo(w.checkout + "/shots")
	w.exits(1, "onionskin check shots --label checked")
	w.approvals = []string{w.exits(0, w.verdict("v1", "checked", "a.png")).Get("approvals.0.id").Str}
	w.putOld("app", "unindexed", "v1", pictures{"a.png": 40})
	return w
}

// putOld stores a build that is past every limit of age, on a branch that is not kept.
func (w world) putOld(repoName, id, label string, shots pictures) {
	repo := w.catalog().Repo(repoName)
	build := &manifest.Build{Rules: pixel.DefaultRules(), BuildInfo: manifest.BuildInfo{
		ID: id, Label: label, Branch: "topic", DefaultBranch: "main", CreatedAt: time.Date(2020, 1, 1, 0, 0, 0, 0, time.UTC),
	}}
	for name, n := range shots {
		hashes := must(pixel.Fingerprint(picture(n)))
		build.Shots = append(build.Shots, manifest.Shot{
			Key: name, ID: name, Status: manifest.Captured, Width: hashes.Width, Height: hashes.Height, PixelHash: hashes.Hash,
			Image: must(repo.PutBlob(w.Context(), picture(n), ".png")),
		})
	}
	check(repo.PutBuild(w.Context(), build))
}

func (w world) trash(key, trashKey string) {
	check(w.store.Copy(w.Context(), key, trashKey))
	check(w.store.Delete(w.Context(), key))
}

// verdict is the command that accepts one shot's change between two labels.
func (w world) verdict(base, head, key string) string {
	for _, pair := range w.compare(base, head).Shots {
		if pair.Key == key {
			return fmt.Sprintf("onionskin approve --json --base %s --head %s --accept %s", base, head, pair.Token())
		}
	}
	panic("no shot " + key)
}

func (w world) at(p place) world {
	w.place, w.user = p, w.with(p.variables...)
	return w
}

// copyTo returns the world with a copy of the seed as its store, all of it two days old.
func (w world) copyTo(t *testing.T, p place) world {
	w.T = t
	for _, name := range files(w.seed) {
		if name[0] != '.' {
			p.put(name, must(os.ReadFile(filepath.Join(w.seed, name))))
		}
	}
	p.age()
	return w.at(p)
}

func (w world) catalog() *catalog.Catalog { return must(catalog.New(w.Context(), w.store)) }
func (w world) repo() *catalog.Repo       { return w.catalog().Repo("web") }

func (w world) has(key string) bool {
	_, err := w.store.Stat(w.Context(), key)
	return err == nil
}

// isWhole is what must hold after any fault.
func (w world) isWhole() {
	w.Helper()
	ctx, cat := w.Context(), w.catalog()
	if report, err := verify.Store(ctx, cat, verify.Options{}); err != nil || len(report.Problems) > 0 {
		w.Fatalf("the store is damaged: %v, %v", report.Problems, err)
	}
	index := must(cat.Repo("web").Index(ctx))
	if len(index.Unreadable) > 0 {
		w.Fatalf("unreadable: %v", index.Unreadable)
	}
	for _, id := range w.approvals {
		if !slices.ContainsFunc(index.Approvals, func(a manifest.Approval) bool { return a.ID == id }) {
			w.Fatalf("the approval %q is lost", id)
		}
	}
	for _, key := range []string{manifest.BuildKey("web", "release"), manifest.BuildKey("app", "unindexed"), manifest.PointerKey("web", baseline)} {
		if !w.has(key) {
			w.Fatalf("%s is lost", key)
		}
	}
	w.storedIndex("web")
}

// storedIndex is what a published viewer reads of a repo. It may be stale, but never torn.
func (w world) storedIndex(repo string) (ids []string) {
	w.Helper()
	read := func(key string) []byte {
		data, _, _ := store.Read(w.Context(), w.store, key, manifest.MaxDocumentBytes)
		return data
	}
	if _, err := manifest.DecodeIndex(read(manifest.IndexKey)); err != nil {
		w.Fatalf("the root index: %v", err)
	}
	index, err := manifest.DecodeRepoIndex(read(manifest.RepoIndexKey(repo)))
	if err != nil {
		w.Fatalf("the index of %s: %v", repo, err)
	}
	for _, build := range index.Builds {
		ids = append(ids, build.ID)
	}
	for _, approval := range index.Approvals {
		ids = append(ids, approval.ID)
	}
	return ids
}

func (w world) isIndexed(repo string) {
	w.Helper()
	index := must(w.catalog().Repo(repo).Index(w.Context()))
	stored := w.storedIndex(repo)
	if len(stored) != len(index.Builds)+len(index.Approvals) || slices.ContainsFunc(index.Builds, func(b manifest.BuildInfo) bool { return !slices.Contains(stored, b.ID) }) {
		w.Errorf("the stored index of %s is stale: %v", repo, stored)
	}
}

func (w world) baseline() *manifest.Build {
	return must(w.repo().Build(w.Context(), must(w.repo().Pointer(w.Context(), baseline)).Build))
}

func (w world) labelled(label string) *manifest.Build {
	w.Helper()
	for _, info := range must(w.repo().Index(w.Context())).Builds {
		if info.Label == label {
			return must(w.repo().Build(w.Context(), info.ID))
		}
	}
	w.Fatalf("no build has the label %s", label)
	return nil
}

func (w world) compare(base, head string) *compare.Comparison {
	return compare.Builds(w.labelled(base), w.labelled(head))
}
