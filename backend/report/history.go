package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/onionskin/onionskin/backend/history"
	"github.com/onionskin/onionskin/backend/manifest"
	"github.com/onionskin/onionskin/backend/plural"
	"github.com/onionskin/onionskin/backend/review"
)

const regionsListed = 3

// History gives each variant's changes and stability. where holds the flags that locate the repo.
func History(h *review.History, where []string, now time.Time) string {
	var out strings.Builder
	w := h.Window
	fmt.Fprintf(&out, "Read %s of %s", plural.Of(w.Size, "build"), Text(h.Repo))
	if w.Branch != "" {
		fmt.Fprintf(&out, " on %s", Text(w.Branch))
	}
	if w.Through != "" {
		fmt.Fprintf(&out, ", through %s", w.Through)
	}
	if w.Older > 0 {
		fmt.Fprintf(&out, ", and not the %d before: --limit %d reads all", w.Older, w.Size+w.Older)
	}
	out.WriteString("\n")
	for _, shot := range h.Shots {
		fmt.Fprintf(&out, "\n%s\n\n", Text(shot.Key))
		writeChanges(&out, shot.Trail, where, now)
		writeStability(&out, shot, where, now)
	}
	return out.String()
}

func writeChanges(out *strings.Builder, t *history.Trail, where []string, now time.Time) {
	rows := [][]string{}
	for _, c := range t.Changes {
		notes := []string{cmp.Or(c.Subject, c.Label), FirstLine(c.Error)}
		for _, component := range c.Environment {
			notes = append(notes, fmt.Sprintf("%s %s → %s", component.Name, component.Base, component.Head))
		}
		notes = slices.DeleteFunc(notes, func(note string) bool { return note == "" })
		rows = append(rows, []string{string(c.Kind), c.Reading.ShortCommit(), c.Build, age(c.CreatedAt, now), strings.Join(notes, "; ")})
	}
	if len(rows) > 0 {
		out.WriteString(columns(rows))
	} else {
		out.WriteString("No build shows this shot at a commit.\n")
	}
	if len(t.LeftOut) > 0 {
		fmt.Fprintf(out, "Left out: %s\n", exclusions(t.LeftOut))
	}
	if i := slices.IndexFunc(t.Changes, func(c *history.Change) bool { return c.Base != "" && c.Kind != history.Recovered }); i >= 0 {
		fmt.Fprintf(out, "Open the latest change, or any two of these builds:\n  %s\n", viewCommand(t.Changes[i].Base, t.Changes[i].Build, t.Key, where))
	}
}

func writeStability(out *strings.Builder, shot review.ShotHistory, where []string, now time.Time) {
	st := shot.Stability
	at := "build " + st.Build
	if st.Commit != "" {
		at = Text(fmt.Sprintf("%.7s", st.Commit))
	}
	fmt.Fprintf(out, "\nStability at %s: %s\n  %s\n", at, st.Verdict, st.Summary)
	if st.Outcomes > 1 {
		var outcomes []int
		for _, o := range st.Observations {
			outcomes = append(outcomes, o.Outcome)
		}
		fmt.Fprintf(out, "  Outcomes  %s\n", sequence(outcomes))
	}
	writeVariation(out, shot.Key, shot.Variation, where)
	if shot.Flaky != nil {
		fmt.Fprintf(out, "  Tally     varied in %s, last %s\n", plural.Of(shot.Flaky.Count, "run"), age(shot.Flaky.LastSeen, now))
	}
	if len(st.Excluded) > 0 {
		fmt.Fprintf(out, "  Excluded  %s\n", exclusions(st.Excluded))
	}
	fmt.Fprintf(out, "  Sample    %s searched; at most %d captures within %d builds count\n", plural.Of(st.Searched, "build"), st.MaxObservations, st.MaxBuilds)
}

func writeVariation(out *strings.Builder, key string, v *review.Variation, where []string) {
	if v == nil {
		return
	}
	place := plural.Of(v.ChangedPixels, "pixel")
	for i, r := range v.Regions[:min(len(v.Regions), regionsListed)] {
		place += fmt.Sprintf("%s %dx%d at %d,%d", [...]string{" in", ";"}[min(i, 1)], r.Width, r.Height, r.X, r.Y)
	}
	if more := len(v.Regions) - regionsListed; more > 0 {
		place += fmt.Sprintf("; and %d more", more)
	}
	if v.Resized {
		place += "; the size varies"
	}
	if v.Error != "" {
		place = "unknown: " + Text(FirstLine(v.Error))
	}
	fmt.Fprintf(out, "  Where     %s\n", place)
	if v.Explanation != "" {
		fmt.Fprintf(out, "  What      %s\n", Text(v.Explanation))
	}
	fmt.Fprintf(out, "  Open      %s\n", viewCommand(v.Base, v.Head, key, where))
}

// viewCommand previews exact rules, since a history goes by exact pixels.
func viewCommand(base, head, key string, where []string) string {
	return Command(append([]string{"onionskin", "view", base, head, "--exact", "--shot=" + key}, where...)...)
}

func sequence(outcomes []int) string {
	words := make([]string, len(outcomes))
	for i, outcome := range outcomes {
		if words[i] = fmt.Sprint(outcome); outcome == 0 {
			words[i] = "no image"
		}
	}
	return strings.Join(words, " → ")
}

func exclusions(all history.Exclusions) string {
	var parts []string
	for _, e := range all {
		parts = append(parts, plural.Of(e.Builds, "build")+" "+e.Reason)
	}
	return strings.Join(parts, "; ")
}

// Repetition says which shots varied among repeated captures.
func Repetition(r *review.Repetition, where []string) string {
	var out strings.Builder
	for _, shot := range r.Varied[:min(len(r.Varied), maxRows)] {
		fmt.Fprintf(&out, "\nvaried  %s\n  Outcomes  %s\n", Text(shot.Key), sequence(shot.Outcomes))
		writeVariation(&out, shot.Key, shot.Variation, where)
	}
	if more := len(r.Varied) - maxRows; more > 0 {
		fmt.Fprintf(&out, "\nand %d more: --json lists them all\n", more)
	}
	fmt.Fprintf(&out, "\nIn %d captures, %s varied and %d did not\n", len(r.Builds), plural.Of(len(r.Varied), "shot"), r.Steady)
	if r.NoEvidence != "" {
		fmt.Fprintf(&out, "onionskin history will not count them: they are builds %s\n", r.NoEvidence)
	}
	return out.String()
}

// Flakiest lists a repo's tally.
func Flakiest(shots []*manifest.FlakyShot, where []string, now time.Time) string {
	if len(shots) == 0 {
		return "No shot is known to have varied. To look for some: onionskin capture SOURCE --repeat 5\n"
	}
	var rows [][]string
	for _, shot := range shots[:min(len(shots), maxRows)] {
		run := lastRun(shot)
		rows = append(rows, []string{plural.Of(shot.Count, "run"), shot.Project, shot.Key, "last " + age(shot.LastSeen, now), run.Branch, fmt.Sprintf("%.7s", run.Commit)})
	}
	text := columns(rows)
	if more := len(shots) - maxRows; more > 0 {
		text += fmt.Sprintf("and %d more: --json lists them all\n", more)
	}
	words := append([]string{"onionskin", "history"}, where...)
	if build := lastRun(shots[0]).Build; build != "" {
		words = append(words, "--through", build)
	}
	if strings.HasPrefix(shots[0].Key, "-") {
		words = append(words, "--")
	}
	return text + "\nLook into one: " + Command(append(words, shots[0].Key)...) + "\n"
}

func lastRun(shot *manifest.FlakyShot) manifest.FlakyRun {
	if len(shot.Runs) == 0 {
		return manifest.FlakyRun{}
	}
	return shot.Runs[len(shot.Runs)-1]
}
