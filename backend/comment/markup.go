package comment

import (
	"html"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/onionskin/onionskin/backend/report"
)

// Users' text stands only in HTML blocks with no blank line, where Markdown is not read. GitHub then
// searches the decoded text for mentions, references and emoji, everywhere but in code. So entities
// are no defence, and whatever is not a plain word goes in a code element.

const (
	maxText  = 320
	maxLine  = 600
	maxLines = 12
	maxURL   = 4000
	// shortCommit is the fewest hex digits that GitHub takes for a commit.
	shortCommit = 7
)

// clip makes text one visible line of a bounded length. It keeps both ends, since names often differ
// only at the last.
func clip(text string, most int) string {
	if runes := []rune(text); len(runes) > most {
		text = string(runes[:most*3/4]) + "…" + string(runes[len(runes)-most/4:])
	}
	return report.Text(text)
}

func code(text string) string {
	if text == "" {
		return ""
	}
	return "<code>" + html.EscapeString(clip(text, maxText)) + "</code>"
}

// prose is code for only the runs of words that need it.
func prose(text string) string {
	var parts []string
	for words := strings.Split(clip(text, maxText), " "); len(words) > 0; {
		plain, n := isPlain(words[0]), 1
		for n < len(words) && isPlain(words[n]) == plain {
			n++
		}
		run := html.EscapeString(strings.Join(words[:n], " "))
		if !plain {
			bare := strings.TrimRight(run, ",")
			run = "<code>" + bare + "</code>" + run[len(bare):]
		}
		parts, words = append(parts, run), words[n:]
	}
	return strings.Join(parts, " ")
}

// isPlain admits no word that could be a mention, a reference such as GH-1, a commit, a link, an emoji or maths.
func isPlain(word string) bool {
	if strings.HasSuffix(word, ":") || strings.HasSuffix(word, ".") {
		word = word[:len(word)-1]
	}
	digits, previous := 0, ' '
	for _, r := range word {
		if digits++; !unicode.Is(unicode.ASCII_Hex_Digit, r) {
			digits = 0
		}
		mark := r <= unicode.MaxASCII && !unicode.IsLetter(r) && !unicode.IsDigit(r)
		if digits == shortCommit || previous == '-' && unicode.IsDigit(r) || r == '＠' || mark && !strings.ContainsRune(`/-,;()'"&+%!?`, r) {
			return false
		}
		previous = r
	}
	return true
}

// preformatted shows the first and last lines of a text as they are.
func preformatted(text string) string {
	lines := strings.Split(strings.TrimSpace(text), "\n")
	if len(lines) > maxLines+1 {
		lines = slices.Replace(lines, maxLines/2, len(lines)-maxLines/2, "…")
	}
	for i, line := range lines {
		lines[i] = html.EscapeString(clip(strings.ReplaceAll(strings.TrimRight(line, "\r"), "\t", "  "), maxLine))
	}
	return "<pre><code>" + strings.Join(lines, "&#10;") + "</code></pre>"
}

// attribute returns an address fit to stand in quotes, or nothing if it is not one on the web.
func attribute(address string) string {
	u, err := url.Parse(address)
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || len(address) > maxURL {
		return ""
	}
	u.User = nil
	return html.EscapeString(u.String())
}

// link returns the markup alone if there is nowhere to go.
func link(address, markup string) string {
	if href := attribute(address); href != "" {
		return `<a href="` + href + `">` + markup + "</a>"
	}
	return markup
}

// optionalLink returns nothing if there is nowhere to go.
func optionalLink(address, markup string) string {
	if attribute(address) == "" {
		return ""
	}
	return link(address, markup)
}

// withQuery adds to an address's query, unless there is no address.
func withQuery(address, query string) string {
	u, err := url.Parse(address)
	if err != nil || address == "" {
		return ""
	}
	u.RawQuery = strings.TrimPrefix(u.RawQuery+"&"+query, "&")
	return u.String()
}

func dotted(parts ...string) string { return joinSet(" · ", parts...) }

// joinSet joins the parts that are not empty.
func joinSet(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(parts), func(part string) bool { return part == "" }), separator)
}

// wrap returns nothing for no markup.
func wrap(tag, markup string) string {
	if markup == "" {
		return ""
	}
	return "<" + tag + ">" + markup + "</" + tag + ">"
}

// counted writes a number with the words for one or for many.
func counted(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return strconv.Itoa(n) + " " + many
}

// some shows the first few items, and counts the rest.
func some(items []string, most int, show func(string) string) []string {
	var shown []string
	for _, item := range items[:min(len(items), most)] {
		shown = append(shown, show(item))
	}
	if len(items) > most {
		shown = append(shown, "and "+strconv.Itoa(len(items)-most)+" more")
	}
	return shown
}
