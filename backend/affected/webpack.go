package affected

import (
	"bytes"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
)

var webpack = sync.OnceValue(func() (p struct{ table, pair, branch, request, id *regexp.Regexp }) {
	const pair = `(\w+|"[^"]*"):("[^"]*"|1)`
	p.table, p.pair = regexp.MustCompile(`\{`+pair+`(,`+pair+`)*\}`), regexp.MustCompile(pair)
	p.branch = regexp.MustCompile(`(\b\d+(?:e\d)?|"[^"]*")===[\w$]+\?"([^"]+\.(?:js|css))":`)
	p.request = regexp.MustCompile(`\.e\((\d+(?:e\d)?|"[^"]*")\)`)
	p.id = regexp.MustCompile(`\d+(?:e\d)?|"[^"]*"`)
	return p
})

// chunkTable maps a webpack chunk's id to the names of its files, or to the parts that those are made of.
type chunkTable map[string][]string

// take reads the tables by which webpack's runtime finds chunks, and removes them from its text.
// They come in two forms:
//
//	({12:"a-stories"}[id]||id)+"."+{12:"HASH"}[id]+".js"
//	12===id?"a-stories.HASH.js":…
func (t chunkTable) take(text []byte) []byte {
	if !bytes.Contains(text, []byte("ChunkLoadError")) {
		return text
	}
	for function, proof := range map[string]string{".u=": `.js"`, ".miniCssF=": `.css"`, ".f.miniCss=": "then("} {
		at := bytes.Index(text, []byte(function))
		if at < 0 {
			continue
		}
		end := at + expressionLength(text[at:])
		if !bytes.Contains(text[at:end], []byte(proof)) {
			continue
		}
		blanked := webpack().table.ReplaceAllFunc(text[at:end], func(table []byte) []byte {
			for _, pair := range webpack().pair.FindAllSubmatch(table, -1) {
				id := unquote(pair[1])
				t[id] = append(t[id], unquote(pair[2]))
			}
			return []byte("{}")
		})
		for _, branch := range webpack().branch.FindAllSubmatch(blanked, -1) {
			id := unquote(branch[1])
			t[id] = append(t[id], path.Base(string(branch[2])))
		}
		blanked = webpack().branch.ReplaceAll(blanked, nil)
		text = slices.Concat(text[:at], blanked, text[end:])
	}
	return text
}

// unquote also reads 1e3, as a minifier spells an id of 1000.
func unquote(literal []byte) string {
	if mantissa, exponent, found := bytes.Cut(literal, []byte("e")); found && len(exponent) == 1 && literal[0] >= '1' && literal[0] <= '9' && exponent[0] <= '9' {
		return string(mantissa) + strings.Repeat("0", int(exponent[0]-'0'))
	}
	return strings.Trim(string(literal), `"`)
}

func requestedChunks(text []byte) (ids []string) {
	for _, match := range webpack().request.FindAllSubmatch(text, -1) {
		ids = append(ids, unquote(match[1]))
	}
	return ids
}

func isHash(value string) bool {
	return len(value) >= 8 && strings.Trim(value, "0123456789abcdef") == ""
}

// files returns the scripts and stylesheets of some chunks. One that it misses is not lost: a page
// that loads it is recorded as having done so.
func (t chunkTable) files(ids, code []string) (found []string) {
	for _, id := range ids {
		values, byType := t[id], map[string][]string{}
		for _, name := range code {
			parts := strings.Split(path.Base(name), ".")
			stale := slices.ContainsFunc(parts[1:], func(part string) bool { return isHash(part) && !slices.Contains(values, part) })
			if slices.Contains(values, path.Base(name)) || values != nil && !stale && (parts[0] == id || parts[0] != "1" && slices.Contains(values, parts[0])) {
				byType[path.Ext(name)] = append(byType[path.Ext(name)], name)
			}
		}
		for _, extension := range codeExtensions {
			// Of several, all but one are left over from earlier builds, and only loading tells which.
			if len(byType[extension]) == 1 {
				found = append(found, byType[extension]...)
			}
		}
	}
	return found
}

// Shorter values are flags, or would match names by chance.
const shortestHash = 4

// mentions counts the parts of a file's name that the table holds. No other text has them, so only
// a fall in this count shows that a file which is still there has been superseded.
func (t chunkTable) mentions(name string) (count int) {
	for _, values := range t {
		for _, value := range values {
			if isCode(name) && len(value) >= shortestHash && strings.Contains(name, value) {
				count++
			}
		}
	}
	return count
}
