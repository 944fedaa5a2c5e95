package report

import (
	"net/url"
	"strings"
)

// Link is a place in the viewer. The zero Link is its home page.
type Link struct {
	Repo, Project, Base, Head string
	// Fingerprint is for programs that approve a status. The viewer ignores it.
	Fingerprint string
}

// At returns the link's URL in the viewer whose page is at root, which may have a query of its own.
func (l Link) At(root string) string {
	for _, parameter := range [][2]string{{"r", l.Repo}, {"project", l.Project}, {"a", l.Base}, {"b", l.Head}, {"fp", l.Fingerprint}} {
		if parameter[1] != "" {
			root += map[bool]string{false: "?", true: "&"}[strings.Contains(root, "?")] + parameter[0] + "=" + url.QueryEscape(parameter[1])
		}
	}
	return root
}
