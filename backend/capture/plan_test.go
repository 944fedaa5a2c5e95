package capture

import (
	"fmt"
	"testing"

	"pgregory.net/rapid"

	"github.com/onionskin/onionskin/backend/source"
)

func TestPlanMatchesAllThatASubjectIsKnownBy(t *testing.T) {
	story := source.Subject{ID: "ui-button--big", Group: "UI/Button", Name: "Big", File: "./src/Button.stories.tsx"}
	for glob, want := range map[string]bool{"ui-button--*": true, "UI/**": true, "UI/Button/Big": true, "src/*.tsx": true, "UI/*": false, "button": false} {
		if matches(glob, story) != want {
			t.Errorf("%s: want %v", glob, want)
		}
	}
	if !matches("/[id].html", source.Subject{ID: "/[id].html"}) {
		t.Error("an id does not match itself")
	}
}

func TestPlanAccountsForEverySubjectOnce(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p := defaultPlan(rapid.SampledFrom([]source.Kind{source.Storybook, source.Site}).Draw(t, "kind"))
		globs := rapid.SliceOfN(rapid.SampledFrom([]string{"a/*", "b/*", "*/1*"}), 0, 2)
		p.Exclude, p.Site.Sample = globs.Draw(t, "exclude"), globs.Draw(t, "sample")
		p.Only = append(globs.Draw(t, "only"), "kept")
		subjects := []source.Subject{{ID: "kept"}}
		for i := range rapid.IntRange(0, 90).Draw(t, "subjects") {
			file := rapid.SampledFrom([]string{"a", "b"}).Draw(t, "file")
			subjects = append(subjects, source.Subject{ID: fmt.Sprintf("%s/%d", file, i), File: file})
		}
		chosen, skipped, err := p.choose(subjects)
		batches := divide(chosen, map[bool]int{true: maxBatch, false: 1}[p.kind == source.Storybook])
		seen := map[string]int{}
		for _, shot := range skipped {
			seen[shot.ID]++
		}
		for _, batch := range batches {
			for _, subject := range batch {
				if seen[subject.ID]++; subject.File != batch[0].File || len(batch) > maxBatch {
					t.Fatalf("a batch is mixed or long: %v", batch)
				}
			}
		}
		for _, subject := range subjects {
			if seen[subject.ID] != 1 {
				t.Fatalf("%s is listed %d times: %v", subject.ID, seen[subject.ID], err)
			}
		}
	})
}
