package viewer

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"github.com/onionskin/onionskin/backend/compare"
	"github.com/onionskin/onionskin/backend/manifest"
	"github.com/onionskin/onionskin/backend/review"
)

func TestVerdicts(t *testing.T) {
	cat := openFolder(t, t.TempDir())
	repo := cat.Repo("acme/web")
	base, head := &manifest.Build{}, &manifest.Build{BuildInfo: manifest.BuildInfo{Branch: "feature"}}
	image := must(repo.PutBlob(t.Context(), []byte("image"), ".png"))(t)
	for i := range 8 {
		head.Shots = append(head.Shots, manifest.Shot{Key: fmt.Sprint(i), ID: fmt.Sprint(i), Status: manifest.Captured, Image: image, PixelHash: "1", Width: 1, Height: 1})
	}
	head.Shots = append(head.Shots, manifest.Shot{Key: "failed", ID: "failed", Status: manifest.Failed})
	for _, build := range []*manifest.Build{base, head} {
		if err := repo.PutBuild(t.Context(), build); err != nil {
			t.Fatal(err)
		}
	}
	pairs := compare.Builds(base, head).Shots
	handler := localOnly(Handler(cat, Live))
	post := func(host, origin string, verdict manifest.Verdict, pair *compare.Pair) int {
		body := fmt.Sprintf(`{"base":%q,"head":%q,"verdict":%q,"changes":[%q]}`, base.ID, head.ID, verdict, pair.Token())
		request := httptest.NewRequest(http.MethodPost, "http://"+host+"/acme--web/approvals", strings.NewReader(body))
		if origin != "" {
			request.Header.Set("Origin", origin)
		}
		response := httptest.NewRecorder()
		handler.ServeHTTP(response, request)
		return response.Code
	}
	judged := func() *compare.Comparison { return must(review.Builds(t.Context(), cat, base, head))(t) }

	const host, origin = "127.0.0.1:8080", "http://127.0.0.1:8080"
	for _, from := range [][2]string{{host, ""}, {host, "null"}, {host, "http://127.0.0.1:6006"}, {"rebound.test", "http://rebound.test"}} {
		if code := post(from[0], from[1], manifest.Accepted, pairs[0]); code != http.StatusForbidden {
			t.Errorf("host %q, origin %q: status %d", from[0], from[1], code)
		}
	}
	if post(host, origin, manifest.Accepted, pairs[8]) != http.StatusBadRequest || post(host, origin, "maybe", pairs[0]) != http.StatusBadRequest {
		t.Error("a failed shot was accepted, or an unknown verdict was")
	}
	if accepted := judged().Count(manifest.Accepted); accepted != 0 {
		t.Fatalf("%d refused verdicts were stored", accepted)
	}

	var reviewers sync.WaitGroup
	for _, pair := range pairs[:8] {
		reviewers.Go(func() { post(host, origin, manifest.Accepted, pair) })
	}
	reviewers.Wait()
	if c := judged(); c.Count(manifest.Accepted) != 8 || c.Differs() {
		t.Fatalf("of 8 verdicts given at once, %d hold", c.Count(manifest.Accepted))
	}
	post(host, origin, manifest.Undone, pairs[0])
	post(host, origin, manifest.Rejected, pairs[1])
	if c := judged(); c.Shots[0].Verdict != "" || c.Shots[1].Verdict != manifest.Rejected || !c.Differs() {
		t.Errorf("the newest verdicts do not win: %+v, %+v", c.Shots[0], c.Shots[1])
	}
	head.Branch = "other"
	if c := judged(); c.Count(manifest.Accepted) != 0 {
		t.Error("verdicts hold on another branch")
	}
}
