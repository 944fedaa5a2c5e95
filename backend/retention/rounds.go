package retention

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/onionskin/onionskin/backend/catalog"
	"github.com/onionskin/onionskin/backend/manifest"
	"github.com/onionskin/onionskin/backend/store"
)

// readParts returns the parts of the sharded builds that can still be completed, and the keys
// of the other rounds. Their parts are blobs, which leave like any that nothing names.
func (s *sweep) readParts(ctx context.Context, p *plan, dir string, blobs *shelf) (parts []*build, lapsed []string, err error) {
	infos, err := s.store.List(ctx, dir+"/"+catalog.ShardsFolder)
	if err != nil {
		return nil, nil, err
	}
	infos = slices.DeleteFunc(infos, func(info store.Info) bool { return !isDocument(info.Key) })
	open := map[string]*catalog.Round{}
	err = readAll(ctx, s, infos, nil, func(info store.Info) []string { return []string{info.Key} }, catalog.DecodeRound, func(info store.Info, round *catalog.Round) error {
		if manifest.RepoDir(round.Repo) != dir {
			return fmt.Errorf("it belongs to the repo %q", round.Repo)
		}
		p.cover(dir, round.Repo)
		covered := s.Project == "" || s.Project == round.Project
		if covered && isOld(&info, s.start.Add(-catalog.RoundLife)) {
			lapsed = append(lapsed, info.Key)
		} else {
			open[info.Key] = round
		}
		return nil
	})
	if err != nil {
		return nil, nil, err
	}
	// What a CI run leaves for its other steps lapses too. It does not say whose project it is.
	hints, err := s.store.List(ctx, dir+"/"+manifest.PendingFolder)
	if err != nil {
		return nil, nil, err
	}
	for _, hint := range hints {
		if s.Project == "" && isDocument(hint.Key) && isOld(&hint, s.start.Add(-catalog.RoundLife)) {
			lapsed = append(lapsed, hint.Key)
		}
	}
	for key, round := range open {
		for _, share := range round.Shares {
			if share.Part == "" {
				continue
			}
			part, err := s.catalog.Repo(round.Repo).Part(ctx, share.Part)
			if errors.Is(err, fs.ErrNotExist) {
				continue
			} else if err != nil {
				return nil, nil, fmt.Errorf("cannot tell which blobs %s needs: %w", key, err)
			}
			blobs.claim(share.Part, kept)
			parts = append(parts, newBuild(&object{key: key}, part, blobs))
		}
	}
	return parts, lapsed, nil
}
