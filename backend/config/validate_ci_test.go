package config

import (
	"slices"
	"strings"
	"testing"
)

func TestAnInvalidCIOptionIsNamed(t *testing.T) {
	for member, want := range map[string]string{
		`"reshootBelow": -1`:                                   "reshootBelow",
		`"reshootMaxStories": -1`:                              "reshootMaxStories",
		`"baseWait": -1`:                                       "baseWait",
		`"outputDir": ""`:                                      "outputDir",
		`"skipLabels": [" "]`:                                  "skipLabels",
		`"fullReviewLabels": [""]`:                             "fullReviewLabels",
		`"fullReviewLabels": ["Skip-UI-review"]`:               "both",
		`"requireReview": ""`:                                  "requireReview",
		`"github": {"repo": "web"}`:                            "github.repo",
		`"github": {"repo": "acme/.."}`:                        "github.repo",
		`"github": {"repo": "https://secret@example.com/a/b"}`: "github.repo",
		`"viewerUrl": "example.com"`:                           "viewerUrl must be a URL",
		`"publicUrl": "https://me:secret@example.com"`:         "publicUrl cannot hold",
		`"publicUrl": "https://example.com?key=secret"`:        "publicUrl cannot have a query",
		`"hosting": {"url": "ftp://example.com"}`:              "hosting.url",
		`"hosting": {"store": "s3://books"}`:                   "needs hosting.url",
		`"hosting": {"status": "a\nb"}`:                        "hosting.status",
		`"comment": {"heading": "a\nb"}`:                       "comment.heading",
		`"comment": {"marker": "ours"}`:                        "comment.marker",
		`"comment": {"marker": "<!-- a --> b <!-- c -->"}`:     "comment.marker",
		`"comment": {"marker": "<!-- -->"}`:                    "comment.marker",
		`"comment": {"maxChars": 65537}`:                       "comment.maxChars",
		`"comment": {"maxChars": 10}`:                          "comment.maxChars",
	} {
		c, _, err := load(t, "{"+member+"}")
		if err != nil {
			t.Fatal(err)
		}
		if err := c.CI.Validate(); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "secret") {
			t.Errorf("%s: got %v, want %s", member, err, want)
		}
	}
}

func TestRequireReviewHasSeveralForms(t *testing.T) {
	for value, want := range map[string][]string{
		"true": {"*"}, "false": {}, `"a*"`: {"a*"}, `["a", "b"]`: {"a", "b"}, "null": {"*[bot]"},
	} {
		c, _, err := load(t, `{"requireReview": `+value+`}`)
		if err != nil || c.CI.Validate() != nil || !slices.Equal(c.RequireReview, want) {
			t.Errorf("%s: got %q, %v, %v", value, c.RequireReview, err, c.CI.Validate())
		}
	}
	for _, value := range []string{"1", "[true]", "{}"} {
		if _, _, err := load(t, `{"requireReview": `+value+`}`); err == nil || !strings.Contains(err.Error(), "c.json:1: requireReview must be true, false") {
			t.Errorf("%s: got %v", value, err)
		}
	}
}
