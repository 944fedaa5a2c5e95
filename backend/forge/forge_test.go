package forge_test

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/onionskin/onionskin/backend/forge"
	"github.com/onionskin/onionskin/backend/forge/forgetest"
)

const marker = "<!-- mark -->"

var older, newer = strings.Repeat("a", 40), strings.Repeat("b", 40)

func open(t *testing.T, token string) (*forgetest.GitHub, *forge.Repo) {
	t.Parallel()
	g := forgetest.Start(t)
	g.SetPull(1, forgetest.Pull{Head: newer})
	repo, err := forge.Access{Token: token, API: g.API}.Open("https://github.test/" + forgetest.Repository)
	if err != nil {
		t.Fatal(err)
	}
	return g, repo
}

func about(commit string) forge.Comment {
	return forge.Comment{
		Pull: 1, Marker: marker, Commit: commit,
		CommitOf: func(body string) string { return strings.TrimPrefix(body, marker) },
		Write:    func(string) string { return marker + commit },
	}
}

func wantOnly(t *testing.T, g *forgetest.GitHub, commit string) {
	t.Helper()
	if comments := g.Comments(1); len(comments) != 1 || comments[0].Body != marker+commit {
		t.Errorf("comments = %+v", comments)
	}
}

func TestTheCommentIsFoundOnALaterPageAndAmongImitations(t *testing.T) {
	for _, token := range []string{forgetest.AppToken, forgetest.UserToken} {
		t.Run(token, func(t *testing.T) {
			g, repo := open(t, token)
			for i := range 230 {
				g.Put(forgetest.Comment{Pull: 1, Body: marker + strconv.Itoa(i), User: forgetest.User{Login: "author", Type: "User"}})
			}
			g.Put(forgetest.Comment{Pull: 1, Body: "> " + marker, User: forgetest.User{Login: "reviewer", Type: "Bot"}})
			for _, commit := range []string{older, newer} {
				if address, err := repo.Upsert(t.Context(), about(commit)); err != nil || !strings.HasSuffix(address, "-232") {
					t.Fatalf("%q, %v", address, err)
				}
			}
			if all := g.Comments(1); len(all) != 232 || all[0].Body != marker+"0" || all[231].Body != marker+newer {
				t.Errorf("%d comments, from %+v to %+v", len(all), all[0], all[len(all)-1])
			}
		})
	}
}

func TestRacingRunsLeaveOneCommentOnTheNewerCommit(t *testing.T) {
	for round := range 20 {
		t.Run(strconv.Itoa(round), func(t *testing.T) {
			g, repo := open(t, forgetest.AppToken)
			var runs sync.WaitGroup
			for _, commit := range []string{older, newer, newer} {
				runs.Go(func() {
					if _, err := repo.Upsert(t.Context(), about(commit)); err != nil {
						t.Error(err)
					}
				})
			}
			runs.Wait()
			if address, err := repo.Upsert(t.Context(), about(older)); address != "" || err != nil {
				t.Errorf("a late run wrote %q, %v", address, err)
			}
			wantOnly(t, g, newer)
		})
	}
}

func TestPassingFaultsAreOutlasted(t *testing.T) {
	for name, fault := range map[string]forgetest.Middleware{
		"a lost reply": func(w http.ResponseWriter, r *http.Request, next http.Handler) {
			next.ServeHTTP(httptest.NewRecorder(), r)
			w.WriteHeader(http.StatusBadGateway)
		},
		"a dropped connection": func(http.ResponseWriter, *http.Request, http.Handler) { panic(http.ErrAbortHandler) },
		"the primary limit": func(w http.ResponseWriter, _ *http.Request, _ http.Handler) {
			w.Header().Set("X-RateLimit-Remaining", "0")
			w.Header().Set("X-RateLimit-Reset", fmt.Sprint(time.Now().Unix()))
			w.WriteHeader(http.StatusForbidden)
		},
		"a secondary limit": func(w http.ResponseWriter, _ *http.Request, _ http.Handler) {
			w.Header().Set("Retry-After", "1")
			http.Error(w, `{"message": "You have exceeded a secondary rate limit"}`, http.StatusForbidden)
		},
	} {
		t.Run(name, func(t *testing.T) {
			g, repo := open(t, forgetest.AppToken)
			var failed atomic.Bool
			g.Use(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
				if r.Method == http.MethodPost && !failed.Swap(true) {
					fault(w, r, next)
				} else {
					next.ServeHTTP(w, r)
				}
			})
			if _, err := repo.Upsert(t.Context(), about(newer)); err != nil {
				t.Error(err)
			}
			wantOnly(t, g, newer)
		})
	}
}

func TestALimitThatLastsIsNotWaitedForAndEchoesNoToken(t *testing.T) {
	g, repo := open(t, forgetest.AppToken)
	g.Use(func(w http.ResponseWriter, r *http.Request, _ http.Handler) {
		w.Header().Set("X-RateLimit-Remaining", "0")
		w.Header().Set("X-RateLimit-Reset", fmt.Sprint(time.Now().Add(time.Hour).Unix()))
		http.Error(w, `{"message": "rate limit exceeded for `+r.Header.Get("Authorization")+`"}`, http.StatusTooManyRequests)
	})
	_, err := repo.Pull(t.Context(), 1)
	if err == nil || !strings.Contains(err.Error(), "rate limit") || strings.Contains(err.Error(), forgetest.AppToken) {
		t.Error(err)
	}
}

func TestAReadOnlyTokenIsNamedAsTheCause(t *testing.T) {
	_, repo := open(t, forgetest.ReadToken)
	if err := repo.Post(t.Context(), newer, forge.Status{Context: "x", State: forge.Success}); !errors.Is(err, forge.ErrForbidden) {
		t.Error(err)
	}
}

func TestATokenGoesOnlyToGitHubOrTheGivenAPI(t *testing.T) {
	for address, want := range map[string]string{
		"https://gitlab.test/acme/web": "GITHUB_API_URL", "https://github.com/acme/..": "github.repo", "https://github.com/a/b/c": "github.repo",
	} {
		if _, err := (forge.Access{Token: "t"}).Open(address); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", address, err)
		}
	}
}
