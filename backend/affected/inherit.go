package affected

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/onionskin/onionskin/backend/catalog"
	"github.com/onionskin/onionskin/backend/compare"
	"github.com/onionskin/onionskin/backend/manifest"
	"github.com/onionskin/onionskin/backend/source"
)

const maxBases = 3

// Verdict is what a base means for one subject.
type Verdict struct {
	// Shots are the subject's inherited shots. If there are none, Reason says why.
	Shots  []manifest.Shot
	Reason string
	// Edited is set when the only reason is a change to the files that the subject loads.
	Edited bool
}

// Bases picks the builds most likely to have shots for a new one: those of its environment first,
// then of its branch, then of the default branch. A fork's build is not trusted to.
func Bases(builds []manifest.BuildInfo, head manifest.BuildInfo) []manifest.BuildInfo {
	rank := func(b manifest.BuildInfo) (distance int) {
		for _, miss := range []bool{b.Fingerprint != head.Fingerprint, b.Filtered, b.Branch != head.Branch, b.Branch != head.DefaultBranch && b.Branch != head.Branch} {
			if distance *= 2; miss {
				distance++
			}
		}
		return distance
	}
	usable := slices.DeleteFunc(slices.Clone(builds), func(b manifest.BuildInfo) bool {
		return b.Fork || b.Derived != nil || b.Project != head.Project || b.Source != head.Source
	})
	slices.SortStableFunc(usable, func(a, b manifest.BuildInfo) int { return rank(a) - rank(b) })
	return usable[:min(len(usable), maxBases)]
}

// Judge decides, for each subject, whether a base's shots hold for the present folder and environment.
func (t *Tracer) Judge(ctx context.Context, repo *catalog.Repo, base, head *manifest.Build, subjects []source.Subject) (map[string]Verdict, error) {
	shots := map[string][]manifest.Shot{}
	for _, shot := range base.Shots {
		shots[shot.ID] = append(shots[shot.ID], shot)
	}
	recorded, blanket := t.joinInputs(ctx, repo, base.Shots)
	if differing := compare.Builds(&manifest.Build{Environment: base.Environment}, &manifest.Build{Environment: head.Environment}).Environment; len(differing) > 0 {
		blanket = "the environment differs in " + differing[0].Name
	} else if !maps.Equal(base.Environment, head.Environment) {
		blanket = "the environment differs"
	}

	t.mu.Lock()
	defer t.mu.Unlock()
	verdicts, checked := map[string]Verdict{}, map[int]Verdict{}
	for _, subject := range subjects {
		was, traced := recorded.Subjects[subject.ID]
		v := Verdict{Reason: blanket}
		switch {
		case blanket != "":
		case shots[subject.ID] == nil:
			v.Reason = "it is new"
		case slices.ContainsFunc(shots[subject.ID], func(s manifest.Shot) bool { return s.Status == manifest.Failed }):
			v.Reason = "it failed last time"
		case !traced:
			v.Reason = "it was left out last time"
		case was.Entry != t.entries[subject.ID]:
			v.Reason = "its address, or its entry in the index, changed"
		}
		for _, place := range was.Parts {
			if _, known := checked[place]; !known && blanket == "" {
				var err error
				if checked[place], err = t.check(ctx, repo, recorded.Parts[place]); err != nil {
					return nil, err
				}
			}
			if found := checked[place]; found.Reason != "" && (v.Reason == "" || v.Edited && !found.Edited) {
				v = found
			}
		}
		if v.Reason == "" {
			v.Shots = inherit(shots[subject.ID], base.ID)
		}
		verdicts[subject.ID] = v
	}
	if err := requireBlobs(ctx, repo, verdicts); err != nil {
		return nil, err
	}
	for id, v := range verdicts {
		for i := 0; v.Shots != nil && i < len(recorded.Subjects[id].Parts); i++ {
			t.subjects[id] = append(t.subjects[id], recorded.Parts[recorded.Subjects[id].Parts[i]])
		}
	}
	return verdicts, nil
}

// joinInputs reads the records that shots name: one, or one for each shard that made the build.
func (t *Tracer) joinInputs(ctx context.Context, repo *catalog.Repo, shots []manifest.Shot) (joined inputs, blanket string) {
	named := map[manifest.Blob][]string{}
	for _, shot := range shots {
		named[shot.Inputs] = append(named[shot.Inputs], shot.ID)
	}
	if delete(named, ""); len(named) == 0 {
		return joined, "the base has no record of what it loaded"
	}
	joined.Subjects = map[string]subjectInputs{}
	for _, blob := range slices.Sorted(maps.Keys(named)) {
		recorded, blanket := t.readInputs(ctx, repo, blob)
		if blanket != "" {
			return inputs{}, blanket
		}
		for _, id := range slices.Compact(named[blob]) {
			if subject, traced := recorded.Subjects[id]; traced {
				parts := joined.Subjects[id].Parts
				for _, place := range subject.Parts {
					parts = append(parts, len(joined.Parts)+place)
				}
				joined.Subjects[id] = subjectInputs{Parts: parts, Entry: subject.Entry}
			}
		}
		joined.Parts = append(joined.Parts, recorded.Parts...)
	}
	return joined, ""
}

// readInputs gives a reason if a base's record is of no use at all.
func (t *Tracer) readInputs(ctx context.Context, repo *catalog.Repo, blob manifest.Blob) (recorded inputs, blanket string) {
	text, err := repo.ReadBlob(ctx, blob)
	valid := err == nil && json.Unmarshal(text, &recorded) == nil && !slices.Contains(recorded.Parts, nil)
	for _, subject := range recorded.Subjects {
		valid = valid && len(subject.Parts) > 0 && slices.Min(subject.Parts) >= 0 && slices.Max(subject.Parts) < len(recorded.Parts)
	}
	switch {
	case !valid:
		return inputs{}, "the base's record of what it loaded cannot be read"
	case recorded.Options != t.options:
		return inputs{}, "the options, or the version of Onionskin, changed"
	}
	return recorded, ""
}

// check gives no reason for a part that is as it was.
func (t *Tracer) check(ctx context.Context, repo *catalog.Repo, p *part) (Verdict, error) {
	if p.Live != "" {
		return Verdict{Reason: "it loads " + p.Live + ", which is not frozen"}, nil
	}
	for _, url := range p.Blocked {
		if frozen, err := repo.IsFrozen(ctx, url); frozen || err != nil {
			return Verdict{Reason: "a resource that was blocked has been frozen"}, err
		}
	}
	whose := ""
	if p.Root == previewPage && t.preview != nil {
		whose = "the preview changed: "
	}
	if now := t.closure(p.Root); now.signature != p.Signature {
		return Verdict{Reason: whose + describe(p.Shapes, now.shapes), Edited: true}, nil
	}
	for _, path := range slices.Sorted(maps.Keys(p.Loaded)) {
		if now := t.digest(path); now != p.Loaded[path] {
			what := map[bool]string{true: " now exists", false: " changed"}[p.Loaded[path] == missing]
			return Verdict{Reason: whose + path + what, Edited: true}, nil
		}
	}
	return Verdict{}, nil
}

func describe(before, after map[string]string) string {
	const named = 3
	var names []string
	for name, shape := range after {
		if before[name] != shape {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	switch {
	case len(names) == 0:
		return "its imports changed"
	case len(names) > named:
		return fmt.Sprintf("%s and %d more files changed", strings.Join(names[:named], ", "), len(names)-named)
	}
	return strings.Join(names, ", ") + " changed"
}

func inherit(shots []manifest.Shot, base string) []manifest.Shot {
	shots = slices.Clone(shots)
	for i := range shots {
		if shots[i].Reason = ""; shots[i].Status == manifest.Captured {
			shots[i].Status, shots[i].From = manifest.Inherited, base
		}
	}
	return shots
}

// requireBlobs takes back the inheritance of each subject that names a blob which is gone.
func requireBlobs(ctx context.Context, repo *catalog.Repo, verdicts map[string]Verdict) error {
	var blobs []manifest.Blob
	for _, v := range verdicts {
		blobs = append(blobs, blobsOf(v.Shots)...)
	}
	sizes, err := repo.BlobSizes(ctx, blobs)
	for id, v := range verdicts {
		if slices.ContainsFunc(blobsOf(v.Shots), func(blob manifest.Blob) bool { return sizes[blob] < 0 }) {
			verdicts[id] = Verdict{Reason: "its image is missing from the store"}
		}
	}
	return err
}

// blobsOf leaves out the inputs, which each build writes anew.
func blobsOf(shots []manifest.Shot) (blobs []manifest.Blob) {
	for i := range shots {
		blobs = append(blobs, shots[i].Image, shots[i].Rows, shots[i].Motion, shots[i].Elements)
	}
	return slices.DeleteFunc(blobs, func(blob manifest.Blob) bool { return blob == "" })
}
