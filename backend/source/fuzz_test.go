package source

import (
	"html"
	"io/fs"
	"net/url"
	"reflect"
	"strings"
	"testing"
	"testing/fstest"
	"unicode/utf8"
)

func FuzzList(f *testing.F) {
	f.Add("# a\r\nHTTP://me:pw@LocalHost:80\n/café?q=1 # b\r/caf%C3%A9?q=2#/route=3\nhttps://[::1]:8/%ff")
	subjects := func(text string) ([]Subject, error) {
		s := &Source{Header: map[string][]string{}}
		pages, err := parseList(text, nil)
		if err == nil {
			err = s.setPages(pages)
		}
		return s.Subjects, err
	}
	f.Fuzz(func(t *testing.T, text string) {
		found, err := subjects(text)
		if err != nil {
			if !strings.HasPrefix(err.Error(), "line ") && err.Error() != "it lists no URL" {
				t.Fatalf("a fault has no line: %v", err)
			}
			return
		}
		ids := map[string]bool{}
		for _, subject := range found {
			if address, err := parseAddress(subject.URL); err != nil || address.User != nil || ids[subject.ID] || !utf8.ValidString(subject.ID) {
				t.Fatalf("%+v, among %+v: %v", subject, found, err)
			}
			ids[subject.ID] = true
		}
		if twice, err := subjects(text + "\r\n# again\r\n" + text); err != nil || !reflect.DeepEqual(twice, found) {
			t.Fatalf("listed twice, it gives %+v (%v), not %+v", twice, err, found)
		}
	})
}

// Nothing is fetched here: an index is only parsed.
func FuzzSitemap(f *testing.F) {
	f.Add(`<?xml version="1.0" encoding="latin1"?><!-- a --><s:urlset><url><loc>http://localhost/?a&b</loc><x:link hreflang="en" href="a"/></url></s:urlset>`)
	f.Add("<sitemapindex>\n<sitemap><loc><![CDATA[a]]></loc></sitemap></sitemapindex>")
	f.Fuzz(func(t *testing.T, text string) {
		parsed, err := parseSitemap([]byte(text))
		if err != nil || len(parsed.Pages) == 0 || !utf8.ValidString(text) {
			return
		}
		var locations []string
		for _, entry := range parsed.Pages {
			if entry.line < 1 || entry.line > 1+strings.Count(text, "\n") {
				t.Fatalf("there is no line %d", entry.line)
			}
			locations = append(locations, strings.ReplaceAll(html.EscapeString(entry.Location), "\r", "&#13;"))
		}
		written := urlset(locations...)
		again, err := parseSitemap([]byte(written))
		if err != nil || len(again.Pages) != len(parsed.Pages) {
			t.Fatalf("written again, it gives %+v, %v", again, err)
		}
		for i, entry := range again.Pages {
			if entry.Location != parsed.Pages[i].Location {
				t.Fatalf("%q became %q", parsed.Pages[i].Location, entry.Location)
			}
		}
		if _, err := parseSitemap([]byte(written[:len(text)%len(written)])); err == nil {
			t.Fatal("a sitemap that is cut short passes for a whole one")
		}
	})
}

func FuzzMarkup(f *testing.F) {
	f.Add(`<html lang=pt_BR><link href="//cdn/a.css"><script src="/my%20app/assets/main.js?v=1"></script>`)
	f.Fuzz(func(t *testing.T, page string) {
		s := &Source{Files: fstest.MapFS{"index.html": {Data: []byte(page)}, "assets/main.js": {}}, Origin: FolderOrigin}
		s.addPages([]string{"index.html"})
		address, err := url.Parse(s.Subjects[0].URL)
		if err != nil || OriginOf(address) != FolderOrigin {
			t.Fatalf("the page is at %q: %v", s.Subjects[0].URL, err)
		}
		if _, name, _ := s.Lookup(address.Path); name != "index.html" {
			t.Fatalf("%q serves %q", address, name)
		}
		// A browser resolves dots before it asks.
		if base := strings.Trim(s.basePath, "/"); base != "" && !fs.ValidPath(strings.ToValidUTF8(base, "x")) {
			t.Fatalf("the base path is %q", s.basePath)
		}
	})
}
