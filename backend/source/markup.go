package source

import (
	"bytes"
	"io/fs"
	"iter"
	"net/url"
	"path"
	"strings"

	"golang.org/x/net/html"
)

// attributes yields the values of the named attributes of the named tags, in document order.
func attributes(markup []byte, wanted map[string]string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for tokens := html.NewTokenizer(bytes.NewReader(markup)); tokens.Next() != html.ErrorToken; {
			token := tokens.Token()
			for _, attribute := range token.Attr {
				if wanted[token.Data] == attribute.Key && !yield(attribute.Val) {
					return
				}
			}
		}
	}
}

// findBasePath reads from a page's scripts and stylesheets where the folder was built to be
// served: "/app/" if it asks for /app/main.js, and the folder has only main.js.
func (s *Source) findBasePath(page []byte) string {
	if s.options.BasePath != "" {
		return strings.TrimSuffix(path.Join("/", s.options.BasePath), "/") + "/"
	}
	for reference := range attributes(page, map[string]string{"script": "src", "link": "href"}) {
		address, err := url.Parse(reference)
		if err != nil || address.Host != "" || !strings.HasPrefix(address.Path, "/") {
			continue
		}
		whole := address.Path
		if extension := path.Ext(whole); extension != ".js" && extension != ".mjs" && extension != ".css" {
			continue
		}
		for rest, more := whole[1:], true; more; _, rest, more = strings.Cut(rest, "/") {
			if exists(s.Files, rest) {
				return strings.TrimSuffix(whole, rest)
			}
		}
	}
	return "/"
}

// isTranslation reports whether a page lies in a folder named after the language that it declares,
// and the same page exists in the main language. The name alone proves nothing: "js" is a folder too.
func (s *Source) isTranslation(file string) bool {
	folder, rest, nested := strings.Cut(file, "/")
	main := language(s.options.Locale)
	if !nested || len(language(folder)) > 3 || language(folder) == main || s.languageOf(file) != language(folder) {
		return false
	}
	for _, original := range []string{rest, main + "/" + rest, s.options.Locale + "/" + rest} {
		if exists(s.Files, original) && s.languageOf(original) != language(folder) {
			return true
		}
	}
	return false
}

func (s *Source) languageOf(file string) string {
	page, _ := fs.ReadFile(s.Files, file)
	for tag := range attributes(page, map[string]string{"html": "lang"}) {
		return language(tag)
	}
	return ""
}

// language is the first part of a tag such as "pt-BR".
func language(tag string) string {
	first, _, _ := strings.Cut(strings.ReplaceAll(tag, "_", "-"), "-")
	return strings.ToLower(first)
}
