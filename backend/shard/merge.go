package shard

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/onionskin/onionskin/backend/capture"
	"github.com/onionskin/onionskin/backend/manifest"
	"github.com/onionskin/onionskin/backend/pixel"
)

// Merge joins parts into one build that is not yet stored. A part may be nil. Each subject comes
// whole from the first part that has it, and one that none has is a failed shot.
func Merge(info manifest.BuildInfo, survey *capture.Survey, parts []*manifest.Build) (*manifest.Build, error) {
	build := &manifest.Build{BuildInfo: info, Environment: survey.Environment, Rules: pixel.DefaultRules()}
	deliveredBy := map[string]int{}
	for i, part := range parts {
		if part == nil {
			continue
		}
		if causes := differences(survey.Environment, part.Environment); causes != "" {
			return nil, fmt.Errorf("shard %d was shot in another environment: %s", i+1, causes)
		}
		build.Rules, build.Files = part.Rules, cmp.Or(build.Files, part.Files)
		build.Source, build.LiveURL = cmp.Or(build.Source, part.Source), cmp.Or(build.LiveURL, part.LiveURL)
		build.Settings, build.ImportedRun = cmp.Or(build.Settings, part.Settings), cmp.Or(build.ImportedRun, part.ImportedRun)
		build.Filtered, build.Dirty, build.Fork = build.Filtered || part.Filtered, build.Dirty || part.Dirty, build.Fork || part.Fork
		for _, shot := range part.Shots {
			if deliveredBy[shot.ID] = cmp.Or(deliveredBy[shot.ID], i+1); deliveredBy[shot.ID] == i+1 {
				build.Shots = append(build.Shots, shot)
			}
		}
	}
	for _, shot := range survey.Subjects {
		if deliveredBy[shot.ID] == 0 {
			shot.Status, shot.Error = manifest.Failed, "no shard delivered it"
			build.Shots = append(build.Shots, shot)
		}
	}
	slices.SortFunc(build.Shots, func(a, b manifest.Shot) int { return cmp.Compare(a.Key, b.Key) })
	return build, nil
}

// differences is empty for equal maps.
func differences(want, got map[string]string) string {
	names := slices.AppendSeq(slices.Collect(maps.Keys(want)), maps.Keys(got))
	slices.Sort(names)
	var causes []string
	for _, name := range slices.Compact(names) {
		if want[name] != got[name] {
			causes = append(causes, fmt.Sprintf("%s is %q, not %q", name, got[name], want[name]))
		}
	}
	return strings.Join(causes, "; ")
}
