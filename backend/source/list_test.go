package source

import (
	"bytes"
	"compress/gzip"
	"io"
	"strings"
	"testing"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"
)

func packed(text string) string {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	_, _ = io.WriteString(w, text)
	_ = w.Close()
	return out.String()
}

func utf16(text string) string {
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	return wide
}

func listFile(t *testing.T, text string) string { return folder(t, files{"list": text}) + "/list" }

func urlset(addresses ...string) string {
	return "<urlset><url><loc>" + strings.Join(addresses, "</loc></url><url><loc>") + "</loc></url></urlset>"
}

func TestAListReadsTheSameHoweverItWasSaved(t *testing.T) {
	const list = "http://localhost\nhttp://localhost/café\nhttp://localhost/find?q=1&p=2\n"
	sitemap := urlset(strings.Fields(list)...)
	for name, text := range map[string]string{
		"plain": list, "BOM": "\uFEFF" + list, "UTF-16": utf16(list), "gzip": packed(list),
		"CRLF":       strings.ReplaceAll(list, "\n", "\r\n"),
		"CR":         strings.ReplaceAll(list, "\n", "\r"),
		"comments":   "# pages\n\n" + strings.ReplaceAll(list, "\n", "\t# why\n  "),
		"paths":      "http://localhost/\n/café\n/find?q=1&p=2",
		"duplicates": list + "HTTP://LocalHost:80/\nhttp://localhost/caf%C3%A9",

		"sitemap": sitemap, "sitemap, gzip": packed(sitemap),
		"sitemap, escaped":      "\uFEFF\r\n" + `<?xml version="1.0"?>` + strings.NewReplacer("&", "&amp;", "<loc>", "<loc>\r\n ").Replace(sitemap),
		"sitemap, long comment": "<!--" + strings.Repeat("licence ", 1000) + "-->" + sitemap,
		"sitemap, prefixes":     strings.NewReplacer("</", "</s:", "<", "<s:").Replace(sitemap),
		"a comment with a tag":  "# from <urlset>\n" + list,
		"sitemap, CDATA":        strings.NewReplacer("<loc>", "<loc><![CDATA[", "</loc>", "]]></loc>").Replace(sitemap),
		"sitemap, UTF-16":       utf16(`<?xml version="1.0" encoding="UTF-16"?>` + sitemap),
		"sitemap, Latin-1":      `<?xml version="1.0" encoding="ISO-8859-1"?>` + strings.ReplaceAll(sitemap, "é", "\xe9"),
	} {
		t.Run(name, func(t *testing.T) {
			if got := summary(open(t, listFile(t, text), Options{})); got != "site / /café /find?p&q" {
				t.Error(got)
			}
		})
	}
}

func TestAWrongListNamesItsLine(t *testing.T) {
	for text, want := range map[string]string{
		"# nothing":                                   "lists no URL",
		"\n/about":                                    "line 2: it is not a URL",
		"http://localhost\r\nlocalhost/a":             "line 2: it is not a URL",
		"http://localhost/a\tHome":                    "line 1 has more than a URL",
		"http://localhost/caf\xe9":                    "line 1 is not UTF-8",
		"http://localhost/%zz?key=s3cret":             "line 1: it is not a valid URL",
		"\n" + urlset("http://localhost\n", "/about"): "line 3, in entry 2 of the sitemap",
		"<html>":                        "XML or HTML, but no sitemap",
		"h\x00t\x00t\x00p\x00":          "line 1 is not UTF-8",
		urlset("http://localhost")[:30]: "sitemap is not valid",
		packed("http://localhost")[:20]: "unexpected EOF",
	} {
		wantError(t, listFile(t, text), Options{}, want)
	}
}

func TestHreflangMarksTranslations(t *testing.T) {
	const links = `<xhtml:link hreflang="en" href="http://localhost/a"/><xhtml:link hreflang="fr" href="http://localhost/fr/a"/>`
	list := listFile(t, strings.ReplaceAll(urlset("http://localhost/a", "http://localhost/fr/a"), "</url>", links+"</url>"))
	for locale, want := range map[string]string{"en-US": "site /a /fr/a*", "fr": "site /a* /fr/a", "de": "site /a /fr/a"} {
		if got := summary(open(t, list, Options{Locale: locale})); got != want {
			t.Errorf("%s: got %q, want %q", locale, got, want)
		}
	}
}

func TestDistinctURLsGetDistinctIDsWithoutSecrets(t *testing.T) {
	address := rapid.StringMatching(`http://localhost(:81)?/(a|A|a/|a/b|a_b|a%2Fb|a%3Fq|%E9|%E8)(\?(q|r|%FF)=s3cret[12])?(#(/x|/y|t=s3cret[12]))?`)
	rapid.Check(t, func(r *rapid.T) {
		addresses := rapid.SliceOfNDistinct(address, 1, 40, rapid.ID).Draw(r, "addresses")
		s := &Source{}
		if err := s.readList(t.Context(), []byte(strings.Join(addresses, "\n")), nil); err != nil {
			r.Fatal(err)
		}
		ids := map[string]bool{}
		for _, subject := range s.Subjects {
			ids[subject.ID] = true
			if strings.Contains(subject.ID+subject.Group+subject.Name, "s3cret") || !utf8.ValidString(subject.ID) {
				r.Fatalf("%+v cannot be stored", subject)
			}
		}
		if len(ids) != len(addresses) {
			r.Fatalf("%d ids for %d URLs", len(ids), len(addresses))
		}
	})
}
