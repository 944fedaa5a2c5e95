// Package forgetest is a GitHub on loopback, with the parts of the REST API that forge uses. It
// keeps the documented paging, permissions and limits, and lies below a path as Enterprise Server does.
package forgetest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"unicode/utf8"
)

// The one repository, and the tokens that it knows.
const (
	Repository = "acme/web"
	// AppToken is like that of Actions, ReadToken like that of a fork's run, and UserToken a person's.
	AppToken  = "ghs_app_secret"
	ReadToken = "ghs_read_secret"
	UserToken = "ghp_user_secret"
)

// User is a comment's author.
type User struct {
	Login string `json:"login"`
	Type  string `json:"type"`
}

var users = map[string]User{AppToken: {"github-actions[bot]", "Bot"}, ReadToken: {"github-actions[bot]", "Bot"}, UserToken: {"reviewer", "User"}}

// Pull is a pull request.
type Pull struct {
	Title, Author, Head string
	Labels              []string
}

// Comment is one on a pull request.
type Comment struct {
	ID   int    `json:"id"`
	Pull int    `json:"-"`
	Body string `json:"body"`
	User User   `json:"user"`
	URL  string `json:"html_url"`
}

// Status is one of a commit.
type Status struct {
	Context     string `json:"context"`
	State       string `json:"state"`
	Description string `json:"description"`
	URL         string `json:"target_url"`
}

// Middleware watches requests or injects faults.
type Middleware func(w http.ResponseWriter, r *http.Request, next http.Handler)

// GitHub is a running stand-in.
type GitHub struct {
	// API is the value for GITHUB_API_URL.
	API string

	mu         sync.Mutex
	middleware Middleware
	pulls      map[int]Pull
	comments   []Comment
	lastID     int
	statuses   map[string][]Status
}

// Start runs one until the test ends.
func Start(t testing.TB) *GitHub {
	g := &GitHub{pulls: map[int]Pull{}, statuses: map[string][]Status{}}
	mux := http.NewServeMux()
	const repo = "/api/v3/repos/" + Repository
	for pattern, serve := range map[string]func(http.ResponseWriter, *http.Request, User) (int, any){
		"GET /api/v3/user":                           g.user,
		"GET " + repo + "/pulls/{n}":                 g.pull,
		"GET " + repo + "/issues/{n}/comments":       g.listComments,
		"POST " + repo + "/issues/{n}/comments":      g.writeComment,
		"PATCH " + repo + "/issues/comments/{id}":    g.writeComment,
		"DELETE " + repo + "/issues/comments/{id}":   g.deleteComment,
		"GET " + repo + "/commits/{commit}/statuses": g.listStatuses,
		"POST " + repo + "/statuses/{commit}":        g.postStatus,
	} {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			token := strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")
			code, body := refuse(http.StatusUnauthorized, "Bad credentials")
			if token == ReadToken && r.Method != http.MethodGet {
				code, body = refuse(http.StatusForbidden, "Resource not accessible by integration")
			} else if user, known := users[token]; known {
				g.mu.Lock()
				defer g.mu.Unlock()
				code, body = serve(w, r, user)
			}
			w.Header().Set("Content-Type", "application/json")
			w.WriteHeader(code)
			_ = json.NewEncoder(w).Encode(body)
		})
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		g.mu.Lock()
		middleware := g.middleware
		g.mu.Unlock()
		if middleware == nil {
			mux.ServeHTTP(w, r)
		} else {
			middleware(w, r, mux)
		}
	}))
	t.Cleanup(server.Close)
	g.API = server.URL + "/api/v3"
	return g
}

// Use puts a middleware before every request, or none if it is nil.
func (g *GitHub) Use(middleware Middleware) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.middleware = middleware
}

// SetPull opens or changes a pull request.
func (g *GitHub) SetPull(number int, pull Pull) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.pulls[number] = pull
}

// Put adds a comment, or replaces the one with its ID.
func (g *GitHub) Put(c Comment) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.put(c)
}

func (g *GitHub) put(c Comment) Comment {
	if i := g.indexOf(strconv.Itoa(c.ID)); i >= 0 {
		g.comments[i] = c
		return c
	}
	g.lastID++
	c.ID, c.URL = g.lastID, fmt.Sprintf("https://github.test/%s/pull/%d#issuecomment-%d", Repository, c.Pull, g.lastID)
	g.comments = append(g.comments, c)
	return c
}

// Comments lists those of a pull request, oldest first.
func (g *GitHub) Comments(pull int) []Comment {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.commentsOn(pull)
}

// Statuses lists a commit's statuses of one name, newest first.
func (g *GitHub) Statuses(commit, name string) []Status {
	g.mu.Lock()
	defer g.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(g.statuses[commit]), func(s Status) bool { return s.Context != name })
}

func (g *GitHub) commentsOn(pull int) []Comment {
	return slices.DeleteFunc(slices.Clone(g.comments), func(c Comment) bool { return c.Pull != pull })
}

func (g *GitHub) indexOf(id string) int {
	return slices.IndexFunc(g.comments, func(c Comment) bool { return strconv.Itoa(c.ID) == id })
}

func refuse(code int, message string) (int, any) { return code, map[string]string{"message": message} }

func number(text string) int {
	n, _ := strconv.Atoi(text)
	return n
}

func page[T any](w http.ResponseWriter, r *http.Request, all []T) (int, any) {
	query := r.URL.Query()
	size, at := min(cmp.Or(number(query.Get("per_page")), 30), 100), cmp.Or(number(query.Get("page")), 1)
	if at*size < len(all) {
		w.Header().Set("Link", fmt.Sprintf(`<http://%s%s?per_page=%d&page=%d>; rel="next"`, r.Host, r.URL.Path, size, at+1))
	}
	return http.StatusOK, append([]T{}, all[min((at-1)*size, len(all)):min(at*size, len(all))]...)
}

func (g *GitHub) user(_ http.ResponseWriter, _ *http.Request, user User) (int, any) {
	if user.Type == "Bot" {
		return refuse(http.StatusForbidden, "Resource not accessible by integration")
	}
	return http.StatusOK, user
}

func (g *GitHub) pull(_ http.ResponseWriter, r *http.Request, _ User) (int, any) {
	pull, found := g.pulls[number(r.PathValue("n"))]
	if !found {
		return refuse(http.StatusNotFound, "Not Found")
	}
	labels := []any{}
	for _, name := range pull.Labels {
		labels = append(labels, map[string]string{"name": name})
	}
	return http.StatusOK, map[string]any{
		"title": pull.Title, "user": User{Login: pull.Author}, "head": map[string]string{"sha": pull.Head}, "labels": labels,
		"html_url": "https://github.test/" + Repository + "/pull/" + r.PathValue("n"),
	}
}

func (g *GitHub) listComments(w http.ResponseWriter, r *http.Request, _ User) (int, any) {
	return page(w, r, g.commentsOn(number(r.PathValue("n"))))
}

func (g *GitHub) writeComment(_ http.ResponseWriter, r *http.Request, user User) (int, any) {
	var sent Comment
	if json.NewDecoder(r.Body).Decode(&sent) != nil || sent.Body == "" || utf8.RuneCountInString(sent.Body) > 65536 {
		return refuse(http.StatusUnprocessableEntity, "Validation Failed")
	}
	if r.Method == http.MethodPost {
		return http.StatusCreated, g.put(Comment{Pull: number(r.PathValue("n")), Body: sent.Body, User: user})
	}
	i := g.indexOf(r.PathValue("id"))
	if i < 0 {
		return refuse(http.StatusNotFound, "Not Found")
	}
	g.comments[i].Body = sent.Body
	return http.StatusOK, g.comments[i]
}

func (g *GitHub) deleteComment(_ http.ResponseWriter, r *http.Request, _ User) (int, any) {
	i := g.indexOf(r.PathValue("id"))
	if i < 0 {
		return refuse(http.StatusNotFound, "Not Found")
	}
	g.comments = slices.Delete(g.comments, i, i+1)
	return http.StatusNoContent, nil
}

func (g *GitHub) listStatuses(w http.ResponseWriter, r *http.Request, _ User) (int, any) {
	return page(w, r, g.statuses[r.PathValue("commit")])
}

func (g *GitHub) postStatus(_ http.ResponseWriter, r *http.Request, _ User) (int, any) {
	var s Status
	commit := r.PathValue("commit")
	if json.NewDecoder(r.Body).Decode(&s) != nil || len(commit) < 40 || !slices.Contains([]string{"error", "failure", "pending", "success"}, s.State) ||
		utf8.RuneCountInString(s.Description) > 140 || strings.ContainsFunc(s.Description, func(r rune) bool { return r > 0xffff }) {
		return refuse(http.StatusUnprocessableEntity, "Validation Failed")
	}
	g.statuses[commit] = slices.Insert(g.statuses[commit], 0, s)
	return http.StatusCreated, s
}
