package outside

import (
	"fmt"
	"mime"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/onionskin/onionskin/backend/browser"
	"github.com/onionskin/onionskin/backend/config"
	"github.com/onionskin/onionskin/backend/manifest"
)

// policy says which resources are frozen, and whether this run may add to them.
type policy struct {
	contentTypes     []string
	include, exclude []*regexp.Regexp
	writes           bool
}

func newPolicy(settings config.Frozen, build manifest.BuildInfo) (*policy, error) {
	p := &policy{}
	if settings.Enabled {
		p.contentTypes = settings.ContentTypes
	}
	for _, pattern := range settings.Match {
		expression, excludes := strings.CutPrefix(pattern, "!")
		compiled, err := regexp.Compile(expression)
		switch {
		case err != nil:
			return nil, fmt.Errorf("frozen.match: %w", err)
		case excludes:
			p.exclude = append(p.exclude, compiled)
		default:
			p.include = append(p.include, compiled)
		}
	}
	listed := slices.ContainsFunc(settings.Branches, func(glob string) bool {
		return glob == "*" || doublestar.MatchUnvalidated(glob, build.Branch)
	})
	p.writes = !build.Fork && (listed || build.Branch != "" && build.Branch == build.DefaultBranch)
	return p, nil
}

// requestTypes are the kinds of request that a content type can answer.
func requestTypes(contentType string) []string {
	main, sub, _ := strings.Cut(contentType, "/")
	switch {
	case main == "image":
		return []string{"Image"}
	case main == "font" || strings.Contains(sub, "font"):
		return []string{"Font"}
	case main == "audio" || main == "video":
		return []string{"Media"}
	case sub == "css":
		return []string{"Stylesheet"}
	case strings.HasSuffix(sub, "script"):
		return []string{"Script"}
	case sub == "*":
		return []string{"Stylesheet", "Script", "Font", "Other"}
	}
	return []string{"Other"}
}

// covers reports whether a request is worth looking up in the store.
func (p *policy) covers(request *browser.Request) bool {
	matches := func(expression *regexp.Regexp) bool { return expression.MatchString(request.URL) }
	return slices.ContainsFunc(p.contentTypes, func(t string) bool { return slices.Contains(requestTypes(t), request.Type) }) &&
		(len(p.include) == 0 || slices.ContainsFunc(p.include, matches)) && !slices.ContainsFunc(p.exclude, matches)
}

// keeps reports whether the answer to a covered request goes into the store.
func (p *policy) keeps(request *browser.Request, answer browser.Answer) bool {
	contentType, _, _ := mime.ParseMediaType(answer.Header.Get("Content-Type"))
	main, _, _ := strings.Cut(contentType, "/")
	return p.writes && answer.Status == http.StatusOK && !neededCredentials(request, answer) &&
		(slices.Contains(p.contentTypes, contentType) || slices.Contains(p.contentTypes, main+"/*"))
}

// A query parameter with one of these in its name signs the URL.
var signingWords = []string{"token", "sig", "key", "auth", "credential", "secret", "session", "password", "jwt"}

func neededCredentials(request *browser.Request, answer browser.Answer) bool {
	address, err := url.Parse(request.URL)
	if err != nil || address.User != nil || request.Header.Get("Authorization") != "" || request.Header.Get("Cookie") != "" {
		return true
	}
	for name := range address.Query() {
		if slices.ContainsFunc(signingWords, func(word string) bool { return strings.Contains(strings.ToLower(name), word) }) {
			return true
		}
	}
	return strings.Contains(strings.ToLower(strings.Join(answer.Header.Values("Cache-Control"), ",")), "private")
}
