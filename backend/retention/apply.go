package retention

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"path"

	"github.com/onionskin/onionskin/backend/manifest"
	"github.com/onionskin/onionskin/backend/store"
)

type stage struct {
	action Action
	kind   Kind
}

// stages are in the order that leaves nothing naming an absent object, wherever a sweep stops.
// Purging is first because it alone needs no room, so it works on a disk that is full.
var stages = []stage{
	{Purge, Result}, {Purge, Build}, {Purge, Blob}, {Purge, Thumbnail},
	{Restore, Blob}, {Restore, Build}, {Restore, Result},
	{Tidy, Blob}, {Tidy, Build}, {Tidy, Result},
	{Trash, Result}, {Trash, Build}, {Trash, Blob},
}

func (s *sweep) apply(ctx context.Context, steps []*object) error {
	byStage := map[stage][]*object{}
	for _, o := range steps {
		at := stage{o.action, o.kind}
		byStage[at] = append(byStage[at], o)
	}
	for _, stage := range stages {
		if err := store.Each(ctx, byStage[stage], (*object).size, s.act); err != nil {
			return err
		}
	}
	return nil
}

func (s *sweep) act(ctx context.Context, o *object) error {
	if o.kind == Thumbnail {
		return s.delete(ctx, o.key)
	}
	switch o.action {
	case Trash:
		err := s.copy(ctx, o, o.trashKey, o.key)
		if errors.Is(err, fs.ErrNotExist) {
			return nil // Another sweep was first.
		} else if err != nil {
			return err
		}
		return s.delete(ctx, o.key)
	case Restore, Tidy:
		// A young copy stays in the trash: the sweep that put it there may be about to delete the other.
		if err := s.copy(ctx, o, o.key, o.places()...); err != nil || !isOld(o.trashed, s.start) {
			return err
		}
	}
	return s.delete(ctx, o.trashKey)
}

// copy writes the first of the keys from that exists to the key to, which makes that one young.
func (s *sweep) copy(ctx context.Context, o *object, to string, from ...string) error {
	data, _, err := s.readFirst(ctx, math.MaxInt32, from...)
	if err != nil {
		return err
	}
	options := store.PutOptions{ContentType: "application/json", CacheControl: store.Immutable}
	if o.kind == Blob {
		options.ContentType = manifest.Blob(path.Base(o.key)).ContentType()
	}
	return s.store.Put(ctx, to, data, options)
}

func (s *sweep) delete(ctx context.Context, key string) error {
	if s.now().Sub(s.start) > maxRun {
		return fmt.Errorf("its plan is more than %.0f hours old", maxRun.Hours())
	}
	return s.store.Delete(ctx, key)
}
