package ci

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/onionskin/onionskin/backend/forge"
)

// connect opens the repository on GitHub and reads the pull request as it is now: a run that is
// repeated has the labels of its first attempt in its variables.
func (j *Job) connect(ctx context.Context) {
	c := &j.Context
	if c.Provider != GitHubActions && c.Provider != Buildkite {
		return
	}
	c.Repository = cmp.Or(c.Repository, j.Checkout.RemoteURL)
	if name := j.Config.GitHub.Repo; name != "" {
		if site, err := url.Parse(cmp.Or(c.Repository, "https://github.com")); err == nil {
			c.Repository = site.Scheme + "://" + site.Host + "/" + name
		}
	}
	var err error
	if j.github, err = j.access.Open(c.Repository); err != nil {
		if c.Pull > 0 || !errors.Is(err, forge.ErrNoToken) {
			j.Say("No comment or status will be posted: %v", err)
		}
		return
	}
	if c.Pull == 0 {
		return
	}
	pull, err := j.github.Pull(ctx, c.Pull)
	if err != nil {
		j.Say("Warning: %v", err)
		return
	}
	c.Request, c.Labels = &pull.Pull, pull.Labels
}

// label returns the first of some labels that the pull request has, or "". Labels have no case on GitHub.
func (j *Job) label(wanted []string) string {
	for _, label := range wanted {
		if slices.ContainsFunc(j.Context.Labels, func(has string) bool { return strings.EqualFold(has, label) }) {
			return label
		}
	}
	return ""
}

func (j *Job) skipLabel() string { return j.label(j.Config.SkipLabels) }

// requiresReview reports whether an author's changes hold the status pending. Brackets are plain, as in *[bot].
func requiresReview(patterns []string, author string) bool {
	plain := strings.NewReplacer("[", `\[`, `\`, `\\`)
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		matches, _ := path.Match(plain.Replace(strings.ToLower(pattern)), strings.ToLower(author))
		return matches
	})
}
