package catalog

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"time"

	"github.com/onionskin/onionskin/backend/manifest"
	"github.com/onionskin/onionskin/backend/store"
)

const (
	// ShardsFolder holds a repo's rounds.
	ShardsFolder = "shards"
	// RoundLife is how long after its last change a round can be resumed.
	RoundLife = 7 * 24 * time.Hour
)

// Round is where the shards of one build meet: their plan, and the parts that are in.
type Round struct {
	Format  int    `json:"format"`
	Repo    string `json:"repo"`
	Project string `json:"project,omitempty"`
	// ID tells this plan from another that takes its key.
	ID string `json:"id"`
	// Terms are what all shards must agree on, by name.
	Terms  map[string]string `json:"terms"`
	Shares []Share           `json:"shares"`
	// Build is the id that the merged build was last given.
	Build string `json:"build,omitempty"`
	// ChangedAt is the store's time of the last write.
	ChangedAt time.Time `json:"-"`
}

// Share is one shard's place in a round.
type Share struct {
	Subjects []string `json:"subjects"`
	Started  bool     `json:"started,omitempty"`
	// Part is the manifest of these subjects, once they are shot.
	Part manifest.Blob `json:"part,omitempty"`
}

// DecodeRound parses and validates a round.
func DecodeRound(data []byte) (*Round, error) {
	if _, err := manifest.DecodeMarker(data); err != nil {
		return nil, err
	}
	round := &Round{}
	if err := json.Unmarshal(data, round); err != nil {
		return nil, fmt.Errorf("damaged JSON: %w", err)
	}
	return round, nil
}

// UpdateRound changes a round by compare-and-swap, so change may be called several times. It gets nil
// if there is no round by that name.
func (r *Repo) UpdateRound(ctx context.Context, name string, change func(*Round) (*Round, error)) (round *Round, err error) {
	if err := r.catalog.Create(ctx); err != nil {
		return nil, err
	}
	key := path.Join(r.dir, ShardsFolder, manifest.Segment(name)+".json")
	err = store.RetryConflicts(ctx, func() error {
		old, info, err := read(ctx, r.catalog.store, key, DecodeRound)
		if err == nil {
			old.ChangedAt = info.Modified
		} else if !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		if round, err = change(old); err != nil {
			return err
		}
		round.Format, round.Repo, round.ID = manifest.Format, r.name, cmp.Or(round.ID, NewID(time.Now()))
		return r.catalog.write(ctx, key, round, store.PutOptions{CacheControl: store.Revalidate, IfAbsent: old == nil, IfVersion: info.Version})
	})
	return round, err
}

// PutPart completes a shard's manifest as PutBuild does, but stores it as a blob, where nothing
// takes it for a build.
func (r *Repo) PutPart(ctx context.Context, part *manifest.Build) (manifest.Blob, error) {
	r.complete(part)
	text, err := json.Marshal(part)
	if err := cmp.Or(part.Validate(), err); err != nil {
		return "", fmt.Errorf("cannot store the part: %w", err)
	}
	return r.PutBlob(ctx, text, "")
}

// Part reads a shard's manifest.
func (r *Repo) Part(ctx context.Context, blob manifest.Blob) (*manifest.Build, error) {
	text, err := r.ReadBlob(ctx, blob)
	if err != nil {
		return nil, err
	}
	return manifest.DecodeBuild(text)
}
