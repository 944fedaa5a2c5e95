package export

import (
	"crypto/sha256"
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

const (
	extension = ".png"
	// maxStem leaves room for the digest, and for the folder within Windows' limit on a path.
	maxStem = 150
	// digestMark cannot occur in a stem, so a name with a digest is never another's plain name.
	digestMark = "="
)

// Names returns a relative, slash-separated file name for each shot key. No two are the same file,
// even on a disk that ignores case or Unicode form.
//
// A key is its own name where that is safe. Otherwise, or if two would meet, a digest of the key is
// added. So a shot keeps its name from build to build, and two exports can be compared.
func Names(keys []string) []string {
	names := make([]string, len(keys))
	claims := make(map[string]int, len(keys))
	for i, key := range keys {
		stem, ext := split(key)
		if safe := sanitise(stem); safe == stem {
			names[i] = stem + ext
			claims[fold(names[i])]++
		}
	}
	for i, key := range keys {
		if claims[fold(names[i])] != 1 {
			stem, _ := split(key)
			digest := sha256.Sum256([]byte(key))
			names[i] = fmt.Sprintf("%s%s%x%s", sanitise(stem), digestMark, digest[:6], extension)
		}
	}
	return names
}

// split drops a page's leading slash, and does not give an imported image a second extension.
func split(key string) (stem, ext string) {
	stem = strings.TrimPrefix(key, "/")
	if ext = path.Ext(stem); strings.EqualFold(ext, extension) {
		return strings.TrimSuffix(stem, ext), ext
	}
	return stem, extension
}

func fold(name string) string {
	return norm.NFD.String(strings.ToLower(strings.ToUpper(norm.NFD.String(name))))
}

func sanitise(stem string) string {
	stem = strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark) || strings.ContainsRune("/ ._-+@~,()", r) {
			return r
		}
		return '_'
	}, stem)
	if len(stem) > maxStem {
		stem = strings.ToValidUTF8(stem[:maxStem], "")
	}
	segments := strings.Split(stem, "/")
	for i, segment := range segments {
		// Dots at either end would hide a file or leave the folder, and Windows drops trailing ones.
		segment = strings.Trim(segment, ". ")
		if segment == "" || isDevice(segment) {
			segment = "_" + segment
		}
		if i < len(segments)-1 && strings.EqualFold(path.Ext(segment), extension) {
			// This folder could take the place of a file.
			segment += "_"
		}
		segments[i] = segment
	}
	return strings.Join(segments, "/")
}

// isDevice reports whether Windows reserves a name, as it does whatever the extension.
func isDevice(segment string) bool {
	name, _, _ := strings.Cut(strings.ToLower(segment), ".")
	name = strings.TrimRight(name, " ")
	port := strings.TrimRightFunc(name, unicode.IsNumber)
	return slices.Contains([]string{"con", "prn", "aux", "nul"}, name) || (port != name && (port == "com" || port == "lpt"))
}
