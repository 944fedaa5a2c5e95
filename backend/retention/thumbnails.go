package retention

import (
	"context"

	"github.com/onionskin/onionskin/backend/manifest"
)

// planThumbnails purges those whose result is gone, even with its whole repo, since they are public.
// A young one stays: its result may be on its way.
func (s *sweep) planThumbnails(ctx context.Context, p *plan, claims map[string]need) error {
	infos, err := s.store.List(ctx, manifest.ThumbnailsFolder)
	if err != nil {
		return err
	}
	for _, info := range infos {
		dir, result, ours := manifest.SplitThumbnailKey(info.Key)
		if !ours || !s.coversRepo(dir) {
			continue
		}
		p.cover(dir, "")
		o := &object{kind: Thumbnail, dir: dir, key: info.Key, live: &info}
		if claims[manifest.ResultKey(dir, result)] == unneeded && isOld(&info, s.start) {
			o.action = Purge
			p.steps = append(p.steps, o)
		} else {
			p.repos[dir].countUnmoved(o)
		}
	}
	return nil
}
