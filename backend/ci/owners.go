package ci

import (
	"cmp"
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/onionskin/onionskin/backend/compare"
	"github.com/onionskin/onionskin/backend/manifest"
	"github.com/onionskin/onionskin/backend/owners"
)

// ownersOf returns who owns the file that defines a shot. As on GitHub, the rules are those of the
// branch that a change is for, so a pull request cannot choose its own reviewers.
func (j *Job) ownersOf(ctx context.Context, c *compare.Comparison) func(*compare.Pair) []string {
	var rules *owners.Rules
	if c.Differences()+c.Renamed > 0 {
		commit := cmp.Or(j.history().Tip(ctx, j.Context.BaseBranch), "HEAD")
		for _, name := range owners.Locations {
			if text, found := j.history().File(ctx, commit, name); found {
				var warnings []string
				rules, warnings = owners.Parse(text)
				for _, warning := range warnings {
					j.Say("Warning: %s: %s", name, warning)
				}
				break
			}
		}
	}
	folder := j.storiesFolder(c.HeadBuild)
	return func(pair *compare.Pair) []string {
		shot := cmp.Or(pair.Head, pair.Base)
		if shot.File == "" || !pair.Reviewable() {
			return nil
		}
		return rules.Of(path.Join(folder, shot.File))
	}
}

// storiesFolder returns the folder, from the top of the checkout, that shots' files are relative to.
// That is where the source was built, which may be any folder above the output.
func (j *Job) storiesFolder(build *manifest.Build) string {
	root := j.Checkout.Root
	project, _ := inside(root, j.Folder)
	candidates := []string{project}
	if output, err := inside(root, j.Output()); err == nil {
		for ; output != "."; output = filepath.Dir(output) {
			candidates = append(candidates, output)
		}
	}
	for _, folder := range append(candidates, ".") {
		if slices.ContainsFunc(build.Shots[:min(len(build.Shots), 20)], func(shot manifest.Shot) bool {
			_, err := os.Stat(filepath.Join(root, folder, shot.File))
			return shot.File != "" && err == nil
		}) {
			return filepath.ToSlash(folder)
		}
	}
	return filepath.ToSlash(project)
}

// addOwners names the owners of each change in a result, and lists each distinct entry.
func addOwners(result *manifest.Result, c *compare.Comparison, of func(*compare.Pair) []string) {
	byKey := map[string][]string{}
	for _, pair := range c.Shots {
		if names := of(pair); len(names) > 0 {
			byKey[pair.Key], result.Owners = names, append(result.Owners, strings.Join(names, ","))
		}
	}
	slices.Sort(result.Owners)
	result.Owners = slices.Compact(result.Owners)
	for i := range result.Shots {
		result.Shots[i].Owners = byKey[result.Shots[i].Key]
	}
}
