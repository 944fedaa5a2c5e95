package capture

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"net/url"
	"path"
	"strings"
	"sync"

	"github.com/klauspost/compress/flate"
	"github.com/zeebo/xxh3"

	"github.com/onionskin/onionskin/backend/cause"
)

// elements is what a page says of the things in its shot. See inpage/elements.ts.
type elements struct {
	// Styles and Elements are JSON, which is passed on as it is.
	Styles   string   `json:"styles"`
	Elements string   `json:"elements"`
	URLs     []string `json:"urls"`
}

// imageHashes holds the digest of each image that was handed to the browser, by its address.
type imageHashes struct{ sync.Map }

func (h *imageHashes) add(address string, body []byte) {
	h.Store(address, fmt.Sprintf("%08x", uint32(xxh3.Hash(body))))
}

// identify keeps only the last part of an address, since the rest may hold a secret.
func (h *imageHashes) identify(address string) cause.Image {
	if hash, inline := strings.CutPrefix(address, "data:"); inline {
		return cause.Image{Name: "inline", Hash: hash}
	}
	address, _, _ = strings.Cut(address, "#")
	image := cause.Image{Name: "image"}
	if u, err := url.Parse(address); err == nil {
		image.Name = cmp.Or(strings.Trim(path.Base(u.Path), "./"), image.Name)
	}
	if hash, known := h.Load(address); known {
		image.Hash = hash.(string)
	}
	return image
}

var deflaters = sync.Pool{New: func() any {
	w, _ := flate.NewWriter(nil, flate.BestSpeed)
	return w
}}

// encode returns the stored record, or nil if the page gave none that can be read.
func (e *elements) encode(scale float64, hashes *imageHashes) []byte {
	record := struct {
		Scale    float64         `json:"scale"`
		Images   []cause.Image   `json:"images"`
		Styles   json.RawMessage `json:"styles"`
		Elements json.RawMessage `json:"elements"`
	}{scale, []cause.Image{}, json.RawMessage(e.Styles), json.RawMessage(e.Elements)}
	for _, address := range e.URLs {
		record.Images = append(record.Images, hashes.identify(address))
	}
	var out bytes.Buffer
	w := deflaters.Get().(*flate.Writer)
	defer deflaters.Put(w)
	w.Reset(&out)
	if cmp.Or(json.NewEncoder(w).Encode(record), w.Close()) != nil {
		return nil
	}
	return out.Bytes()
}
