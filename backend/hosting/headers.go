package hosting

import (
	"cmp"
	"mime"
	"path"
	"regexp"
	"strings"
	"sync"

	"github.com/onionskin/onionskin/backend/store"
)

// hashedName matches the scripts and styles that Vite and webpack name by their content. Vite's
// hash is eight characters of base64.
var hashedName = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^assets/[^/]+-([\w-]{8})\.(?:js|css)$|^[^/]+\.([0-9a-f]{8,})\.iframe\.bundle\.js$`)
})

// headers depend on the name alone, so they hold for a copy in another folder.
func headers(name string) store.PutOptions {
	options := store.PutOptions{ContentType: ContentType(name), CacheControl: store.Revalidate}
	// A plain word, as in theme-defaults.css, is not taken for a hash.
	if m := hashedName().FindStringSubmatch(name); m != nil && (m[2] != "" || m[1][1:] != strings.ToLower(m[1][1:])) {
		options.CacheControl = store.Immutable
	}
	return options
}

// ContentType spells out the types that Go's table lacks, or that a machine's own can get wrong.
func ContentType(name string) string {
	switch extension := strings.ToLower(path.Ext(name)); extension {
	case ".js", ".mjs", ".cjs":
		return "text/javascript; charset=utf-8"
	case ".css":
		return "text/css; charset=utf-8"
	case ".map":
		return "application/json"
	case ".woff", ".woff2", ".ttf", ".otf":
		return "font/" + extension[1:]
	default:
		return cmp.Or(mime.TypeByExtension(extension), "application/octet-stream")
	}
}
