package git

import (
	"cmp"
	"net/url"
	"slices"
	"strings"
)

// remote is a hosted repository. One on a local disk has only its name.
type remote struct {
	name string
	// site is the host's web address, or empty when the host is only an SSH alias.
	site string
	path string
}

// chooseRemote takes origin, else the first, from the output of git remote --verbose.
func chooseRemote(listing string) remote {
	var chosen remote
	for line := range strings.SplitSeq(listing, "\n") {
		name, rest, _ := strings.Cut(line, "\t")
		if address, _, ok := strings.Cut(rest, " (fetch)"); ok && (chosen.name == "" || name == "origin") {
			chosen = parseRemote(address)
			chosen.name = name
		}
	}
	return chosen
}

func parseRemote(address string) remote {
	if !strings.Contains(address, "://") {
		// The scp form, [user@]host:path. One letter before the colon is a Windows drive.
		host, path, ok := strings.Cut(address, ":")
		if !ok || len(host) < 2 || strings.ContainsAny(host, `/\`) {
			return remote{}
		}
		address = "ssh://" + host + "/" + path
	}
	u, err := url.Parse(address)
	if err != nil || u.Host == "" || u.Scheme == "file" {
		return remote{}
	}
	r := remote{path: strings.TrimSuffix(strings.Trim(u.Path, "/"), ".git")}
	switch {
	case u.Scheme == "http" || u.Scheme == "https":
		r.site = u.Scheme + "://" + u.Host
	case strings.Contains(u.Hostname(), ".") && !strings.Contains(u.Hostname(), ":"):
		// These two take SSH on port 443, for networks that block 22.
		r.site = "https://" + cmp.Or(map[string]string{"ssh.github.com": "github.com", "altssh.gitlab.com": "gitlab.com"}[u.Hostname()], u.Hostname())
	}
	return r
}

// repo is the last two parts of the path. Azure DevOps puts "_git" between them, but only over HTTP.
func (r remote) repo() string {
	parts := slices.DeleteFunc(strings.Split(r.path, "/"), func(part string) bool { return part == "_git" })
	return strings.Join(parts[max(0, len(parts)-2):], "/")
}

// WebURL returns the page of the repository that git reaches at an address, or "".
func WebURL(address string) string { return parseRemote(address).webURL() }

func (r remote) webURL() string {
	if r.site == "" || r.path == "" {
		return ""
	}
	return r.site + (&url.URL{Path: "/" + r.path}).EscapedPath()
}

func (r remote) commitURL(commit string) string {
	if r.webURL() == "" || commit == "" {
		return ""
	}
	page := "commit"
	if r.site == "https://bitbucket.org" {
		page = "commits"
	}
	return r.webURL() + "/" + page + "/" + commit
}
