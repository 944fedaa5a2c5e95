package compare

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/onionskin/onionskin/backend/manifest"
)

// likeness is what a removed and an added shot must share, besides their pixels, to be one rename.
type likeness struct {
	variant manifest.Variant
	text    string
}

// likenesses go from the most telling to the least, so that shots which look the same are first told
// apart by name and variant.
var likenesses = []func(*manifest.Shot) likeness{
	func(s *manifest.Shot) likeness { return likeness{s.Variant, ownName(s)} },
	func(s *manifest.Shot) likeness { return likeness{text: s.ID} },
	func(s *manifest.Shot) likeness { return likeness{s.Variant, cmp.Or(s.Group, path.Dir(s.ID))} },
	func(s *manifest.Shot) likeness { return likeness{variant: s.Variant} },
	func(*manifest.Shot) likeness { return likeness{} },
}

// ownName is the part of an id that moving its file leaves alone: a story's export, or a file's name.
func ownName(shot *manifest.Shot) string {
	if _, story, ok := strings.Cut(shot.ID, "--"); ok && !strings.Contains(shot.ID, "/") {
		return story
	}
	return path.Base(shot.ID)
}

// joinRenames makes one pair of each removed and added shot that can only be each other.
func joinRenames(pairs []*Pair, base *manifest.Build) []*Pair {
	type identity struct {
		pixels string
		likeness
	}
	type candidates struct{ removed, added []*Pair }
	joined := map[*Pair]bool{}
	for _, likenessOf := range likenesses {
		alike := map[identity]candidates{}
		for _, pair := range pairs {
			shot := cmp.Or(pair.Base, pair.Head)
			if (pair.Status != Removed && pair.Status != Added) || shot.PixelHash == "" || joined[pair] {
				continue
			}
			id := identity{shot.PixelHash, likenessOf(shot)}
			found := alike[id]
			if pair.Status == Removed {
				found.removed = append(found.removed, pair)
			} else {
				found.added = append(found.added, pair)
			}
			alike[id] = found
		}
		for _, found := range alike {
			if len(found.removed) == 1 && len(found.added) == 1 {
				old, pair := found.removed[0], found.added[0]
				pair.Status, pair.Base, pair.RenamedFrom = Renamed, old.Base, old.Key
				pair.noteLoosened(base)
				joined[old] = true
			}
		}
	}
	return slices.DeleteFunc(pairs, func(p *Pair) bool { return joined[p] })
}
