package retention

import (
	"context"
	"slices"

	"github.com/onionskin/onionskin/backend/manifest"
)

// regrets reports whether a result or pointer now keeps a build that a plan has trashed. It reads no
// manifest, and those are nearly all that a second plan would cost.
func (s *sweep) regrets(ctx context.Context, p *plan) (bool, error) {
	trashed := slices.DeleteFunc(slices.Clone(p.steps), func(o *object) bool { return o.kind != Build || o.action != Trash })
	if len(trashed) == 0 {
		return false, nil
	}
	_, claims, err := s.readClaims(ctx, newPlan())
	if err != nil {
		return false, err
	}
	read := map[string]bool{}
	for _, o := range trashed {
		if !read[o.dir] {
			if read[o.dir], err = true, s.claimPointedAt(ctx, o.dir, claims); err != nil {
				return false, err
			}
		}
		if claims[o.key] == kept {
			return true, nil
		}
	}
	return false, nil
}

func (s *sweep) claimPointedAt(ctx context.Context, dir string, claims map[string]need) error {
	pointers, err := readRecords(ctx, s, dir, manifest.BaselinesFolder, manifest.DecodePointer)
	for _, id := range s.pointedAt(pointers) {
		claims[manifest.BuildKey(dir, id)] = kept
	}
	return err
}
