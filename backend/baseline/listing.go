package baseline

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"slices"

	"github.com/onionskin/onionskin/backend/manifest"
	"github.com/onionskin/onionskin/backend/pixel"
)

// listingName is the manifest in a baseline folder. Only the files that it lists are ours to remove.
const listingName = "onionskin-baseline.json"

// previousName keeps the old listing until its images are removed, so that another run can finish that.
const previousName = ".onionskin-previous.tmp"

// listing holds no times and no hashes, so it changes only when shots come and go.
type listing struct {
	Format      int               `json:"format"`
	Fingerprint string            `json:"fingerprint"`
	Environment map[string]string `json:"environment"`
	Rules       pixel.Rules       `json:"rules"`
	Shots       []listedShot      `json:"shots,omitempty"`
}

type listedShot struct {
	Key string `json:"key"`
	ID  string `json:"id"`
	manifest.Variant
	Group string       `json:"group,omitempty"`
	Name  string       `json:"name,omitempty"`
	Rules *pixel.Rules `json:"rules,omitempty"`
	File  string       `json:"file"`
}

func parseListing(text []byte) (*listing, error) {
	if bytes.Contains(text, []byte("\n<<<<<<< ")) {
		return nil, errors.New("it has a merge conflict: keep the lines of both sides, then check and approve again")
	}
	// Keeping both sides of a conflict leaves a comma out, and can repeat a line.
	text = regexp.MustCompile(`\}(\s*\n\s*\{"key")`).ReplaceAll(text, []byte("},$1"))
	var l listing
	if err := json.Unmarshal(bytes.TrimPrefix(text, []byte("\uFEFF")), &l); err != nil {
		return nil, fmt.Errorf("%w: restore the file, or remove it and approve a new baseline", err)
	}
	slices.SortStableFunc(l.Shots, func(a, b listedShot) int { return cmp.Compare(a.Key, b.Key) })
	l.Shots = slices.CompactFunc(l.Shots, func(a, b listedShot) bool { return a.Key == b.Key })
	for _, shot := range l.Shots {
		if !fs.ValidPath(shot.File) || path.Ext(shot.File) != ".png" {
			return nil, fmt.Errorf("%q is not a PNG file inside the folder", shot.File)
		}
	}
	return &l, manifest.CheckFormat(l.Format)
}

// encode puts each shot on a line of its own, so that git can merge two branches' listings.
func (l listing) encode() ([]byte, error) {
	shots := l.Shots
	l.Shots = nil
	text, err := json.MarshalIndent(l, "", "  ")
	text = append(bytes.TrimSuffix(text, []byte("\n}")), ",\n  \"shots\": ["...)
	for i, shot := range shots {
		line, lineErr := json.Marshal(shot)
		if err = errors.Join(err, lineErr); i > 0 {
			text = append(text, ',')
		}
		text = append(append(text, "\n    "...), line...)
	}
	return append(text, "\n  ]\n}\n"...), err
}
