// Package thumbnail makes the small pictures of a pull request's comment, and stores them where
// anyone who has their address may read them.
package thumbnail

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/hex"
	"errors"
	"fmt"
	"image/png"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/onionskin/onionskin/backend/catalog"
	"github.com/onionskin/onionskin/backend/compare"
	"github.com/onionskin/onionskin/backend/manifest"
	"github.com/onionskin/onionskin/backend/pixel"
	"github.com/onionskin/onionskin/backend/review"
	"github.com/onionskin/onionskin/backend/store"
)

const (
	// perStatus keeps the pictures of all three sections well within a comment's size.
	perStatus = 12
	parallel  = 8
)

// URLs locate a shot's thumbnails. An added shot has no Before, and a deleted one no After.
type URLs struct {
	Before, After string
	// Width is the one to show them at, in CSS pixels, or 0 for their own.
	Width int
}

// Publish stores thumbnails for the first few changed, added and removed shots, and returns them by
// shot key. With an error it still returns those that succeeded. Without a publicURL it does nothing.
func Publish(ctx context.Context, cat *catalog.Catalog, c *compare.Comparison, resultID, publicURL string) (map[string]URLs, error) {
	published := map[string]URLs{}
	if publicURL == "" {
		return published, nil
	}
	if !manifest.ValidID(resultID) {
		return published, fmt.Errorf("no thumbnails were made: %q is not a result's id", resultID)
	}
	p := publisher{cat.Store(), cat.Repo(c.BaseBuild.Repo), cat.Repo(c.HeadBuild.Repo), resultID, strings.TrimRight(publicURL, "/")}
	pairs := choose(c)
	failures := make([]error, len(pairs))
	var mu sync.Mutex
	var group errgroup.Group
	group.SetLimit(parallel)
	for i, pair := range pairs {
		group.Go(func() error {
			urls, err := p.publish(ctx, pair)
			if err != nil {
				failures[i] = fmt.Errorf("no thumbnail for %q: %w", pair.Key, err)
				return nil
			}
			mu.Lock()
			defer mu.Unlock()
			published[pair.Key] = urls
			return nil
		})
	}
	return published, errors.Join(group.Wait(), errors.Join(failures...))
}

// choose prefers the shots that still need a look.
func choose(c *compare.Comparison) (pairs []*compare.Pair) {
	room := map[compare.Status]int{compare.Changed: perStatus, compare.Added: perStatus, compare.Removed: perStatus}
	for _, accepted := range []bool{false, true} {
		for _, pair := range c.Shots {
			// A removed shot may have failed in the base.
			pictured := pair.Status != compare.Removed || pair.Base.HasImage()
			if room[pair.Status] > 0 && pictured && (pair.Verdict == manifest.Accepted) == accepted {
				room[pair.Status]--
				pairs = append(pairs, pair)
			}
		}
	}
	return pairs
}

type publisher struct {
	store               store.Store
	base, head          *catalog.Repo
	resultID, publicURL string
}

func (p publisher) publish(ctx context.Context, pair *compare.Pair) (urls URLs, err error) {
	var area pixel.Box
	if pair.Status == compare.Changed {
		area = aroundChange(pair.Regions, max(pair.Base.Width, pair.Head.Width), max(pair.Base.Height, pair.Head.Height))
	}
	if pair.Status != compare.Added {
		if urls.Before, urls.Width, err = p.side(ctx, p.base, pair.Base, area); err != nil {
			return urls, err
		}
	}
	if pair.Status != compare.Removed {
		urls.After, urls.Width, err = p.side(ctx, p.head, pair.Head, area)
	}
	return urls, err
}

// side stores a picture of an area of a shot or, for the zero area, of all its content.
func (p publisher) side(ctx context.Context, repo *catalog.Repo, shot *manifest.Shot, area pixel.Box) (url string, width int, err error) {
	data, err := review.Image(ctx, repo, shot)
	if err != nil {
		return "", 0, err
	}
	if area == (pixel.Box{}) {
		if area, err = aroundContent(data, shot.Width, shot.Height); err != nil {
			return "", 0, err
		}
	}
	picture, err := shrink(data, area)
	if err != nil {
		return "", 0, err
	}
	var encoded bytes.Buffer
	if err := png.Encode(&encoded, picture); err != nil {
		return "", 0, err
	}
	var name [manifest.ThumbnailNameBytes]byte
	_, _ = rand.Read(name[:]) // It never fails.
	key := manifest.ThumbnailKey(p.head.Dir(), p.resultID, hex.EncodeToString(name[:]))
	err = p.store.Put(ctx, key, encoded.Bytes(), store.PutOptions{ContentType: "image/png", CacheControl: store.Immutable})
	return p.publicURL + "/" + key, shownWidth(area), err
}
