package affected

import (
	"bytes"
)

// takeImporters removes the entries by which Storybook's entry script imports each stories file,
// and keeps each as a node of its own. Otherwise a new file, or a change in any, would be a change
// to all. The two forms are:
//
//	Vite     "./a.stories.js":()=>preload(()=>import("./a.stories-HASH.js"),…)
//	webpack  "./a.stories":["./src/a.stories.js",12,34]
func (g *graph) takeImporters(text []byte) []byte {
	if g.storyFiles == nil {
		return text
	}
	var kept []byte
	taken := 0
	for at := 0; ; {
		found := bytes.Index(text[at:], []byte(`".`))
		if found < 0 {
			return append(kept, text[taken:]...)
		}
		start := at + found
		key, rest, _ := bytes.Cut(text[start+1:], []byte(`"`))
		at = start + 2
		if !bytes.HasPrefix(rest, []byte(":")) {
			continue
		}
		module, isList := bytes.CutPrefix(rest, []byte(`:["`))
		if isList {
			key, _, _ = bytes.Cut(module, []byte(`"`))
		}
		if !g.storyFiles[string(key)] {
			continue
		}
		value := rest[:expressionLength(rest)]
		importer := &node{name: string(key)}
		switch {
		case isList:
			for _, id := range webpack().id.FindAll(value[min(len(value), len(`:["`)+len(key)+1):], -1) {
				importer.chunkIDs = append(importer.chunkIDs, unquote(id))
			}
		case bytes.Contains(value, []byte("import(")):
			// Only the files count. The minifier renames the helper that the entry calls.
			importer.refs = g.parse("", value).refs
		}
		if len(importer.refs)+len(importer.chunkIDs) == 0 {
			continue
		}
		g.importers[string(key)] = importer
		kept = append(kept, text[taken:start]...)
		at = len(text) - len(rest) + len(value)
		if at < len(text) && text[at] == ',' {
			at++
		}
		taken = at
	}
}

// expressionLength finds where minified text reaches a comma, a semicolon or a closing bracket
// that is not inside a string or brackets of its own.
func expressionLength(text []byte) int {
	depth := 0
	for i := 0; i < len(text); i++ {
		switch c := text[i]; c {
		case '"', '\'', '`':
			for i++; i < len(text) && text[i] != c; i++ {
				if text[i] == '\\' {
					i++
				}
			}
		case '(', '[', '{':
			depth++
		case ')', ']', '}':
			if depth--; depth < 0 {
				return i
			}
		case ',', ';':
			if depth == 0 {
				return i
			}
		}
	}
	return len(text)
}
