package source

import (
	"bytes"
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/html/charset"
)

// The protocol allows one level of index. Generators nest a little deeper.
const maxSitemapDepth = 3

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
	decoder.CharsetReader = charset.NewReaderLabel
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
	return s.readSitemap(ctx, text, address, depth)
}

// rehome moves a sitemap's URLs to the origin that served it. A preview deployment's sitemap names
// the production host, and shooting that would find no change in any pull request.
func rehome(addresses []*url.URL, from *url.URL) {
	if from == nil || slices.ContainsFunc(addresses, func(a *url.URL) bool { return OriginOf(a) != OriginOf(addresses[0]) }) {
		return
	}
	for _, address := range addresses {
		address.Scheme, address.Host = from.Scheme, from.Host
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
