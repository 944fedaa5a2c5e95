package manifest

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"time"
)

func TestResolve(t *testing.T) {
	builds := []BuildInfo{
		{ID: "first", Branch: "main", Commit: "abcd1111", Label: "v1"},
		{ID: "retry", Branch: "main", Commit: "abcd1111"},
		{ID: "second", Branch: "main", Commit: "abcd2222"},
		{ID: "dirty", Branch: "main", Commit: "abcd2222", Dirty: true, Label: "try@home"},
		{ID: "filtered", Branch: "main", Commit: "abcd2222", Filtered: true},
		{ID: "forked", Branch: "main", Commit: "abcd2222", Fork: true, Label: "main"},
		{ID: "derived", Branch: "main", Commit: "abcd2222", Derived: &Derivation{}},
		{ID: "slash", Branch: "a/b"},
		{ID: "hyphen", Branch: "a-b"},
		{ID: "on-v1", Branch: "v1"},
		{ID: "unsaved", Branch: "wip", Commit: "eeee0000", Dirty: true},
		{ID: "docs-main", Project: "docs", Branch: "main", Label: "manual"},
	}
	for i := range builds {
		builds[i].CreatedAt = time.Unix(int64(i), 0)
	}
	for range 2 {
		for _, c := range []struct{ project, ref, id, mistake string }{
			{ref: "main", id: "second"},
			{ref: "dirty", id: "dirty"},
			{ref: "docs-main", id: "docs-main"},
			{ref: "v1", id: "first"},
			{ref: "try@home", id: "dirty"},
			{ref: "abcd1111", id: "retry"},
			{ref: "ABCD2", id: "second"},
			{ref: "filt", id: "filtered"},
			{ref: "a/b", id: "slash"},
			{ref: "a-b", id: "hyphen"},
			{project: "docs", ref: "main", id: "docs-main"},
			{ref: "abcd", mistake: "could be abcd2222 or abcd1111"},
			{ref: "abc", mistake: `no build has the id, label, branch or commit "abc": the newest refs are "v1", "a-b", "a/b", "try@home", "main", "unsaved", "derived", "forked" and more`},
			{ref: "wip", mistake: `no build stands for "wip": build unsaved has uncommitted changes`},
			{ref: "eeee", mistake: `no build stands for "eeee"`},
			{ref: "manual", mistake: `no build for "manual" in this project: try --project "docs"`},
			{ref: "", mistake: "empty"},
		} {
			got, err := Resolve(builds, c.project, c.ref)
			if got.ID != c.id || err != nil && !strings.Contains(err.Error(), c.mistake) ||
				errors.Is(err, ErrNoBuild) != strings.HasPrefix(c.mistake, "no build") {
				t.Errorf("%+v: got %q, %v", c, got.ID, err)
			}
		}
		slices.Reverse(builds)
	}
}

func TestDoubt(t *testing.T) {
	clean := BuildInfo{ID: "clean", Branch: "fix", Commit: "abcd1111"}
	for name, c := range map[string]struct {
		ref, want string
		later     BuildInfo
	}{
		"dirty":            {"fix", `branch "fix" was passed over because it has uncommitted changes: to use it, name it as later`, BuildInfo{Branch: "fix", Dirty: true}},
		"filtered":         {"abcd", "commit abcd111 was passed over because it was filtered", BuildInfo{Commit: "abcd1111", Filtered: true}},
		"shadow":           {"fix", "hides the branch of that name: to use the branch's build, name it as clean", BuildInfo{Label: "fix"}},
		"label and branch": {"fix", "", BuildInfo{Label: "fix", Branch: "fix"}},
		"newer and clean":  {"fix", "", BuildInfo{Branch: "fix"}},
		"another branch":   {"fix", "", BuildInfo{Branch: "next", Commit: "abcd1111", Dirty: true}},
		"another project":  {"fix", "", BuildInfo{Project: "docs", Branch: "fix", Dirty: true}},
		"fork":             {"fix", "", BuildInfo{Branch: "fix", Fork: true}},
		"id":               {"clean", "", BuildInfo{Branch: "fix", Dirty: true}},
	} {
		c.later.ID, c.later.CreatedAt = "later", time.Unix(1, 0)
		builds := []BuildInfo{clean, c.later}
		match, err := Resolve(builds, "", c.ref)
		if got := match.Doubt(builds); err != nil || !strings.Contains(got, c.want) || (got == "") != (c.want == "") {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
	}
}

func TestSplitRef(t *testing.T) {
	for text, want := range map[string][]Ref{
		"main":          {{"here", "main"}},
		"acme/web@main": {{"here", "acme/web@main"}, {"acme/web", "main"}},
		"@ui/kit@v@2":   {{"here", "@ui/kit@v@2"}, {"@ui/kit", "v@2"}, {"@ui/kit@v", "2"}},
		"main@":         {{"here", "main@"}},
	} {
		if got := SplitRef("here", text); !slices.Equal(got, want) {
			t.Errorf("%s: got %v", text, got)
		}
	}
}
