package render

import (
	"maps"
	"slices"
	"strings"

	"github.com/onionskin/onionskin/backend/manifest"
)

// A build of several targets has the main one's environment, and each other's under "TARGET/".

// joinTargets makes one build of each target's, the main one first.
func joinTargets(targets []string, builds []*manifest.Build) *manifest.Build {
	whole := *builds[0]
	whole.Environment = maps.Clone(whole.Environment)
	for i, build := range builds[1:] {
		whole.Shots, whole.Filtered = slices.Concat(whole.Shots, build.Shots), whole.Filtered || build.Filtered
		for name, value := range build.Environment {
			whole.Environment[targets[i+1]+"/"+name] = value
		}
	}
	return &whole
}

// forTarget is the part of a build that one target can inherit from.
func forTarget(build *manifest.Build, target string) *manifest.Build {
	part := *build
	part.Shots = slices.DeleteFunc(slices.Clone(build.Shots), func(shot manifest.Shot) bool { return shot.Target != inKeys(target) })
	main, own := map[string]string{}, map[string]string{}
	for name, value := range build.Environment {
		if component, ok := strings.CutPrefix(name, target+"/"); ok {
			own[component] = value
		} else if !strings.Contains(name, "/") {
			main[name] = value
		}
	}
	if part.Environment = own; len(own) == 0 {
		part.Environment = main
	}
	return &part
}
