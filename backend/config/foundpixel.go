package config

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

// FoundPixelFile is found-pixel's configuration, which it looks for in the same folders as we do.
const FoundPixelFile = "found-pixel.config.json"

// Equivalent pairs an option of found-pixel with ours. Both are paths with dots.
type Equivalent struct{ Theirs, Ours string }

// FoundPixel lists every option of found-pixel.
func FoundPixel() []Equivalent {
	return []Equivalent{
		{"defaultBranch", "defaultBranch"},
		{"buildCommand", "buildCommand"},
		{"outputDir", "outputDir"},
		{"artifactsDir", "artifactsDir"},
		{"screenshots.s3.bucket", "store"},
		{"screenshots.uploadPrefix", "store"},
		{"screenshots.s3.region", "s3.region"},
		{"screenshots.baseUrl", "publicUrl"},
		{"s3.bucket", "hosting.store"},
		{"s3.region", "hosting.region"},
		{"storybookStatus", "hosting.status"},
		{"github.repo", "github.repo"},
		{"skipLabels", "skipLabels"},
		{"fullReviewLabels", "fullReviewLabels"},
		{"requireReview", "requireReview"},
		{"codeowners", "codeowners"},
		{"storybookDiff.ignoreModules", "ignoreModules"},
		{"visualRegression.timeoutMinutes", "budget"},
		{"visualRegression.shotConcurrency", "workers"},
		{"visualRegression.maxChangedPixels", "rules.maxChanged"},
		{"visualRegression.pixelThreshold", "rules.threshold"},
		{"visualRegression.includeAA", "rules.includeAntiAliasing"},
		{"visualRegression.reshootBelow", "reshootBelow"},
		{"visualRegression.reshootMaxStories", "reshootMaxStories"},
		{"visualRegression.baselines", "baselines"},
		{"frozenResources.enabled", "frozen.enabled"},
		{"frozenResources.branches", "frozen.branches"},
		{"frozenResources.contentTypes", "frozen.contentTypes"},
		{"frozenResources.match", "frozen.match"},
		{"comment.heading", "comment.heading"},
		{"comment.marker", "comment.marker"},
		{"comment.maxChars", "comment.maxChars"},
		{"comment.viewerUrl", "viewerUrl"},
	}
}

// adviseMigrant warns of each option of found-pixel that a member of the object at path is or holds.
func adviseMigrant(member *hujson.ObjectMember, path string) (found []finding) {
	path = strings.TrimPrefix(path+"."+member.Name.Value.(hujson.Literal).String(), ".")
	all := FoundPixel()
	if i := slices.IndexFunc(all, func(e Equivalent) bool { return e.Theirs == path && e.Ours != path }); i >= 0 {
		text := fmt.Sprintf("%q is ignored; the equivalent of found-pixel's is %q", path, all[i].Ours)
		if path == "s3.bucket" {
			text += `, and screenshots go to "store"`
		}
		return []finding{{member.Name.StartOffset, text, true}}
	}
	if object, ok := member.Value.Value.(*hujson.Object); ok {
		for i := range object.Members {
			found = append(found, adviseMigrant(&object.Members[i], path)...)
		}
	}
	return found
}
