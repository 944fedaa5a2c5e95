package comment

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	markdown "github.com/yuin/goldmark/renderer/html"
	"golang.org/x/net/html"
	"pgregory.net/rapid"

	"github.com/onionskin/onionskin/backend/compare"
	"github.com/onionskin/onionskin/backend/manifest"
	"github.com/onionskin/onionskin/backend/report"
)

var hostile = rapid.Custom(func(t *rapid.T) string {
	piece := rapid.OneOf(rapid.StringN(0, 3, -1), rapid.SampledFrom([]string{
		"@someone", "@org/team", "&#64;someone", "&commat;a", "#12", "org/repo#3", "GH-4", "deadbeef1", ":tada:", ":", "tada", "$x$",
		"https://evil.test/a", "www.evil.test", "www.", "me@evil.test", "[a](//evil.test)", "![a](//evil.test/a.png)", "[^1]",
		"<img src=x>", "</code>", "</pre>", "</table>", "</details>", "<script>", "<!--", "-->", "--!>", `"`, "'", `\`, "|", "`", "```", "**a**", "~~a~~",
		"<!-- ui-approved x -->", "\n<!-- ui-commit abc -->", "<!-- ui-owners @a -->", "\n", "\n\n", "\r", "\t", "    ", " ", " ", "# ", "> ", "- [ ] ",
		"\x00", "\xff", "\u202e", "\u2028", "日本語", strings.Repeat("long ", 70),
	}))
	return strings.Join(rapid.SliceOfN(piece, 1, 6).Draw(t, "pieces"), "")
})

// live matches what GitHub acts on in text outside code.
var live = regexp.MustCompile(`(?i)@|#\d|\bgh-\d|[0-9a-f]{7}|:[\w+-]+:|://|www\.\S|\$`)

// page is a comment as a browser has it.
type page struct {
	// tags leaves out code elements, which come and go with the text.
	tags, hidden []string
	text         string
}

func toHTML(t rapid.TB, body string) *bytes.Buffer {
	var out bytes.Buffer
	gfm := goldmark.New(goldmark.WithExtensions(extension.GFM, extension.Footnote), goldmark.WithRendererOptions(markdown.WithUnsafe()))
	if err := gfm.Convert([]byte(body), &out); err != nil {
		t.Fatal(err)
	}
	return &out
}

// inspect fails on markup that is not balanced, on a foreign address, and on live text.
func inspect(t rapid.TB, body string) (p page) {
	t.Helper()
	var open []string
	for tokens := html.NewTokenizer(toHTML(t, body)); tokens.Next() != html.ErrorToken; {
		switch token := tokens.Token(); token.Type {
		case html.CommentToken:
			p.hidden = append(p.hidden, token.Data)
		case html.TextToken:
			if p.text += token.Data; !slices.Contains(open, "code") && live.MatchString(token.Data) {
				t.Fatalf("GitHub would act on %q in:\n%s", token.Data, body)
			}
		case html.EndTagToken:
			if len(open) == 0 || open[len(open)-1] != token.Data {
				t.Fatalf("</%s> within %q in:\n%s", token.Data, open, body)
			}
			open = open[:len(open)-1]
		default:
			tag := token.Data
			for _, a := range token.Attr {
				host, _, _ := strings.Cut(strings.TrimPrefix(a.Val, "https://"), "/")
				if tag += " " + a.Key; (a.Key == "href" || a.Key == "src") && !strings.HasSuffix(host, ".example.com") {
					t.Fatalf("a link to %q in:\n%s", a.Val, body)
				}
			}
			if tag != "code" {
				p.tags = append(p.tags, tag)
			}
			if token.Data != "br" && token.Data != "img" {
				open = append(open, token.Data)
			}
		}
	}
	if len(open) > 0 {
		t.Fatalf("%q are left open in:\n%s", open, body)
	}
	return p
}

// everywhere puts a text in each place that takes one.
func everywhere(text string, viewer bool) *Input {
	in := newInput()
	in.Options.Heading, in.Project, in.Failure, in.BaseReason, in.FullLabel = text, text, "x"+text, text, text
	in.Flaky, in.Fallback = []string{text}, viewer
	if !viewer {
		in.ViewerURL, in.StorybookURL, in.Comparison.Base = "", "", text
	}
	in.Comparison.Environment = []compare.Component{{Name: text, Base: text, Head: text}}
	for i, status := range []compare.Status{compare.Changed, compare.Added, compare.Removed, compare.Renamed, compare.Failed, compare.Ignored} {
		pair := in.add(status, text, text)
		pair.Key += string(status)
		pair.Error, pair.RenamedFrom, pair.Loosened, pair.Verdict, pair.Reviewer = text+"x", text, []string{text}, manifest.Rejected, text
		if pair.Head.Mode, pair.Head.Target = text, text; i < 2 {
			in.picture(pair)
		}
	}
	return in
}

func TestTextStaysText(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text, viewer := hostile.Filter(func(s string) bool { return s != "" }).Draw(t, "text"), rapid.Bool().Draw(t, "viewer")
		body := Render(*everywhere(text, viewer))
		got, want := inspect(t, body), inspect(t, Render(*everywhere("word", viewer)))
		if !slices.Equal(got.tags, want.tags) || len(got.hidden) != len(want.hidden) || CommitOf(body) != commit || stamps(body) != nil {
			t.Fatalf("the text changed the markup:\n%s", body)
		}
		if name := report.Text(text + " › " + text); len(name) < maxText && !strings.Contains(got.text, name) {
			t.Fatalf("%q is not shown in:\n%s", name, body)
		}
	})
}

func TestHiddenLinesCannotBeEnded(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		in, text := newInput(), hostile.Draw(t, "text")
		in.add(compare.Added, "Button", "Primary")
		in.Commit, in.Fingerprint, in.ListOwners = text, text, true
		in.Owners = func(*compare.Pair) []string { return []string{text, "@org/design"} }
		body := Render(*in)
		hidden, _, _ := strings.Cut(body, "\n\n")
		if got := inspect(t, body).hidden; len(got) != strings.Count(hidden, "\n")+1 || !strings.HasSuffix(got[len(got)-1], "@org/design ") {
			t.Fatalf("the hidden lines are %q", got)
		}
	})
}

func TestAnyLimitKeepsMarkupAndHiddenLines(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		in := newInput()
		scenes["changes"](in)
		scenes["cautions"](in)
		in.addMany(compare.Added, rapid.IntRange(0, 40).Draw(t, "added"))
		for i := range rapid.IntRange(0, 12).Draw(t, "pictured") {
			in.picture(in.add(compare.Changed, "List", strings.Repeat("I", i+1)))
		}
		in.Failure = strings.Repeat("a long log\n", rapid.IntRange(1, 20).Draw(t, "lines")) + strings.Repeat("<", 500)
		whole := Render(*in)
		hidden, _, _ := strings.Cut(whole, "\n\n")
		in.Options.MaxChars = rapid.IntRange(1, len(whole)+100).Draw(t, "limit")
		body := Render(*in)
		inspect(t, body)
		if len(body) > max(in.Options.MaxChars, len(hidden)+1) || !strings.HasPrefix(body, hidden) || !strings.HasPrefix(body, Marker(in.Options, "")) {
			t.Fatalf("%d bytes:\n%s", len(body), body)
		}
		if in.Options.MaxChars >= 1000 && !strings.Contains(body, "Visual regression failed") {
			t.Fatalf("the caution was dropped:\n%s", body)
		}
	})
}
