package source

import (
	"bufio"
	"cmp"
	"compress/gzip"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/url"
	"os"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	maxPages  = 50_000
	gzipMagic = "\x1f\x8b"
)

var errTooManyPages = fmt.Errorf("it lists more than the limit of %d pages", maxPages)

// listed is a page that a list or a sitemap names.
type listed struct {
	address     *url.URL
	translation bool
}

// readDocument unpacks by content, not by name: a server may send sitemap.xml.gz packed or not.
func readDocument(r io.Reader) (data []byte, err error) {
	buffered := bufio.NewReader(r)
	r = buffered
	if head, _ := buffered.Peek(len(gzipMagic)); string(head) == gzipMagic {
		if r, err = gzip.NewReader(r); err != nil {
			return nil, err
		}
	}
	return readLimited(transform.NewReader(r, unicode.BOMOverride(transform.Nop)))
}

func (s *Source) readListFile(ctx context.Context, name string) error {
	if extension := strings.ToLower(path.Ext(name)); slices.Contains([]string{".html", ".htm", ".png", ".json"}, extension) {
		return errors.New("give the folder that holds it; --only picks from there")
	}
	if !s.may(Site) {
		return errors.New("a file can only list the pages of a site")
	}
	file, err := os.Open(name)
	if err != nil {
		return errors.Unwrap(err)
	}
	defer file.Close()
	text, err := readDocument(file)
	if err != nil {
		return err
	}
	return s.readList(ctx, text, nil)
}

// readList reads a sitemap or a list of URLs. It came from a server if from is set.
func (s *Source) readList(ctx context.Context, text []byte, from *url.URL) (err error) {
	var pages []listed
	switch {
	case isSitemap(text):
		pages, err = s.readSitemap(ctx, text, from, 0)
	case isMarkup(text):
		err = errors.New("it is XML or HTML, but no sitemap: one starts with <urlset> or <sitemapindex>")
	default:
		pages, err = parseList(string(text), from)
	}
	if err != nil {
		return err
	}
	return s.setPages(pages)
}

// parseList reads a URL a line. A line may be a path on the origin of the URL before it.
func parseList(text string, base *url.URL) (pages []listed, err error) {
	number := 0
	for line := range strings.SplitSeq(strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n"), "\n") {
		number++
		line, _, _ = strings.Cut(strings.ReplaceAll(line, "\t", " "), " #")
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
			continue
		}
		if base != nil && line[0] == '/' {
			line = OriginOf(base) + line
		}
		switch base, err = parseAddress(line); {
		case !utf8.ValidString(line) || strings.Contains(line, "\x00"):
			return nil, fmt.Errorf("line %d is not UTF-8 text: save the file as UTF-8", number)
		case len(pages) == maxPages:
			return nil, errTooManyPages
		case err != nil:
			return nil, fmt.Errorf("line %d: %w", number, err)
		case len(strings.Fields(line)) > 1:
			return nil, fmt.Errorf("line %d has more than a URL: write a space as %%20, and start a comment with #", number)
		}
		pages = append(pages, listed{address: base})
	}
	return pages, nil
}

func (s *Source) setPages(pages []listed) error {
	if len(pages) == 0 {
		return errors.New("it lists no URL")
	}
	if len(pages) > maxPages {
		return errTooManyPages
	}
	if s.Origin == "" {
		s.setOrigin(pages[0].address)
	}
	s.Kind, s.LiveURL = Site, s.Origin
	seen, sharing := map[string]bool{}, map[string]int{}
	for _, page := range pages {
		address := *page.address
		address.User, address.Path = nil, cmp.Or(address.Path, "/")
		_, address.Host, _ = strings.Cut(OriginOf(&address), "://")
		if seen[address.String()] {
			continue
		}
		seen[address.String()] = true
		id := s.pageID(&address)
		sharing[id]++
		s.Subjects = append(s.Subjects, Subject{ID: id, Group: path.Dir(address.Path), URL: address.String(), Translation: page.translation})
	}
	for i := range s.Subjects {
		subject := &s.Subjects[i]
		if sharing[subject.ID] > 1 {
			subject.ID += fmt.Sprintf("~%.4x", sha256.Sum256([]byte(strings.TrimPrefix(subject.URL, s.Origin))))
		}
		subject.Name = cmp.Or(strings.TrimPrefix(strings.TrimPrefix(subject.ID, subject.Group), "/"), "/")
	}
	return nil
}

// pageID is a page's address on the source's origin. Ids are stored, so query values are left out.
func (s *Source) pageID(address *url.URL) string {
	id := address.Path
	if origin := OriginOf(address); origin != s.Origin {
		id = origin + id
	}
	if names := slices.Sorted(maps.Keys(address.Query())); len(names) > 0 {
		id += "?" + strings.Join(names, "&")
	}
	if route, _, _ := strings.Cut(address.Fragment, "="); route != "" {
		id += "#" + route
	}
	// JSON would replace such bytes later, when ids that became equal could not be told apart.
	return strings.ToValidUTF8(id, "\uFFFD")
}
