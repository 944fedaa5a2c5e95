package source

import (
	"bytes"
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"net/url"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html/charset"
)

// The protocol allows one level of index. Generators nest a little deeper.
const maxSitemapDepth = 3

// A host may answer for a missing sitemap with its home page, or with a login page.
var errNoSitemap = errors.New("the server's answer is not a sitemap")

type sitemap struct{ Pages, Sitemaps []sitemapEntry }

type sitemapEntry struct {
	Location   string      `xml:"loc"`
	Alternates []alternate `xml:"link"`
	line       int
}

type alternate struct {
	Language string `xml:"hreflang,attr"`
	Address  string `xml:"href,attr"`
}

func isMarkup(text []byte) bool { return bytes.HasPrefix(bytes.TrimSpace(text), []byte("<")) }

func isSitemap(text []byte) bool { return openSitemap(text) != nil }

// openSitemap returns a decoder that is just inside a sitemap's root, or nil for any other document.
func openSitemap(text []byte) *xml.Decoder {
	if !isMarkup(text) {
		return nil
	}
	decoder := xml.NewDecoder(bytes.NewReader(text))
	// Generators often leave the ampersands of a query bare.
	decoder.Strict = false
	decoder.CharsetReader = func(label string, r io.Reader) (io.Reader, error) {
		// A file with a byte order mark is decoded already, whatever it declares.
		if utf8.Valid(text) {
			return r, nil
		}
		return charset.NewReaderLabel(label, r)
	}
	for {
		token, err := decoder.Token()
		root, found := token.(xml.StartElement)
		switch {
		case root.Name.Local == "urlset" || root.Name.Local == "sitemapindex":
			return decoder
		case found || err != nil:
			return nil
		}
	}
}

// parseSitemap takes one entry at a time, so that it knows their lines and stops at the limit.
func parseSitemap(text []byte) (parsed sitemap, err error) {
	decoder := openSitemap(text)
	if decoder == nil {
		return parsed, errNoSitemap
	}
	for len(parsed.Pages)+len(parsed.Sitemaps) <= maxPages {
		token, err := decoder.Token()
		if _, ended := token.(xml.EndElement); ended {
			return parsed, nil
		}
		var entry sitemapEntry
		entry.line, _ = decoder.InputPos()
		start, isElement := token.(xml.StartElement)
		if isElement {
			err = decoder.DecodeElement(&entry, &start)
		}
		switch {
		case err != nil:
			return parsed, fmt.Errorf("the sitemap is not valid: %w", err)
		case start.Name.Local == "url":
			parsed.Pages = append(parsed.Pages, entry)
		case start.Name.Local == "sitemap":
			parsed.Sitemaps = append(parsed.Sitemaps, entry)
		}
	}
	return parsed, errTooManyPages
}

func (s *Source) readSitemap(ctx context.Context, text []byte, from *url.URL, depth int) (pages []listed, err error) {
	parsed, err := parseSitemap(text)
	if err != nil {
		return nil, err
	}
	entries := slices.Concat(parsed.Pages, parsed.Sitemaps)
	addresses := make([]*url.URL, len(entries))
	for i, entry := range entries {
		if addresses[i], err = parseAddress(strings.TrimSpace(entry.Location)); err != nil {
			return nil, fmt.Errorf("line %d, in entry %d of the sitemap: %w", entry.line, i+1, err)
		}
	}
	rehome(addresses, from)
	for i, entry := range parsed.Pages {
		pages = append(pages, listed{addresses[i], entry.isTranslation(s.options.Locale)})
	}
	for _, address := range addresses[len(parsed.Pages):] {
		if depth == maxSitemapDepth {
			return nil, fmt.Errorf("its indexes nest deeper than the limit of %d, or list each other", maxSitemapDepth)
		}
		if len(pages) > maxPages {
			return nil, errTooManyPages
		}
		if s.Origin == "" {
			s.setOrigin(address)
		}
		more, err := s.readNestedSitemap(ctx, address, depth+1)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", address.Path, err)
		}
		pages = append(pages, more...)
	}
	return pages, nil
}

func (s *Source) readNestedSitemap(ctx context.Context, address *url.URL, depth int) ([]listed, error) {
	text, err := s.fetch(ctx, address)
	if err != nil {
		return nil, err
	}
	return s.readSitemap(ctx, text, address, depth)
}

// rehome moves a sitemap's URLs to the origin that served it. A preview deployment's sitemap names
// the production host, and shooting that would find no change in any pull request. Of several
// origins, the commonest is taken for production.
func rehome(addresses []*url.URL, from *url.URL) {
	counts, production := map[string]int{}, ""
	for _, address := range addresses {
		origin := OriginOf(address)
		if counts[origin]++; counts[origin] > counts[production] {
			production = origin
		}
	}
	if from == nil || counts[OriginOf(from)] > 0 {
		return
	}
	for _, address := range addresses {
		if OriginOf(address) == production {
			address.Scheme, address.Host = from.Scheme, from.Host
		}
	}
}

// isTranslation reports whether the entry names another page as its version in the main language.
func (e sitemapEntry) isTranslation(locale string) bool {
	for _, wanted := range []string{language(locale), "x"} { // as in x-default
		main := slices.DeleteFunc(slices.Clone(e.Alternates), func(a alternate) bool { return language(a.Language) != wanted })
		if len(main) > 0 {
			return !slices.ContainsFunc(main, func(a alternate) bool { return a.Address == strings.TrimSpace(e.Location) })
		}
	}
	return false
}
