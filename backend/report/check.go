package report

import (
	"fmt"
	"strings"
	"time"

	"github.com/onionskin/onionskin/backend/baseline"
	"github.com/onionskin/onionskin/backend/compare"
	"github.com/onionskin/onionskin/backend/manifest"
	"github.com/onionskin/onionskin/backend/plural"
)

// Check lists a check's differences and ends with what to do next. command spells an onionskin
// command with the flags that this one was given.
func Check(c *baseline.Check, inFolder bool, command func(...string) string) string {
	var out strings.Builder
	if c.Missing {
		var shots table
		for _, pair := range c.Shots {
			if pair.Status == compare.Failed {
				shots.add(string(pair.Status), pair.Key, FirstLine(pair.Error))
			}
		}
		shots.writeTo(&out)
		// A stylesheet that did not load must not become the baseline unseen.
		writeNotes(&out, c.HeadBuild)
		for _, component := range c.Environment {
			fmt.Fprintf(&out, "The baseline is for another environment. In %s, it has %s, and this one has %s.\n",
				Text(component.Name), Text(component.Base), Text(component.Head))
		}
		fmt.Fprintf(&out, "There is no baseline, so nothing was compared. To record %s as the baseline:\n  %s\n",
			plural.Of(c.Added, "shot"), command("approve"))
		return out.String()
	}
	if base := c.BaseBuild; !inFolder {
		where := ""
		if base.Branch != "" {
			where = " on " + Text(base.Branch) + ","
		}
		fmt.Fprintf(&out, "Baseline: approved%s %s\n\n", where, age(base.CreatedAt, time.Now()))
	}
	out.WriteString(Comparison(c.Comparison))
	view := command("view", c.Base, c.Head)
	switch {
	case c.Differs() && len(c.Environment) > 0:
		fmt.Fprintf(&out, "\nThe baseline is from another environment, so these differences prove nothing. Run check where it was\n"+
			"approved, such as in the same container, or move the baseline to this environment:\n  %s\n  %s\n", view, command("approve"))
	case c.Differs():
		fmt.Fprintf(&out, "\nTo look:    %s\nTo accept:  %s\n", view, command("approve"))
	case inFolder && c.Count(manifest.Accepted) > 0:
		fmt.Fprintf(&out, "\nThe accepted changes are not in the baseline folder yet:\n  %s\n", command("approve"))
	}
	return out.String()
}

// Approval says what went into the baseline, and what did not.
func Approval(a *baseline.Approval) string {
	var out strings.Builder
	var shots table
	for _, pair := range a.Rejected {
		shots.add("kept", pair.Key, "rejected in the viewer: name it to accept it")
	}
	for _, pair := range a.Outdated {
		shots.add("kept", pair.Key, "the baseline changed after the check: check again")
	}
	for _, pair := range a.Failed {
		shots.add("failed", pair.Key, "not recorded: "+FirstLine(pair.Error))
	}
	shots.writeTo(&out)
	switch {
	case len(a.Accepted) == 0:
		out.WriteString("There was no change to accept.\n")
	case a.Folder != "":
		fmt.Fprintf(&out, "Accepted %s into %s. Commit that folder.\n", plural.Of(len(a.Accepted), "shot"), Text(a.Folder))
	default:
		fmt.Fprintf(&out, "Accepted %s into the baseline.\n", plural.Of(len(a.Accepted), "shot"))
	}
	return out.String()
}
