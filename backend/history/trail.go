package history

import (
	"time"

	"github.com/onionskin/onionskin/backend/manifest"
)

// Trail is all that a window says of one variant of a shot.
type Trail struct {
	Key string `json:"key"`
	// Changes are newest first. LeftOut counts the builds that they are not drawn from.
	Changes   []*Change  `json:"changes"`
	LeftOut   Exclusions `json:"leftOut"`
	Stability *Stability `json:"stability"`
}

// Trace follows a key through the readings of a window, which are newest first. With pinned, the
// first is the build whose stability is judged.
func Trace(readings []*Reading, key string, pinned bool) *Trail {
	sightings := make([]*Sighting, len(readings))
	for i, r := range readings {
		sightings[i] = Sight(r, key)
	}
	t := &Trail{Key: key, Stability: judge(sightings[:min(len(sightings), MaxBuilds)], pinned)}
	t.Changes, t.LeftOut = changes(sightings)
	return t
}

// Sighting is a shot in one build.
type Sighting struct {
	Build     string    `json:"build"`
	CreatedAt time.Time `json:"createdAt"`
	Label     string    `json:"label,omitempty"`
	Commit    string    `json:"commit,omitempty"`
	Subject   string    `json:"subject,omitempty"`
	Author    string    `json:"author,omitempty"`
	PixelHash string    `json:"pixelHash,omitempty"`
	// Shot is nil if the build does not have it.
	Shot    *manifest.Shot `json:"-"`
	Reading *Reading       `json:"-"`
}

// Sight looks for a key in a build.
func Sight(r *Reading, key string) *Sighting {
	s := &Sighting{Build: r.ID, CreatedAt: r.CreatedAt, Label: r.Label, Commit: r.Commit, Subject: r.Subject, Author: r.Author, Shot: r.find(key), Reading: r}
	if s.Shot != nil && s.Shot.HasImage() {
		s.PixelHash = s.Shot.PixelHash
	}
	return s
}

// silence says why a sighting tells nothing of its commit, or is empty.
func (s *Sighting) silence() string {
	switch r := s.Reading; {
	case r.Error != "":
		return "with an unreadable manifest"
	case r.Fork:
		return "from a fork"
	case r.Derived != nil:
		return "put together from other builds"
	case r.Dirty:
		return "with uncommitted changes"
	case s.Shot != nil && s.Shot.Status == manifest.Skipped:
		return "with the shot skipped"
	}
	return ""
}

// Exclusion counts the builds that were left out for one reason.
type Exclusion struct {
	// Reason reads on from a count of builds.
	Reason string `json:"reason"`
	Builds int    `json:"builds"`
}

// Exclusions are in the order in which their reasons were met.
type Exclusions []Exclusion

func (all *Exclusions) add(reason string) {
	for i := range *all {
		if e := &(*all)[i]; e.Reason == reason {
			e.Builds++
			return
		}
	}
	*all = append(*all, Exclusion{reason, 1})
}
