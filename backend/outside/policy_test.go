package outside

import (
	"net/http"
	"strings"
	"testing"

	"github.com/onionskin/onionskin/backend/browser"
	"github.com/onionskin/onionskin/backend/config"
	"github.com/onionskin/onionskin/backend/manifest"
)

type exchange struct {
	config.Frozen
	build   manifest.BuildInfo
	request browser.Request
	answer  browser.Answer
}

func (e *exchange) carry(kind, contentType string, allowed ...string) {
	e.request.Type, e.ContentTypes = kind, append(e.ContentTypes, allowed...)
	e.answer.Header.Set("Content-Type", contentType)
}

func TestWhatIsFrozen(t *testing.T) {
	const ignored, replayed, kept = "not looked up", "looked up", "looked up and kept"
	for name, c := range map[string]struct {
		change func(*exchange)
		want   string
	}{
		"an image on the default branch": {func(*exchange) {}, kept},
		"turned off":                     {func(e *exchange) { e.Enabled = false }, ignored},
		"a listed branch":                {func(e *exchange) { e.build.Branch = "develop" }, kept},
		"another branch":                 {func(e *exchange) { e.build.Branch = "Main" }, replayed},
		"any branch":                     {func(e *exchange) { e.build.Branch, e.Branches = "a/b", []string{"*"} }, kept},
		"no branch":                      {func(e *exchange) { e.build = manifest.BuildInfo{} }, replayed},
		"a fork":                         {func(e *exchange) { e.build.Fork = true }, replayed},
		"a long URL":                     {func(e *exchange) { e.request.URL += strings.Repeat("a", 512) }, ignored},
		"an excluded URL":                {func(e *exchange) { e.Match = append(e.Match, "!cdn") }, ignored},
		"exclusions alone":               {func(e *exchange) { e.Match = []string{"!ads"} }, kept},
		"a font":                         {func(e *exchange) { e.carry("Font", "font/woff2") }, ignored},
		"a font on request":              {func(e *exchange) { e.carry("Font", "font/woff2", "font/*") }, kept},
		"a font without a type":          {func(e *exchange) { e.carry("Font", "application/octet-stream", "font/*", "application/octet-stream") }, kept},
		"a stylesheet on request":        {func(e *exchange) { e.carry("Stylesheet", "Text/CSS; charset=utf-8", "text/css") }, kept},
		"a script on request":            {func(e *exchange) { e.carry("Script", "text/javascript", "text/*") }, kept},
		"a page in place of an image":    {func(e *exchange) { e.carry("Image", "text/html") }, replayed},
		"an error":                       {func(e *exchange) { e.answer.Status = http.StatusNotFound }, replayed},
		"a plain query":                  {func(e *exchange) { e.request.URL += "?w=200" }, kept},
		"a signed URL":                   {func(e *exchange) { e.request.URL += "?X-Amz-Signature=1" }, replayed},
		"a password":                     {func(e *exchange) { e.request.URL = "https://u:p@cdn.test/a" }, replayed},
		"a cookie":                       {func(e *exchange) { e.request.Header.Set("Cookie", "a=b") }, replayed},
		"a token":                        {func(e *exchange) { e.request.Header.Set("Authorization", "a") }, replayed},
		"a private answer":               {func(e *exchange) { e.answer.Header.Set("Cache-Control", "Private") }, replayed},
	} {
		e := exchange{
			config.DefaultCapture().Frozen, manifest.BuildInfo{Branch: "trunk", DefaultBranch: "trunk"},
			browser.Request{URL: "https://cdn.test/a.png", Type: "Image", Header: http.Header{}},
			browser.Answer{Status: http.StatusOK, Header: http.Header{"Content-Type": {"image/png"}}},
		}
		c.change(&e)
		p, err := newPolicy(e.Frozen, e.build)
		if err != nil {
			t.Fatal(err)
		}
		got := replayed
		if !p.covers(&e.request) {
			got = ignored
		} else if p.keeps(&e.request, e.answer) {
			got = kept
		}
		if got != c.want {
			t.Errorf("%s is %s, want %s", name, got, c.want)
		}
	}
}

func TestABadPatternNamesItsOption(t *testing.T) {
	if _, err := newPolicy(config.Frozen{Match: []string{"!("}}, manifest.BuildInfo{}); err == nil || !strings.Contains(err.Error(), "frozen.match") {
		t.Error(err)
	}
}
