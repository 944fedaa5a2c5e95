package comment

import (
	"cmp"
	"fmt"
	"net/url"

	"github.com/onionskin/onionskin/backend/compare"
	"github.com/onionskin/onionskin/backend/manifest"
	"github.com/onionskin/onionskin/backend/report"
)

// entry is one shot, as rows of a table if it is pictured, or else as an item of a list.
func (in *Input) entry(pair *compare.Pair, pictured bool) string {
	shot := cmp.Or(pair.Head, pair.Base, &manifest.Shot{})
	viewer, story := in.viewerLink(pair, shot), in.storyLink(pair)
	name := wrap("b", link(cmp.Or(viewer, story), prose(in.title(pair, shot))))
	if viewer == "" {
		story = ""
	}
	facts := dotted(prose(shot.Viewport), prose(shot.Mode), prose(shot.Target), extent(pair), verdict(pair), optionalLink(story, "storybook&nbsp;↗"))
	caption := joinSet("<br>", dotted(name, facts), explanation(pair))
	if !pictured {
		return "<li>" + caption + "</li>\n"
	}
	urls := in.Thumbnails[pair.Key]
	picture := func(address, alt string) string {
		size := ""
		if urls.Width > 0 {
			size = fmt.Sprintf(` width="%d"`, urls.Width)
		}
		return link(cmp.Or(viewer, address), fmt.Sprintf(`<img src="%s" alt="%s"%s>`, attribute(address), alt, size))
	}
	if pair.Status == compare.Changed {
		return fmt.Sprintf("<tr><td colspan=\"2\">%s</td></tr>\n<tr><td>%s</td><td>%s</td></tr>\n", caption, picture(urls.Before, "Before"), picture(urls.After, "After"))
	}
	return fmt.Sprintf("<tr><td>%s</td><td>%s</td></tr>\n", picture(cmp.Or(urls.After, urls.Before), "Preview"), joinSet("<br>", name, facts, explanation(pair)))
}

func (in *Input) ofStories() bool {
	head := in.Comparison.HeadBuild
	return head != nil && head.Source == "storybook"
}

// title is a story's name, or the path of a page or an image.
func (in *Input) title(pair *compare.Pair, shot *manifest.Shot) string {
	if shot.Name == "" || !in.ofStories() {
		return cmp.Or(pair.ID, pair.Key)
	}
	return joinSet(" › ", shot.Group, shot.Name)
}

// extent says how much changed, or what the shot was called.
func extent(pair *compare.Pair) string {
	if pair.Status != compare.Changed && pair.Status != compare.Renamed {
		return ""
	}
	return prose(report.Detail(pair))
}

// explanation is the line under a shot's name, which says why it is listed.
func explanation(pair *compare.Pair) string {
	if why := cmp.Or(report.FirstLine(pair.Error), pair.Explanation()); why != "" {
		return code(why)
	}
	return ""
}

func verdict(pair *compare.Pair) string {
	switch pair.Verdict {
	case manifest.Accepted:
		return joinSet(" by ", "✅ accepted", prose(pair.Reviewer))
	case manifest.Rejected:
		return joinSet(" by ", "❌ rejected", prose(pair.Reviewer))
	}
	return ""
}

func (in *Input) viewerLink(pair *compare.Pair, shot *manifest.Shot) string {
	query := url.Values{"id": {pair.ID}}
	if shot.Variant != (manifest.Variant{}) {
		query.Set("key", pair.Key)
	}
	switch pair.Status {
	case compare.Added:
		query.Set("type", "added")
	case compare.Removed:
		query.Set("type", "deleted")
	}
	return withQuery(in.ViewerURL, query.Encode())
}

func (in *Input) storyLink(pair *compare.Pair) string {
	if pair.Status == compare.Removed || !in.ofStories() {
		return ""
	}
	return withQuery(in.StorybookURL, "path=/story/"+url.QueryEscape(pair.ID))
}
