package comment

import (
	"fmt"
	"net/url"
	"strings"

	"github.com/onionskin/onionskin/backend/compare"
	"github.com/onionskin/onionskin/backend/manifest"
	"github.com/onionskin/onionskin/backend/report"
)

// The most of each that a comment names.
const maxCaveats, maxOwners, maxFlaky, maxGroups = 8, 12, 5, 5

// headline gives the outcome, and the way to the viewer.
func (in *Input) headline() string {
	c := in.Comparison
	if c == nil {
		return ""
	}
	outcome := joinSet(", ", tally(c.Added, "added"), tally(c.Changed, "modified"), tally(c.Removed, "deleted"),
		tally(c.Renamed, "renamed"), tally(c.Failed, "failed"))
	if outcome == "" {
		if in.Failure != "" || !c.Complete() {
			return ""
		}
		return wrap("p", dotted("✅ <b>No changes detected</b>", optionalLink(in.ViewerURL, "Open the viewer")))
	}
	verdicts := joinSet(", ", tally(c.Count(manifest.Accepted), "accepted"), tally(c.Count(manifest.Rejected), "rejected"))
	viewer := optionalLink(in.ViewerURL, "<b>Review in the viewer</b>")
	line := wrap("p", dotted(wrap("b", outcome), verdicts, viewer))
	switch {
	case in.Unshared:
		line += "\n<p>This run cannot write to the store. To review them, open <code>report.html</code> in its artifacts.</p>"
	case viewer == "":
		line += "\n<p>To review them, run:</p>\n" + preformatted(report.Command("onionskin", "view", c.Base, c.Head))
	}
	return line
}

// causes lists those that several shots share, so that a reviewer can decide each once.
func (in *Input) causes() string {
	if in.Comparison == nil {
		return ""
	}
	groups, items := report.SharedCauses(in.Comparison), ""
	for _, group := range groups[:min(len(groups), maxGroups)] {
		shots := fmt.Sprintf("%d shots", len(group.Keys))
		items += "<li>" + code(group.Title) + " in " + link(withQuery(in.ViewerURL, "group="+url.QueryEscape(group.ID)), shots) + "</li>"
	}
	if len(groups) > maxGroups {
		items += fmt.Sprintf("<li>and %d more</li>", len(groups)-maxGroups)
	}
	return wrap("ul", items)
}

func tally(n int, word string) string {
	if n == 0 {
		return ""
	}
	return fmt.Sprintf("%d %s", n, word)
}

// cautions say why the outcome may not be the whole truth, the gravest first.
func (in *Input) cautions() (blocks []string) {
	c, log := in.Comparison, optionalLink(in.RunURL, "See the log.")
	switch {
	case c == nil || in.Failure != "":
		// The error is a block of its own, so that the caution stays when the error does not fit.
		blocks = append(blocks, alert("CAUTION", "**Visual regression failed**, so changes may be missing.", wrap("p", log)), failure(in.Failure))
	case c.Empty():
		blocks = append(blocks, alert("CAUTION", "**No shots were compared.**", wrap("p", log)))
	case !c.Complete():
		shots := counted(c.Failed+c.Pending, "shot", "shots")
		blocks = append(blocks, alert("CAUTION", "**"+shots+" could not be compared**, so changes may be missing.", wrap("p", log)))
	}
	if in.Fallback {
		blocks = append(blocks, alert("CAUTION", "**The base is a fallback**, so the changes may not be this pull request's.", wrap("p", prose(in.BaseReason))))
	}
	if c == nil {
		return blocks
	}
	if caveats := report.Caveats(c); len(caveats) > 0 {
		list := "<ul><li>" + strings.Join(some(caveats, maxCaveats, prose), "</li><li>") + "</li></ul>"
		blocks = append(blocks, alert("WARNING", "These may cause or hide changes:", list))
	}
	return blocks
}

func failure(text string) string {
	if strings.TrimSpace(text) == "" {
		return ""
	}
	return preformatted(text)
}

// alert takes a lead in Markdown, which must hold no user's text, and one-line blocks of HTML.
func alert(kind, lead string, blocks ...string) string {
	return "> [!" + kind + "]\n> " + joinSet("\n>\n> ", append([]string{lead}, blocks...)...)
}

// WithoutAlerts turns a body's alerts into plain quotations, for a page that would show their markers as text.
func WithoutAlerts(body string) string {
	return strings.NewReplacer("\n\n> [!CAUTION]\n", "\n\n", "\n\n> [!WARNING]\n", "\n\n").Replace(body)
}

func (in *Input) footer(owners []string) []string {
	named := some(owners, maxOwners, func(group string) string {
		return strings.Join(some(strings.Split(group, ","), maxOwners, code), " or ")
	})
	var notes []string
	if len(named) > 0 {
		notes = append(notes, "<b>Owners:</b> "+strings.Join(named, " · "))
	}
	if ignored := in.ignoredStories(); ignored > 0 {
		note := "<b>Ignored:</b> " + counted(ignored, "story", "stories") + " changed only through ignored modules."
		if in.FullLabel != "" {
			note += " To shoot every story, add the label " + code(in.FullLabel) + " and run again."
		}
		notes = append(notes, note)
	}
	if len(in.Flaky) > 0 {
		notes = append(notes, "<b>Flaky:</b> "+counted(len(in.Flaky), "difference", "differences")+" vanished when shot again: "+
			strings.Join(some(in.Flaky, maxFlaky, code), ", "))
	}
	return []string{wrap("p", strings.Join(notes, "<br>\n")), wrap("p", wrap("sub", in.provenance()))}
}

func (in *Input) ignoredStories() int {
	if in.Comparison == nil {
		return 0
	}
	ids := map[string]bool{}
	for _, pair := range in.Comparison.Shots {
		if pair.Status == compare.Ignored {
			ids[pair.ID] = true
		}
	}
	return len(ids)
}

// provenance says what was compared, and where.
func (in *Input) provenance() string {
	var parts []string
	if c := in.Comparison; c != nil {
		parts = append(parts, tally(c.Unchanged, "unchanged"), tally(c.Skipped, "skipped"))
	}
	if isToken(in.Commit) {
		parts = append(parts, "commit "+code(in.Commit[:min(len(in.Commit), shortCommit)]))
	}
	if !in.Fallback && in.BaseReason != "" {
		parts = append(parts, "base: "+prose(in.BaseReason))
	}
	return dotted(append(parts, optionalLink(in.StorybookURL, "Storybook"), optionalLink(in.RunURL, "CI run"))...)
}
