package index_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"
	"pgregory.net/rapid"

	"github.com/onionskin/onionskin/backend/index"
	"github.com/onionskin/onionskin/backend/manifest"
	"github.com/onionskin/onionskin/backend/store"
	"github.com/onionskin/onionskin/backend/store/dir"
	"github.com/onionskin/onionskin/backend/store/storetest"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newStore(t *testing.T) store.Store {
	s, err := dir.Open(t.TempDir())
	must(t, err)
	return s
}

func put(t *testing.T, s store.Store, key string, document any) {
	t.Helper()
	data, err := json.Marshal(document)
	must(t, err)
	storetest.Put(t, s, key, string(data))
}

func putBuild(t *testing.T, s store.Store, repo, id string, daysOld int) {
	t.Helper()
	put(t, s, manifest.BuildKey(manifest.RepoDir(repo), id), manifest.Build{
		Format:    manifest.Format,
		BuildInfo: manifest.BuildInfo{ID: id, Repo: repo, CreatedAt: time.Now().UTC().AddDate(0, 0, -daysOld), Label: `"shots":[`},
		Shots:     []manifest.Shot{{Key: `]}"`, ID: "other", Status: manifest.Failed}},
	})
}

func rebuild(t *testing.T, s store.Store, options index.Options) index.Report {
	t.Helper()
	report, err := index.Rebuild(t.Context(), s, options)
	must(t, err)
	return report
}

func load[T any](t *testing.T, s store.Store, key string, decode func([]byte) (*T, error)) *T {
	t.Helper()
	text, _ := storetest.Get(t, s, key)
	document, err := decode([]byte(text))
	must(t, err)
	return document
}

func outline(entries ...manifest.RepoEntry) string {
	var text []string
	for _, entry := range entries {
		text = append(text, entry.Name+":")
		for _, b := range entry.Builds {
			text = append(text, b.ID)
		}
		for _, r := range entry.Results {
			text = append(text, r.ID)
		}
	}
	return strings.Join(text, " ")
}

func wantRoot(t *testing.T, s store.Store, want string) {
	t.Helper()
	if got := outline(load(t, s, manifest.IndexKey, manifest.DecodeIndex).Repos...); got != want {
		t.Errorf("the root index has %q, want %q", got, want)
	}
}

func wantRepo(t *testing.T, s store.Store, name, want string) *manifest.RepoIndex {
	t.Helper()
	repo := load(t, s, manifest.RepoIndexKey(manifest.RepoDir(name)), manifest.DecodeRepoIndex)
	if got := outline(repo.RepoEntry); got != want {
		t.Errorf("the repo's index has %q, want %q", got, want)
	}
	return repo
}

func TestTheRootHasAWindowAndARepoHasAll(t *testing.T) {
	s := newStore(t)
	putBuild(t, s, "Acme/Web", "a-old", 32)
	putBuild(t, s, "Acme/Web", "b-new", 0)
	putBuild(t, s, "Acme/Web", "c-month", 30)
	putBuild(t, s, "quiet", "old", 90)
	folder := manifest.RepoDir("Acme/Web")
	for id, at := range map[string]time.Time{"r-new": time.Now(), "r-old": time.Unix(0, 0)} {
		put(t, s, manifest.ResultKey(folder, id), manifest.Result{
			Format: manifest.Format, Shots: []manifest.Outcome{},
			ResultInfo: manifest.ResultInfo{ID: id, Repo: "Acme/Web", CreatedAt: at, Base: "a-old", Head: "b-new"},
		})
	}
	approval := manifest.Approval{
		Format: manifest.Format, ID: "yes", Repo: "Acme/Web", Scope: "pull:1", Verdict: manifest.Accepted, Changes: []manifest.Change{{Key: "k", To: "p"}},
	}
	put(t, s, manifest.ApprovalKey(folder, "yes"), approval)
	storetest.Put(t, s, folder+"/builds/.DS_Store", "")
	storetest.Put(t, s, "unrelated/file", "")

	want := index.Report{Repos: 2, Builds: 4, Results: 2, Approvals: 1, Fetched: 7, Unreadable: []manifest.Unreadable{}}
	if got := rebuild(t, s, index.Options{}); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
	wantRoot(t, s, "Acme/Web: b-new c-month r-new quiet:")
	repo := wantRepo(t, s, "Acme/Web", "Acme/Web: b-new c-month a-old r-new r-old")
	if !reflect.DeepEqual(repo.Approvals, []manifest.Approval{approval}) {
		t.Errorf("got the approvals %+v", repo.Approvals)
	}
	if keys := storetest.Keys(t, s, "unrelated"); len(keys) != 1 {
		t.Errorf("wrote in a folder that is no repo: %q", keys)
	}

	rebuild(t, s, index.Options{WindowDays: 7})
	putBuild(t, s, "quiet", "fortnight", 14)
	putBuild(t, s, "quiet", "today", 0)
	must(t, index.Refresh(t.Context(), s, "quiet"))
	wantRoot(t, s, "Acme/Web: b-new r-new quiet: today")
}

func TestOnlyWhatChangedIsFetched(t *testing.T) {
	s := newStore(t)
	putBuild(t, s, "web", "a", 2)
	putBuild(t, s, "web", "b", 1)
	storetest.Put(t, s, "web/builds/bad.json", "{")
	check := func(options index.Options, fetches, writes int32) {
		t.Helper()
		var got, wrote atomic.Int32
		report := rebuild(t, storetest.Spy{Store: s, Before: func(method, key string) error {
			if method == "Get" && strings.Contains(key, "/builds/") {
				got.Add(1)
			} else if method == "Put" {
				wrote.Add(1)
			}
			return nil
		}}, options)
		if got.Load() != fetches || report.Fetched != int(fetches) || wrote.Load() != writes || len(report.Unreadable) != 1 {
			t.Errorf("fetched %d and wrote %d, want %d and %d: %+v", got.Load(), wrote.Load(), fetches, writes, report)
		}
	}
	check(index.Options{}, 3, 2)
	check(index.Options{}, 0, 1)
	check(index.Options{Full: true}, 3, 1)
	putBuild(t, s, "web", "c", 0)
	must(t, s.Delete(t.Context(), "web/builds/a.json"))
	check(index.Options{}, 1, 2)
	wantRoot(t, s, "web: c b")
}

func TestAnUnreadableObjectIsSkippedAndNamed(t *testing.T) {
	s := newStore(t)
	putBuild(t, s, "web", "good", 0)
	good, _ := storetest.Get(t, s, "web/builds/good.json")
	for _, c := range []struct{ text, want string }{
		{good[:len(good)-9], "damaged JSON"},
		{"", "damaged JSON"},
		{"<html>Bad gateway</html>", "damaged JSON"},
		{`{"format": 1, "id": 7, "shots": []}`, "damaged JSON"},
		{`{"format": 1, "id": "bad", "repo": "web"}`, "no list of shots"},
		{`{"format": 2}`, "upgrade Onionskin"},
		{"[]", "not written by Onionskin"},
		{good, "belongs at web/builds/good.json"},
	} {
		storetest.Put(t, s, "web/builds/bad.json", c.text)
		named := rebuild(t, s, index.Options{}).Unreadable
		if len(named) != 1 || named[0].Key != "web/builds/bad.json" || !strings.Contains(named[0].Error, c.want) {
			t.Errorf("%s: got %+v, want %q", c.text, named, c.want)
		}
		wantRoot(t, s, "web: good")
	}

	// As a formatter that sorts keys might leave it.
	storetest.Put(t, s, "web/builds/bad.json", "\n{ \"shots\" : [ {} ] ,\r\n \"repo\": \"web\", \"id\": \"bad\", \"format\": 1 }\n")
	rebuild(t, s, index.Options{})
	wantRepo(t, s, "web", "web: good bad")
}

func TestNothingIsWrittenFromAPartialView(t *testing.T) {
	s := newStore(t)
	putBuild(t, s, "web", "a", 1)
	rebuild(t, s, index.Options{})
	putBuild(t, s, "web", "b", 0)
	outage := errors.New("outage")
	for _, failing := range []string{"List web/builds", "List web/approvals", "Get web/builds/b.json", "Get web/index.json", "Get index.json"} {
		spy := storetest.Spy{Store: s, Before: func(method, key string) error {
			if method == "Put" {
				t.Errorf("wrote %s though %s failed", key, failing)
			} else if method+" "+key == failing {
				return outage
			}
			return nil
		}}
		if _, err := index.Rebuild(t.Context(), spy, index.Options{}); !errors.Is(err, outage) {
			t.Errorf("%s: got %v", failing, err)
		}
	}
}

func TestADamagedIndexIsReplacedAndANewerOneIsNot(t *testing.T) {
	s := newStore(t)
	putBuild(t, s, "api", "a", 0)
	putBuild(t, s, "web", "b", 0)
	storetest.Put(t, s, "index.json", "{")
	storetest.Put(t, s, "web/index.json", "")
	must(t, index.Refresh(t.Context(), s, "web"))
	wantRoot(t, s, "api: a web: b")

	storetest.Put(t, s, "index.json", `{"format": 2}`)
	if _, err := index.Rebuild(t.Context(), s, index.Options{}); !errors.Is(err, manifest.ErrNewerFormat) {
		t.Errorf("got %v", err)
	}
}

func TestASlowIndexerDoesNotUndoAFasterWriter(t *testing.T) {
	for _, overtakenAt := range []string{"web/index.json", "index.json"} {
		s := newStore(t)
		putBuild(t, s, "web", "a", 1)
		var overtaken atomic.Bool
		rebuild(t, storetest.Spy{Store: s, Before: func(method, key string) error {
			if method != "Put" || key != overtakenAt || overtaken.Swap(true) {
				return nil
			}
			putBuild(t, s, "web", "b", 0)
			putBuild(t, s, "api", "c", 0)
			return errors.Join(index.Refresh(t.Context(), s, "web"), index.Refresh(t.Context(), s, "api"))
		}}, index.Options{})
		wantRoot(t, s, "api: c web: b a")
		wantRepo(t, s, "web", "web: b a")
	}
}

func TestRacingWritersLoseNothing(t *testing.T) {
	for name, open := range map[string]func(*testing.T) store.Store{
		"folder": newStore,
		"MinIO":  func(t *testing.T) store.Store { return storetest.MinIO(t).Open(t, "") },
	} {
		t.Run(name, func(t *testing.T) {
			s := open(t)
			var group errgroup.Group
			for i := range 16 {
				repo := fmt.Sprint("r", i%4)
				putBuild(t, s, repo, fmt.Sprint(i/4), i)
				group.Go(func() error { return index.Refresh(t.Context(), s, repo) })
				if i%8 == 0 {
					group.Go(func() error {
						_, err := index.Rebuild(t.Context(), s, index.Options{})
						return err
					})
				}
			}
			must(t, group.Wait())
			wantRoot(t, s, "r0: 0 1 2 3 r1: 0 1 2 3 r2: 0 1 2 3 r3: 0 1 2 3")
		})
	}
}

func TestAnyHistoryLeavesAnIndexOfWhatIsStored(t *testing.T) {
	server := storetest.FakeS3(t)
	var stores int
	rapid.Check(t, func(rt *rapid.T) {
		stores++
		s, ids := server.Open(t, fmt.Sprint(stores)), []string{"a", "b", "c"}
		sound := map[string]bool{}
		for range rapid.IntRange(1, 8).Draw(rt, "steps") {
			age := rapid.IntRange(0, len(ids)-1).Draw(rt, "build")
			key := manifest.BuildKey("web", ids[age])
			switch rapid.SampledFrom([]string{"put", "put", "delete", "damage", "refresh"}).Draw(rt, "step") {
			case "put":
				putBuild(t, s, "web", ids[age], age)
				sound[ids[age]] = true
			case "delete":
				must(t, s.Delete(t.Context(), key))
				sound[ids[age]] = false
			case "damage":
				storetest.Put(t, s, key, "{")
				sound[ids[age]] = false
			case "refresh":
				must(t, index.Refresh(t.Context(), s, "web"))
			}
		}
		repo, err := index.Repo(t.Context(), s, "web")
		must(t, err)
		want := strings.Join(append([]string{"web:"}, slices.DeleteFunc(ids, func(id string) bool { return !sound[id] })...), " ")
		if got := outline(repo.RepoEntry); got != want {
			rt.Fatalf("got %q, want %q", got, want)
		}
	})
}

// A refresh that finds no root index scans every repo, and those scans go stale like any other.
func TestAnOvertakenFirstRefreshKeepsOtherReposEntries(t *testing.T) {
	s := newStore(t)
	putBuild(t, s, "api", "a", 1)
	putBuild(t, s, "web", "b", 1)
	var overtaken atomic.Bool
	must(t, index.Refresh(t.Context(), storetest.Spy{Store: s, Before: func(method, key string) error {
		if method != "Put" || key != manifest.IndexKey || overtaken.Swap(true) {
			return nil
		}
		putBuild(t, s, "api", "c", 0)
		return index.Refresh(t.Context(), s, "api")
	}}, "web"))
	wantRoot(t, s, "api: c a web: b")
}
