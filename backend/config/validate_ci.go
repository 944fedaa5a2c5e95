package config

import (
	"errors"
	"net/url"
	"slices"
	"strings"
	"unicode"
)

const (
	// A comment needs room for its hidden lines, its heading and its counts.
	minCommentChars = 2000
	// maxCommentChars is GitHub's limit.
	maxCommentChars = 65536
	// maxLineChars bounds a heading, a marker and a status's name.
	maxLineChars = 255
)

// Validate names every setting that has an impossible value.
func (c *CI) Validate() error {
	var errs faults
	require := errs.require
	require(c.BaseWait >= 0 && c.BaseWait <= maxBudget, "baseWait must be from 0 to %d minutes, not %v", maxBudget, c.BaseWait)
	require(c.ReshootBelow >= 0 && c.ReshootBelow <= 1, "reshootBelow must be a fraction from 0 to 1, not %v", c.ReshootBelow)
	require(c.ReshootMaxStories >= 0, "reshootMaxStories cannot be negative")
	require(!isBlank(c.OutputDir), "outputDir cannot be empty")
	require(!slices.ContainsFunc(c.SkipLabels, isBlank), "skipLabels cannot hold an empty label")
	require(!slices.ContainsFunc(c.FullReviewLabels, isBlank), "fullReviewLabels cannot hold an empty label")
	for _, label := range c.SkipLabels {
		both := slices.ContainsFunc(c.FullReviewLabels, func(full string) bool { return strings.EqualFold(full, label) })
		require(!both, "the label %q cannot be in both skipLabels and fullReviewLabels", label)
	}
	require(!slices.ContainsFunc(c.RequireReview, isBlank), "requireReview cannot hold an empty pattern: false requires no review")
	// Neither a repo nor an address is repeated, since a wrong one may hold a token.
	require(c.GitHub.Repo == "" || isRepo(c.GitHub.Repo), "github.repo must be OWNER/NAME, such as acme/web")
	for _, address := range [][2]string{{"viewerUrl", c.ViewerURL}, {"publicUrl", c.PublicURL}, {"hosting.url", c.Hosting.URL}} {
		fault := addressFault(address[1], address[0] != "viewerUrl")
		require(fault == "", "%s %s", address[0], fault)
	}
	require(c.Hosting.Store == "" || c.Hosting.URL != "", "hosting.store needs hosting.url, the address that serves it")
	require(c.Hosting.Status == nil || isLine(*c.Hosting.Status), "hosting.status must be one line of at most %d characters", maxLineChars)
	require(isLine(c.Comment.Heading), "comment.heading must be one line of at most %d characters", maxLineChars)
	require(isMarker(c.Comment.Marker), "comment.marker must be one HTML comment on one line, such as <!-- ui -->, not %q", c.Comment.Marker)
	require(c.Comment.MaxChars >= minCommentChars && c.Comment.MaxChars <= maxCommentChars,
		"comment.maxChars must be from %d to %d, not %d", minCommentChars, maxCommentChars, c.Comment.MaxChars)
	return errors.Join(errs...)
}

func isBlank(text string) bool { return strings.TrimSpace(text) == "" }

func isLine(text string) bool {
	return len([]rune(text)) <= maxLineChars && !strings.ContainsFunc(text, unicode.IsControl)
}

func isRepo(text string) bool {
	isName := func(name string) bool {
		const allowed = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_."
		return strings.Trim(name, ".") != "" && strings.Trim(name, allowed) == ""
	}
	owner, name, _ := strings.Cut(text, "/")
	return isName(owner) && isName(name)
}

func isMarker(text string) bool {
	inner, opens := strings.CutPrefix(text, "<!--")
	inner, closes := strings.CutSuffix(inner, "-->")
	return opens && closes && isLine(text) && strings.Trim(inner, " -") != "" && !strings.ContainsAny(inner, "<>")
}

// addressFault says what is wrong with an optional URL. Paths are appended to a base.
func addressFault(address string, isBase bool) string {
	parsed, err := url.Parse(address)
	switch {
	case address == "":
		return ""
	case err != nil || parsed.Scheme != "http" && parsed.Scheme != "https" || parsed.Hostname() == "":
		return "must be a URL that starts with https:// or http://"
	case parsed.User != nil:
		return "cannot hold a user name or a password: it is shown in pull requests"
	case isBase && strings.ContainsAny(address, "?#"):
		return "cannot have a query or a fragment: paths are appended to it"
	}
	return ""
}
