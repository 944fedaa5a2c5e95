package manifest

import (
	"encoding/hex"
	"hash/fnv"
	"strings"
)

const (
	alphanumerics = "abcdefghijklmnopqrstuvwxyz0123456789"
	maxPlainName  = 64
	maxSlug       = 45
)

// Segment turns any name into one key segment of at most 64 characters from [a-z0-9._-], which
// needs no further escaping on a case-insensitive disk, on Windows, in S3 or in a URL.
//
// A plain name only has its slashes written as "--": acme/web is acme--web. Any other name
// becomes a readable slug, "---" and a 64-bit digest of the name. The empty name is "_".
func Segment(name string) string {
	if name == "" {
		return "_"
	}
	if spelled := strings.ReplaceAll(name, "/", "--"); len(spelled) <= maxPlainName && isPlain(name) {
		return spelled
	}
	digest := fnv.New64a()
	digest.Write([]byte(name))
	return slug(name) + "---" + hex.EncodeToString(digest.Sum(nil))
}

// isPlain admits no hyphen beside another or beside a slash, so "--" can only be a slash and "---"
// never occurs. It admits no dot before the first slash, which rules out the files at the root of
// a store and Windows device names with an extension.
func isPlain(name string) bool {
	owner, _, _ := strings.Cut(name, "/")
	if strings.Contains(owner, ".") || strings.Contains(name, "--") || isDevice(name) {
		return false
	}
	for part := range strings.SplitSeq(name, "/") {
		if part == "" || !only(part, alphanumerics+"._-") || strings.Trim(part, "._-") != part {
			return false
		}
	}
	return true
}

// isDevice reports whether Windows reserves the name.
func isDevice(name string) bool {
	switch name {
	case "con", "prn", "aux", "nul":
		return true
	}
	return len(name) == 4 && (name[:3] == "com" || name[:3] == "lpt") && only(name[3:], "0123456789")
}

// slug keeps only ASCII letters and digits, so it does not depend on a version of Unicode.
func slug(name string) string {
	var out []byte
	for i := 0; i < len(name) && len(out) < maxSlug; i++ {
		switch c := name[i]; {
		case 'A' <= c && c <= 'Z':
			out = append(out, c-'A'+'a')
		case strings.IndexByte(alphanumerics, c) >= 0:
			out = append(out, c)
		case len(out) > 0 && out[len(out)-1] != '-':
			out = append(out, '-')
		}
	}
	if len(out) == 0 {
		return "x"
	}
	return strings.TrimSuffix(string(out), "-")
}
