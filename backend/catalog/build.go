package catalog

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"github.com/onionskin/onionskin/backend/manifest"
	"github.com/onionskin/onionskin/backend/store"
)

// PutBuild completes a build and stores its manifest. The blobs that it names must be stored first.
// It sets Format, Repo, Counts and Fingerprint, and ID and CreatedAt unless they are set; it sorts
// the shots and scrubs the build's URLs. An id that is taken gives store.ErrConflict.
func (r *Repo) PutBuild(ctx context.Context, b *manifest.Build) error {
	r.complete(b)
	return r.putFact(ctx, "build", manifest.BuildKey(r.dir, b.ID), b)
}

func (r *Repo) complete(b *manifest.Build) {
	r.stamp(&b.Format, &b.ID, &b.Repo, &b.CreatedAt)
	if b.Shots == nil {
		b.Shots = []manifest.Shot{}
	}
	slices.SortFunc(b.Shots, func(x, y manifest.Shot) int { return cmp.Compare(x.Key, y.Key) })
	b.Counts, b.Fingerprint = count(b.Shots), Fingerprint(b.Environment)
	b.CommitURL, b.LiveURL = ScrubURL(b.CommitURL), ScrubURL(b.LiveURL)
	if b.Run != nil {
		b.Run.URL = ScrubURL(b.Run.URL)
	}
}

// Build reads a build by its id. A missing one is an error that matches fs.ErrNotExist.
func (r *Repo) Build(ctx context.Context, id string) (*manifest.Build, error) {
	if !manifest.ValidID(id) {
		return nil, fmt.Errorf("%q is not the id of a build: %w", id, fs.ErrNotExist)
	}
	key := manifest.BuildKey(r.dir, id)
	b, _, err := read(ctx, r.catalog.store, key, manifest.DecodeBuild)
	if err != nil {
		return nil, err
	}
	if err := r.checkHome(key, id, b.Repo, b.ID); err != nil {
		return nil, err
	}
	return b, nil
}

// Manifest returns the bytes of a listed build, for a reader that decodes only a part of it.
func (r *Repo) Manifest(ctx context.Context, id string) ([]byte, error) {
	data, _, err := store.Read(ctx, r.catalog.store, manifest.BuildKey(r.dir, id), manifest.MaxDocumentBytes)
	return data, err
}

// Fingerprint digests an environment. An empty one has no fingerprint. What is under "TARGET/" is left
// out, so that a baseline outlives the adding of a browser target.
func Fingerprint(environment map[string]string) string {
	const bytesKept = 8
	if len(environment) == 0 {
		return ""
	}
	var text []byte
	for _, name := range slices.Sorted(maps.Keys(environment)) {
		if !strings.Contains(name, "/") {
			text = fmt.Appendf(text, "%d:%s%d:%s", len(name), name, len(environment[name]), environment[name])
		}
	}
	sum := sha256.Sum256(text)
	return hex.EncodeToString(sum[:bytesKept])
}

func count(shots []manifest.Shot) (counts manifest.BuildCounts) {
	for i := range shots {
		switch shots[i].Status {
		case manifest.Captured:
			counts.Captured++
		case manifest.Inherited:
			counts.Inherited++
		case manifest.Skipped:
			counts.Skipped++
		case manifest.Failed:
			counts.Failed++
		}
	}
	return counts
}
