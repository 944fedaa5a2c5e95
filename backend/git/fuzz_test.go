package git

import (
	"net/url"
	"strings"
	"testing"
)

// A remote's address may hold a token, and what is made of it is stored and linked to.
func FuzzRemote(f *testing.F) {
	for _, seed := range []string{"git@github.com:acme/web.git", "https://me:token@example.com:8/a%20b/_git/c/?t=1#f", "ssh://[::1]/a", `C:\git`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, address string) {
		page := WebURL(address)
		if page == "" {
			return
		}
		u, err := url.Parse(page)
		if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.User != nil || strings.ContainsAny(page, "?# \n") {
			t.Fatalf("%q has the page %q: %v", address, page, err)
		}
		if repo := parseRemote(address).repo(); strings.Count(repo, "/") > 1 {
			t.Fatalf("%q is the repo %q", address, repo)
		}
	})
}
