package affected

import (
	"slices"
	"testing"
	"testing/fstest"

	"github.com/onionskin/onionskin/backend/source"
)

func TestAnotherEditSparesOnlyStoriesThatDoNotImportIt(t *testing.T) {
	const table = `{"moduleName": "./src/ lazy ^\\.\\/.*$"}`
	src := &source.Source{
		Subjects: []source.Subject{{ID: "a", File: "./a.stories.js"}, {ID: "b", File: "./b.stories.js"}, {ID: "c", File: "./c.stories.js"}},
		Files: fstest.MapFS{statsFile: {Data: []byte(`{"modules": [
			{"name": "./a.stories.js", "reasons": [` + table + `, {"moduleName": "./reuse.js"}]},
			{"name": "./b.stories.js + 1 modules", "reasons": [` + table + `]},
			{"name": "./c.stories.js", "reasons": [` + table + `]},
			{"name": "./reuse.js", "reasons": [{"moduleName": "./b.stories.js + 1 modules"}]},
			{"name": "./theme.js", "reasons": [{"moduleName": "./c.stories.js"}, {"moduleName": "./preview.js"}]}
		]}`)}},
	}
	for edited, want := range map[string][]string{
		"reuse.js": {"a", "c"}, "a.stories.js": {"c"}, "c.stories.js": {"a", "b"}, "theme.js": nil, "package-lock.json": nil,
	} {
		ignorable := Ignorable(src, []string{"generated/**"}, []string{"generated/x.js", edited})
		var got []string
		for _, subject := range src.Subjects {
			if ignorable(subject) {
				got = append(got, subject.ID)
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("with %s edited, %v are ignored, want %v", edited, got, want)
		}
	}
}
