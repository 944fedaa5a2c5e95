package retention

import (
	"math/bits"
	"path"

	"github.com/onionskin/onionskin/backend/manifest"
)

// shelf numbers a repo's blobs. Builds share nearly all of theirs, so each keeps a bit for a blob
// rather than a pointer for each time that it names one.
type shelf struct {
	objects []*object
	numbers map[manifest.Blob]int
}

// blobSet holds numbers of a shelf.
type blobSet []uint64

func newShelf(blobs map[string]*object) *shelf {
	s := &shelf{numbers: make(map[manifest.Blob]int, len(blobs))}
	for key, o := range blobs {
		s.numbers[manifest.Blob(path.Base(key))], s.objects = len(s.objects), append(s.objects, o)
	}
	return s
}

// claim passes over a blob that the store does not have, as named does.
func (s *shelf) claim(blob manifest.Blob, n need) {
	if i, there := s.numbers[blob]; there {
		s.objects[i].claim(n)
	}
}

// named returns the blobs that a manifest names.
func (s *shelf) named(m *manifest.Build) blobSet {
	set := make(blobSet, (len(s.objects)+63)/64)
	add := func(blob manifest.Blob) {
		if i, there := s.numbers[blob]; there {
			set[i/64] |= 1 << (i % 64)
		}
	}
	add(m.Files)
	for i := range m.Shots {
		for _, blob := range m.Shots[i].Blobs() {
			add(blob)
		}
	}
	return set
}

func (s *shelf) claimAll(set blobSet, n need) {
	for i, word := range set {
		for ; word != 0; word &= word - 1 {
			s.objects[64*i+bits.TrailingZeros64(word)].claim(n)
		}
	}
}
