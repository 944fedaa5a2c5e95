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

type sitemap struct {
	Pages    []sitemapEntry `xml:"url"`
	Sitemaps []sitemapEntry `xml:"sitemap"`
}

type sitemapEntry struct {
	Location   string      `xml:"loc"`
	Alternates []alternate `xml:"link"`
}

type alternate struct {
	Language string `xml:"hreflang,attr"`
	Address  string `xml:"href,attr"`
}

func isSitemap(text []byte) bool {
	head := text[:min(len(text), 4096)]
	return bytes.Contains(head, []byte("<urlset")) || bytes.Contains(head, []byte("<sitemapindex"))
}

func (s *Source) readSitemap(ctx context.Context, text []byte, from *url.URL, depth int) (pages []listed, err error) {
	decoder := xml.NewDecoder(bytes.NewReader(bytes.TrimSpace(text)))
	// Generators often leave the ampersands of a query bare.
	decoder.Strict = false
	decoder.CharsetReader = func(label string, r io.Reader) (io.Reader, error) {
		// A file with a byte order mark is decoded already, whatever it declares.
		if utf8.Valid(text) {
			return r, nil
		}
		return charset.NewReaderLabel(label, r)
	}
	var parsed sitemap
	if err := decoder.Decode(&parsed); err != nil {
		return nil, fmt.Errorf("the sitemap is not valid: %w", err)
	}
	entries := slices.Concat(parsed.Pages, parsed.Sitemaps)
	addresses := make([]*url.URL, len(entries))
	for i, entry := range entries {
		if addresses[i], err = parseAddress(strings.TrimSpace(entry.Location)); err != nil {
			return nil, fmt.Errorf("entry %d of the sitemap: %w", i+1, err)
		}
	}
	rehome(addresses, from)
	for i, entry := range parsed.Pages {
		pages = append(pages, listed{addresses[i], entry.isTranslation(s.options.Locale)})
	}
	for _, address := range addresses[len(parsed.Pages):] {
		if depth == maxSitemapDepth || len(pages) > maxPages {
			return nil, errors.New("its sitemaps nest too deeply, or list too many pages")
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
	if !isSitemap(text) {
		return nil, errNoSitemap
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
