package affected

import (
	"bytes"
	"encoding/json"
	"path"
	"strconv"
)

const viteCall = "__vite__mapDeps("

// The table's opening, in the spellings of Vite 5.0 to 8.
var viteTables = []string{"m.f=[", "viteFileDeps = [", "__vite__fileDeps=["}

// inlineViteDeps removes the table of files that Vite preloads for each dynamic import, which
// changes with any import anywhere. Each use of it keeps its stylesheets: scripts are imported by
// name anyway. Text that it does not recognise stays, and so counts in full.
func inlineViteDeps(text []byte) []byte {
	if !bytes.Contains(text, []byte(viteCall)) {
		return text
	}
	var table []string
	for _, opening := range viteTables {
		if at := bytes.Index(text, []byte(opening)); at >= 0 && table == nil {
			at += len(opening) - 1
			if size, ok := decodeAt(text[at:], &table); ok {
				text = append(text[:at:at], text[at+size:]...)
			} else {
				table = nil
			}
		}
	}
	pieces := bytes.Split(text, []byte(viteCall))
	for i := 1; i < len(pieces) && table != nil; i++ {
		var indexes []uint
		size, ok := decodeAt(pieces[i], &indexes)
		if !ok {
			continue
		}
		var sheets []byte
		for _, index := range indexes {
			if index < uint(len(table)) && path.Ext(table[index]) != ".js" {
				sheets = strconv.AppendQuote(sheets, table[index])
			}
		}
		pieces[i] = append(sheets, pieces[i][size:]...)
	}
	return bytes.Join(pieces, []byte(viteCall))
}

func decodeAt(text []byte, value any) (size int, ok bool) {
	decoder := json.NewDecoder(bytes.NewReader(text))
	err := decoder.Decode(value)
	return int(decoder.InputOffset()), err == nil
}
