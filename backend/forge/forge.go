// Package forge speaks to GitHub about one repository: its pull requests, their comments and the
// statuses of its commits. No go-github type leaves it.
package forge

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"time"

	"github.com/google/go-github/v93/github"

	"github.com/onionskin/onionskin/backend/manifest"
)

// TokenVariables hold the token, in order of preference.
var TokenVariables = []string{"GITHUB_PR_TOKEN", "GITHUB_TOKEN", "GH_TOKEN"}

// ErrNoToken means that none of TokenVariables is set.
var ErrNoToken = errors.New("GITHUB_TOKEN is not set")

const requestTimeout = 30 * time.Second

// Access is a token, and the one API that it may be sent to. An empty API is github.com's.
type Access struct {
	Token, API string
	// Only, if set, is the owner/name of the one repository that it may be used for.
	Only string
}

// AccessFrom reads the environment. Nothing in a checkout or a store can redirect a token.
func AccessFrom(getenv func(string) string) (a Access) {
	for _, name := range TokenVariables {
		a.Token = cmp.Or(a.Token, strings.TrimSpace(getenv(name)))
	}
	a.API = getenv("GITHUB_API_URL")
	return a
}

// Redact takes the token out of a text.
func (a Access) Redact(text string) string {
	if a.Token == "" {
		return text
	}
	return strings.ReplaceAll(text, a.Token, "[token]")
}

// Repo is a repository on GitHub.
type Repo struct {
	access      Access
	client      *github.Client
	owner, name string
}

// Open finds a repository by its web address, such as https://github.com/acme/web. It makes no request.
func (a Access) Open(address string) (*Repo, error) {
	if a.Token == "" {
		return nil, ErrNoToken
	}
	site, err := url.Parse(address)
	if err != nil {
		return nil, fmt.Errorf("%q is not the address of a repository", address)
	}
	owner, name, _ := strings.Cut(strings.Trim(site.Path, "/"), "/")
	if !isName(owner) || !isName(name) {
		return nil, fmt.Errorf("%q is not a GitHub repository: set github.repo to its owner/name", address)
	}
	if a.Only != "" && !strings.EqualFold(a.Only, owner+"/"+name) {
		return nil, fmt.Errorf("this project posts statuses to %s, and not to %s/%s", a.Only, owner, name)
	}
	// Waiting for a limit is done here, with a bound.
	options := []github.ClientOptionsFunc{
		github.WithAuthToken(a.Token), github.WithTimeout(requestTimeout), github.WithUserAgent("onionskin"), github.WithDisableRateLimitCheck(),
	}
	if a.API != "" {
		options = append(options, github.WithURLs(&a.API, nil))
	} else if !strings.EqualFold(site.Hostname(), "github.com") {
		return nil, fmt.Errorf("%s is not on github.com: for GitHub Enterprise, set GITHUB_API_URL, as in https://HOST/api/v3", address)
	}
	client, err := github.NewClient(options...)
	if err != nil {
		return nil, fmt.Errorf("GITHUB_API_URL: %w", err)
	}
	return &Repo{access: a, client: client, owner: owner, name: name}, nil
}

func isName(text string) bool {
	return strings.Trim(text, ".") != "" && strings.Trim(strings.ToLower(text), "abcdefghijklmnopqrstuvwxyz0123456789-_.") == ""
}

// Pull is a pull request as it is now.
type Pull struct {
	manifest.Pull
	Head   string
	Labels []string
}

// Pull reads a pull request.
func (r *Repo) Pull(ctx context.Context, number int) (pull Pull, err error) {
	err = r.retry(ctx, "read the pull request", func() (err error) {
		pull, err = r.readPull(ctx, number)
		return err
	})
	return pull, err
}

func (r *Repo) readPull(ctx context.Context, number int) (Pull, error) {
	p, _, err := r.client.PullRequests.Get(ctx, r.owner, r.name, number)
	if err != nil {
		return Pull{}, err
	}
	pull := Pull{Pull: manifest.Pull{Number: number, Title: p.GetTitle(), Author: p.GetUser().GetLogin(), URL: p.GetHTMLURL()}, Head: p.GetHead().GetSHA()}
	for _, label := range p.Labels {
		pull.Labels = append(pull.Labels, label.GetName())
	}
	return pull, nil
}
