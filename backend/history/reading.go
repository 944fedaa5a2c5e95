package history

import (
	"fmt"
	"strings"

	"github.com/onionskin/onionskin/backend/codec"
	"github.com/onionskin/onionskin/backend/manifest"
)

// Reading is a build cut down to the shots of one subject.
type Reading struct {
	manifest.Build
	// Error is why the build could not be read. Only its BuildInfo is known then.
	Error string `json:"error,omitempty"`
}

// undecoded is the JSON of a shot. It is a part of the manifest's bytes.
type undecoded struct{ source []byte }

func (u *undecoded) UnmarshalJSON(source []byte) error {
	u.source = source
	return nil
}

// Read takes from a build's manifest what it says of name, which is a shot's id or key. The other
// shots are nearly all of its bytes, and are only stepped over.
func Read(info *manifest.BuildInfo, data []byte, name string) *Reading {
	r := &Reading{Build: manifest.Build{BuildInfo: *info}}
	if err := r.decode(data, name); err != nil {
		return Unread(info, err)
	}
	return r
}

// Unread stands for a build whose manifest could not be read.
func Unread(info *manifest.BuildInfo, cause error) *Reading {
	return &Reading{Build: manifest.Build{BuildInfo: *info}, Error: cause.Error()}
}

func (r *Reading) decode(data []byte, name string) error {
	var outline struct {
		Format      int               `json:"format"`
		Environment map[string]string `json:"environment"`
		Shots       []undecoded       `json:"shots" limit:"200000"`
	}
	if err := codec.Unmarshal(data, &outline); err != nil {
		return fmt.Errorf("damaged JSON: %w", err)
	}
	r.Format, r.Environment = outline.Format, outline.Environment
	// A key starts with its id, so each shot that speaks for name holds this text, unless it is escaped.
	start, _, _ := strings.Cut(name, "@")
	for _, candidate := range outline.Shots {
		if text := string(candidate.source); !strings.Contains(text, start) && !strings.Contains(text, `\`) {
			continue
		}
		var shot manifest.Shot
		if err := codec.Unmarshal(candidate.source, &shot); err != nil {
			return fmt.Errorf("damaged JSON: %w", err)
		}
		if shot.ID == name || shot.Key == name || speaksFor(&shot, name) {
			r.Shots = append(r.Shots, shot)
		}
	}
	return r.Validate()
}

// speaksFor reports whether a shot stands for a variant that its build does not list, as one that
// was skipped or could not be loaded does.
func speaksFor(shot *manifest.Shot, key string) bool {
	return !shot.HasImage() && shot.Key != shot.ID && strings.HasPrefix(key, shot.ID+"@")
}

// find returns nil if the build does not have the key.
func (r *Reading) find(key string) (found *manifest.Shot) {
	for i := range r.Shots {
		if shot := &r.Shots[i]; shot.Key == key {
			return shot
		} else if speaksFor(shot, key) {
			found = shot
		}
	}
	return found
}

// Keys lists the variants that name stands for, those of the newest build first.
func Keys(readings []*Reading, name string) (keys []string) {
	// The key of a skipped shot may be of a variant that never was, so it is the last resort.
	for _, skipped := range []bool{false, true} {
		for _, r := range readings {
			for i := range r.Shots {
				if shot := &r.Shots[i]; (shot.ID == name || shot.Key == name) && (shot.Status == manifest.Skipped) == skipped {
					keys = withName(keys, shot.Key)
				}
			}
		}
		if len(keys) > 0 {
			break
		}
	}
	return keys
}
