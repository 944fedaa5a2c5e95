package catalog_test

import (
	"errors"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/onionskin/onionskin/backend/catalog"
	"github.com/onionskin/onionskin/backend/index"
	"github.com/onionskin/onionskin/backend/manifest"
	"github.com/onionskin/onionskin/backend/store"
	"github.com/onionskin/onionskin/backend/store/storetest"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantMessage(t *testing.T, err error, part string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), part) {
		t.Errorf("got %v, want an error that says %q", err, part)
	}
}

func open(t *testing.T, location catalog.Location) *catalog.Catalog {
	t.Helper()
	c, err := catalog.Open(t.Context(), location)
	must(t, err)
	return c
}

func inFolder(t *testing.T) *catalog.Catalog { return open(t, catalog.Location{URL: t.TempDir()}) }

func putBuild(t *testing.T, repo *catalog.Repo, info manifest.BuildInfo, shots ...manifest.Shot) *manifest.Build {
	t.Helper()
	b := &manifest.Build{BuildInfo: info, Shots: shots}
	must(t, repo.PutBuild(t.Context(), b))
	return b
}

func TestReadingCreatesNothing(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "store")
	c := open(t, catalog.Location{URL: folder})
	if root, err := c.Index(t.Context(), 0); err != nil || len(root.Repos) > 0 {
		t.Errorf("got %+v, %v", root, err)
	}
	_, err := c.Resolve(t.Context(), "web", "", "main")
	wantMessage(t, err, `no build of "web"`)
	_, err = c.Reindex(t.Context(), index.Options{})
	wantMessage(t, err, "there is no store at")
	if _, err := os.Stat(folder); err == nil {
		t.Error("the folder was created")
	}

	putBuild(t, c.Repo("web"), manifest.BuildInfo{ID: "b"})
	if root, err := c.Index(t.Context(), 0); err != nil || len(root.Repos) != 1 {
		t.Errorf("got %+v, %v", root, err)
	}
	if keys := storetest.Keys(t, c.Store(), ""); !slices.Equal(keys, []string{"format.json", "web/builds/b.json"}) {
		t.Errorf("the store holds %q", keys)
	}
}

func TestLocationsThatAreRefused(t *testing.T) {
	_, err := catalog.Open(t.Context(), catalog.Location{URL: "gs://bucket"})
	wantMessage(t, err, "not gs://")
	for _, url := range []string{"s3:/shots/ui", "S3:shots", "s3//shots", `s3:\\shots`, "https:/host/shots", "project/s3:/shots"} {
		_, err = catalog.Open(t.Context(), catalog.Location{URL: url})
		wantMessage(t, err, "mistyped URL")
	}
	for _, folder := range []string{"s3", "s3/shots", "C:/shots", "runs/12:30"} {
		open(t, catalog.Location{URL: folder})
	}

	c := inFolder(t)
	storetest.Put(t, c.Store(), "index.json", `{"entries": {}}`)
	wantMessage(t, c.Repo("web").Refresh(t.Context()), "holds another index.json")

	c = inFolder(t)
	storetest.Put(t, c.Store(), "format.json", `{"format": 2}`)
	_, err = catalog.New(t.Context(), c.Store())
	wantMessage(t, err, "upgrade Onionskin")
	wantMessage(t, c.Repo("web").PutBuild(t.Context(), &manifest.Build{}), "upgrade Onionskin")
}

func TestABlobIsSentOnce(t *testing.T) {
	var sent atomic.Int32
	s := inFolder(t).Store()
	c, err := catalog.New(t.Context(), storetest.Spy{Store: s, Before: func(method, key string) error {
		if method == "Put" && strings.Contains(key, "/blobs/") {
			sent.Add(1)
		}
		return nil
	}})
	must(t, err)
	repo := c.Repo("web")
	const blob = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad.png"
	put := func() error {
		got, err := repo.PutBlob(t.Context(), []byte("abc"), ".png")
		if got != blob {
			t.Errorf("got %q", got)
		}
		return err
	}
	var group errgroup.Group
	for range 16 {
		group.Go(put)
	}
	must(t, errors.Join(group.Wait(), put()))
	if sent.Load() != 1 {
		t.Errorf("sent %d times", sent.Load())
	}

	storetest.Put(t, s, repo.BlobKey(blob), "a")
	must(t, put())
	if text, _ := storetest.Get(t, s, repo.BlobKey(blob)); text != "abc" {
		t.Errorf("a blob that was cut short stayed %q", text)
	}
	_, err = repo.PutBlob(t.Context(), nil, ".html")
	wantMessage(t, err, `not ".html"`)
}

func TestABlobInTheTrashStillOpens(t *testing.T) {
	c := inFolder(t)
	repo := c.Repo("web")
	blob, err := repo.PutBlob(t.Context(), []byte("abc"), "")
	must(t, err)
	must(t, c.Store().Delete(t.Context(), repo.BlobKey(blob)))
	if _, err := repo.OpenBlob(t.Context(), blob); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("got %v", err)
	}
	storetest.Put(t, c.Store(), manifest.TrashKey(repo.Dir(), blob), "abc")
	body, err := repo.OpenBlob(t.Context(), blob)
	must(t, err)
	defer body.Close()
	if data, err := io.ReadAll(body); string(data) != "abc" {
		t.Errorf("got %q, %v", data, err)
	}
	_, err = repo.OpenBlob(t.Context(), "../../format.json")
	wantMessage(t, err, "not the name of a blob")
}

func TestPutBuild(t *testing.T) {
	c := inFolder(t)
	repo := c.Repo("web")
	b := &manifest.Build{
		BuildInfo:   manifest.BuildInfo{LiveURL: "https://me:secret@example.com/ui?token=secret&plain#top"},
		Environment: map[string]string{"browser": "1"},
		Shots:       []manifest.Shot{{Key: "b", Status: manifest.Failed}, {Key: "a", Status: manifest.Skipped}},
	}
	must(t, repo.PutBuild(t.Context(), b))
	if b.Shots[0].Key != "a" || b.Counts != (manifest.BuildCounts{Failed: 1, Skipped: 1}) || b.Fingerprint == "" ||
		b.CreatedAt.IsZero() || b.LiveURL != "https://example.com/ui?token=&plain#top" {
		t.Errorf("completed as %+v", b)
	}
	if got, err := repo.Build(t.Context(), b.ID); err != nil || !reflect.DeepEqual(got, b) {
		t.Errorf("read back %+v, %v", got, err)
	}
	if err := repo.PutBuild(t.Context(), b); !errors.Is(err, store.ErrConflict) {
		t.Errorf("replacing a build gave %v", err)
	}

	wantMessage(t, repo.PutBuild(t.Context(), &manifest.Build{Shots: append(b.Shots, b.Shots[0])}), `two shots have the key "a"`)
	wantMessage(t, repo.PutBuild(t.Context(), &manifest.Build{Shots: []manifest.Shot{{Key: "\xff"}}}), "not valid UTF-8")
	wantMessage(t, c.Repo("").PutBuild(t.Context(), &manifest.Build{}), "cannot name a repo")

	text, _ := storetest.Get(t, c.Store(), manifest.BuildKey("web", b.ID))
	storetest.Put(t, c.Store(), manifest.BuildKey("api", b.ID), text)
	_, err := c.Repo("api").Build(t.Context(), b.ID)
	wantMessage(t, err, "out of place")
}

func TestIDsAreUniqueAndSortByTime(t *testing.T) {
	at := time.Date(2030, 1, 2, 23, 59, 59, 999e6, time.FixedZone("", 3600))
	a, b, later := catalog.NewID(at), catalog.NewID(at), catalog.NewID(at.Add(time.Millisecond))
	if !manifest.ValidID(a) || !strings.HasPrefix(a, "20300102-225959999-") || a == b || later <= max(a, b) {
		t.Errorf("got %s, %s, then %s", a, b, later)
	}
}

func TestFingerprintKeepsComponentsApart(t *testing.T) {
	if catalog.Fingerprint(map[string]string{"a": "bc"}) == catalog.Fingerprint(map[string]string{"ab": "c"}) {
		t.Error("two environments have one fingerprint")
	}
}

func TestResultsAndApprovals(t *testing.T) {
	repo := inFolder(t).Repo("web")
	result := &manifest.Result{ResultInfo: manifest.ResultInfo{Base: "a", Head: "b"}}
	must(t, repo.PutResult(t.Context(), result))
	if got, err := repo.Result(t.Context(), result.ID); err != nil || !reflect.DeepEqual(got, result) {
		t.Errorf("read back %+v, %v", got, err)
	}
	for _, verdict := range []manifest.Verdict{manifest.Accepted, manifest.Undone} {
		must(t, repo.PutApproval(t.Context(), &manifest.Approval{Scope: "pull:1", Verdict: verdict, Changes: []manifest.Change{{Key: "k"}}}))
	}
	wantMessage(t, repo.PutApproval(t.Context(), &manifest.Approval{Verdict: "maybe"}), "unknown verdict")
	got, err := repo.Index(t.Context())
	must(t, err)
	if len(got.Results) != 1 || len(got.Approvals) != 2 || got.Approvals[0].Verdict != manifest.Undone {
		t.Errorf("indexed as %+v", got)
	}
}

func TestOneOfRacingMoversMovesAPointer(t *testing.T) {
	repo, name := inFolder(t).Repo("web"), manifest.PointerName{Kind: manifest.Approved, Branch: "main"}
	if _, err := repo.Pointer(t.Context(), name); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("an unset pointer gave %v", err)
	}
	wantMessage(t, repo.MovePointer(t.Context(), name, "", "missing"), "cannot point at build missing")

	from := ""
	for range 2 {
		winners := make(chan string, 8)
		var group errgroup.Group
		for range cap(winners) {
			to := putBuild(t, repo, manifest.BuildInfo{}).ID
			group.Go(func() error {
				err := repo.MovePointer(t.Context(), name, from, to)
				if err == nil {
					winners <- to
				} else if !errors.Is(err, store.ErrConflict) {
					return err
				}
				return nil
			})
		}
		must(t, group.Wait())
		pointer, err := repo.Pointer(t.Context(), name)
		must(t, err)
		if len(winners) != 1 || pointer.Build != <-winners {
			t.Fatalf("the pointer is at %s, with %d other winners", pointer.Build, len(winners))
		}
		from = pointer.Build
	}
}

func TestResolveDoesNotRelyOnTheIndex(t *testing.T) {
	c := inFolder(t)
	check := func(ref string, want *manifest.Build) {
		t.Helper()
		if got, err := c.Resolve(t.Context(), "web", "", ref); err != nil || got.ID != want.ID {
			t.Errorf("%s: got %+v, %v", ref, got, err)
		}
	}
	first := putBuild(t, c.Repo("web"), manifest.BuildInfo{Branch: "main", Label: "kit@2"})
	check("main", first)
	must(t, c.Repo("web").Refresh(t.Context()))
	second := putBuild(t, c.Repo("web"), manifest.BuildInfo{Branch: "main"})
	check("main", second)
	check(first.ID, first)
	check("kit@2", first)
	check("@ui/kit@v@2", putBuild(t, c.Repo("@ui/kit"), manifest.BuildInfo{Label: "v@2"}))

	for ref, want := range map[string]string{"mian": `web: no build has`, "@ui/kit@mian": `@ui/kit: no build has`} {
		_, err := c.Resolve(t.Context(), "web", "", ref)
		if wantMessage(t, err, want); !errors.Is(err, manifest.ErrNoBuild) {
			t.Errorf("%v is not ErrNoBuild", err)
		}
	}
	storetest.Put(t, c.Store(), manifest.BuildKey("web", first.ID), "{")
	for _, ref := range []string{first.ID, "kit@2"} {
		_, err := c.Resolve(t.Context(), "web", "", ref)
		wantMessage(t, err, "damaged JSON")
	}
}

func TestNamesSurviveAsTextAndStayDistinct(t *testing.T) {
	long := strings.Repeat("x", 299)
	names := []string{"a/b", "a-b", "a_b", "a--b", "A/b", `| : # % + / "it's"`, "<b>&amp;</b>", "日本語", long + "1", long + "2", "..", "index.json", "_viewer"}
	for backend, location := range map[string]func(*testing.T) catalog.Location{
		"folder": func(t *testing.T) catalog.Location { return catalog.Location{URL: t.TempDir()} },
		"MinIO":  func(t *testing.T) catalog.Location { return storetest.MinIO(t).Config("a b+c") },
	} {
		t.Run(backend, func(t *testing.T) {
			c := open(t, location(t))
			var shots []manifest.Shot
			for _, name := range names {
				shots = append(shots, manifest.Shot{Key: manifest.Variant{Mode: name}.Key(name), ID: name, Status: manifest.Failed})
			}
			shared, pointer := c.Repo("shared"), func(name string) manifest.PointerName {
				return manifest.PointerName{Kind: manifest.Approved, Branch: name}
			}
			for _, name := range names {
				putBuild(t, c.Repo(name), manifest.BuildInfo{Branch: name, Project: name}, shots...)
				must(t, c.Repo(name).Refresh(t.Context()))
				must(t, shared.MovePointer(t.Context(), pointer(name), "", putBuild(t, shared, manifest.BuildInfo{Branch: name}).ID))
			}

			root, err := c.Index(t.Context(), 0)
			must(t, err)
			for _, name := range names {
				b, err := c.Resolve(t.Context(), "shared", name, name+"@"+name)
				must(t, err)
				listed := slices.ContainsFunc(root.Repos, func(e manifest.RepoEntry) bool { return e.Name == name && len(e.Builds) == 1 })
				if b.Repo != name || b.Branch != name || !reflect.DeepEqual(b.Shots, shots) || !listed {
					t.Errorf("%q came back as %+v; listed: %t", name, b, listed)
				}
				at, err := shared.Pointer(t.Context(), pointer(name))
				must(t, err)
				if b, err := c.Resolve(t.Context(), "shared", "", name); err != nil || b.ID != at.Build {
					t.Errorf("the branch %q and its pointer disagree: %v", name, err)
				}
			}
		})
	}
}

func TestCredentialsThatLapseLeaveNoHalfBuild(t *testing.T) {
	var lapsed atomic.Bool
	c := open(t, storetest.FakeS3(t, func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if lapsed.Load() {
				http.Error(w, "<Error><Code>TokenRefreshRequired</Code></Error>", http.StatusBadRequest)
			} else {
				next.ServeHTTP(w, r)
			}
		})
	}).Config(""))
	repo := c.Repo("web")
	_, err := repo.PutBlob(t.Context(), []byte("first"), ".png")
	must(t, err)

	lapsed.Store(true)
	_, err = repo.PutBlob(t.Context(), []byte("second"), ".png")
	wantMessage(t, err, "have expired")
	wantMessage(t, repo.PutBuild(t.Context(), &manifest.Build{}), "have expired")

	lapsed.Store(false)
	if root, err := c.Index(t.Context(), 0); err != nil || len(root.Repos) > 0 {
		t.Errorf("got %+v, %v", root, err)
	}
}

func TestADamagedBlobIsNotThawed(t *testing.T) {
	const url = "https://fonts.example/a.woff2"
	c := inFolder(t)
	repo := c.Repo("web")
	_, err := repo.Freeze(t.Context(), url, catalog.Resource{Body: []byte("font")})
	must(t, err)
	if resource, err := repo.Frozen(t.Context(), url); err != nil || string(resource.Body) != "font" {
		t.Fatalf("got %q, %v", resource.Body, err)
	}
	storetest.Put(t, c.Store(), storetest.Keys(t, c.Store(), "web/blobs")[0], "fond")
	if resource, err := repo.Frozen(t.Context(), url); !errors.Is(err, catalog.ErrDamaged) || resource.Body != nil {
		t.Errorf("got %q, %v", resource.Body, err)
	}
}
