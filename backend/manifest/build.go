// Package manifest defines what a store holds: builds, shots, results, approvals, pointers and
// indexes, and the keys they live under. It does no I/O, so it compiles to WASM.
package manifest

import (
	"time"

	"github.com/onionskin/onionskin/backend/pixel"
)

// Format is the version of the stored format that this program writes, and the newest it reads.
const Format = 1

// Build is one capture of one source. It never changes once it is stored.
type Build struct {
	Format int `json:"format"`
	BuildInfo
	// Environment names each thing besides the source that decides the pixels, such as
	// "browser" or "fonts". A component that is absent is unknown, not different.
	Environment map[string]string `json:"environment,omitempty"`
	// Rules apply to the shots that have none of their own.
	Rules pixel.Rules `json:"rules"`
	// Files is the blob that maps the source's paths to blobs, when the source was kept.
	Files Blob `json:"files,omitempty"`
	// Shots are sorted by key, and no key stands twice.
	Shots []Shot `json:"shots" limit:"200000"`
}

// BuildInfo is the part of a build that indexes repeat.
type BuildInfo struct {
	ID        string    `json:"id"`
	Repo      string    `json:"repo"`
	Project   string    `json:"project,omitempty"`
	CreatedAt time.Time `json:"createdAt"`
	Label     string    `json:"label,omitempty"`

	Commit  string   `json:"commit,omitempty"`
	Parents []string `json:"parents,omitempty"`
	// Tree names the commit's content. Only CI builds have it.
	Tree    string `json:"tree,omitempty"`
	Subject string `json:"subject,omitempty"`
	Author  string `json:"author,omitempty"`
	Branch  string `json:"branch,omitempty"`
	// DefaultBranch is the repo's default branch when the build was made.
	DefaultBranch string `json:"defaultBranch,omitempty"`
	CommitURL     string `json:"commitUrl,omitempty"`

	// Dirty, Filtered and Fork each keep a build from standing for its branch or commit.
	Dirty    bool `json:"dirty,omitempty"`
	Filtered bool `json:"filtered,omitempty"`
	Fork     bool `json:"fork,omitempty"`
	// Derived is set on a build that was put together from others, such as an approved baseline.
	// It does not stand for its branch or commit either.
	Derived *Derivation `json:"derived,omitempty"`

	Run *Run `json:"run,omitempty"`
	// Source is the kind of source: "storybook", "site" or "images".
	Source string `json:"source"`
	// LiveURL is where the captured source can be browsed, if anywhere.
	LiveURL string `json:"liveUrl,omitempty"`
	// Fingerprint is a digest of the build's Environment.
	Fingerprint string `json:"fingerprint,omitempty"`
	// Settings is a digest of the capture settings that decide pixels.
	Settings string `json:"settings,omitempty"`
	// ImportedRun names the run of another tool that took imported images, if their sidecar does.
	ImportedRun string      `json:"importedRun,omitempty"`
	Tool        string      `json:"tool"`
	Counts      BuildCounts `json:"counts"`
}

// BuildCounts tallies a build's shots by status.
type BuildCounts struct {
	Captured  int `json:"captured"`
	Inherited int `json:"inherited"`
	Skipped   int `json:"skipped"`
	Failed    int `json:"failed"`
}

// Derivation says why a build was made from others, and from which.
type Derivation struct {
	Reason string   `json:"reason"`
	From   []string `json:"from"`
}

// Run identifies the CI run that made a build. Retries of one run share its ID.
type Run struct {
	Provider string `json:"provider"`
	ID       string `json:"id"`
	URL      string `json:"url,omitempty"`
	// Pull is the number of the pull request that the run was for.
	Pull int `json:"pull,omitempty"`
}

// RulesFor returns the rules that judge a shot of this build.
func (b *Build) RulesFor(shot *Shot) pixel.Rules {
	if shot.Rules != nil {
		return *shot.Rules
	}
	return b.Rules
}
