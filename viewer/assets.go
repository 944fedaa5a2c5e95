// Package viewer holds the built frontend and its WASM engine. It serves them beside a store, or
// publishes them into it.
package viewer

import (
	"crypto/sha256"
	"embed"
	"encoding/hex"
	"path"
	"strings"
	"sync"

	"github.com/onionskin/onionskin/backend/manifest"
)

//go:generate go run ./bundle

//go:embed dist/app.css dist/app.js dist/engine.wasm.gz dist/icon.svg dist/worker.js
var dist embed.FS

//go:embed dist/index.html
var pageTemplate string

// Host tells the page what serves it.
type Host string

// The ways in which the viewer runs.
const (
	Static  Host = "static"
	Live    Host = "live"
	Desktop Host = "desktop"
	Server  Host = "server"
)

const (
	htmlType   = "text/html; charset=utf-8"
	jsonType   = "application/json"
	opaqueType = "application/octet-stream"
)

// assetTypes is fixed, because the mime package answers differently from one machine to the next.
var assetTypes = map[string]string{
	".css": "text/css; charset=utf-8",
	".js":  "text/javascript; charset=utf-8",
	".svg": "image/svg+xml",
	".gz":  "application/gzip",
}

type assets struct {
	// folder is named after the files' content. So they can be cached for ever, and a page never
	// meets the engine of another version.
	folder string
	files  map[string][]byte
}

var loadAssets = sync.OnceValue(func() assets {
	digest := sha256.New()
	files := map[string][]byte{}
	// Reading what was embedded cannot fail.
	entries, _ := dist.ReadDir("dist")
	for _, entry := range entries {
		files[entry.Name()], _ = dist.ReadFile("dist/" + entry.Name())
		digest.Write(files[entry.Name()])
	}
	return assets{path.Join(manifest.ViewerFolder, hex.EncodeToString(digest.Sum(nil)[:6])), files}
})

// StaticFiles returns, by path, the files of a viewer that is hosted apart from any store.
func StaticFiles() map[string][]byte {
	files := map[string][]byte{manifest.ViewerPageKey: page(Static)}
	for name, data := range loadAssets().files {
		files[path.Join(loadAssets().folder, name)] = data
	}
	return files
}

func page(host Host) []byte {
	return []byte(strings.NewReplacer("{{host}}", string(host), "{{assets}}", loadAssets().folder).Replace(pageTemplate))
}
