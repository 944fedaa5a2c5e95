package hosting

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"strings"

	"github.com/onionskin/onionskin/backend/manifest"
	"github.com/onionskin/onionskin/backend/store"
)

// marker describes a copy.
type marker struct {
	Commit string `json:"commit"`
	Branch string `json:"branch,omitempty"`
	// Whole is set once every file is in place.
	Whole bool `json:"whole"`
	// Writer tells one publication from another.
	Writer string `json:"writer"`
	// Files has the SHA-256 of each file that is known to be in place.
	Files map[string]string `json:"files"`

	site    site
	version string
}

// readMarker takes a missing or damaged marker for that of an empty copy.
func (h *Host) readMarker(ctx context.Context, s site) (marker, error) {
	data, info, err := store.Read(ctx, h.store, s.markerKey(), manifest.MaxDocumentBytes)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return marker{}, err
	}
	var m marker
	if json.Unmarshal(data, &m) != nil {
		m = marker{}
	}
	m.site, m.version = s, info.Version
	return m, nil
}

// writeMarker replaces the marker of m's version.
func (h *Host) writeMarker(ctx context.Context, m marker) error {
	data, err := json.Marshal(m)
	if err != nil {
		return err
	}
	return h.store.Put(ctx, m.site.markerKey(), data, store.PutOptions{
		ContentType: "application/json", CacheControl: store.Revalidate, IfAbsent: m.version == "", IfVersion: m.version,
	})
}

// siteOf is the inverse of markerKey.
func siteOf(markerKey string) (site, bool) {
	parts := strings.Split(strings.TrimSuffix(markerKey, ".json"), "/")
	if len(parts) != 5 {
		return site{}, false
	}
	s := site{parts[0], parts[2], parts[3], parts[4]}
	return s, s.markerKey() == markerKey && (s.kind == commitKind || s.kind == branchKind) && strings.Trim(s.name, ".") != ""
}
