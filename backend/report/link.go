package report

import (
	"net/url"
	"strings"
)

// Link is a place in the viewer. The zero Link is its home page.
type Link struct {
	Repo, Project, Base, Head string
	// ID and Key name the shot to open. Exact previews rules that mark every pixel that differs.
	ID, Key string
	Exact   bool
	// Fingerprint is for programs that approve a status. The viewer ignores it.
	Fingerprint string
}

// At returns the link's URL in the viewer whose page is at root, which may have a query of its own.
func (l Link) At(root string) string {
	parameters := [][2]string{{"r", l.Repo}, {"project", l.Project}, {"a", l.Base}, {"b", l.Head}, {"id", l.ID}, {"key", l.Key}, {"fp", l.Fingerprint}}
	if l.Exact {
		parameters = append(parameters, [2]string{"threshold", "0"}, [2]string{"aa", "count"})
	}
	for _, parameter := range parameters {
		if parameter[1] != "" {
			root += map[bool]string{false: "?", true: "&"}[strings.Contains(root, "?")] + parameter[0] + "=" + url.QueryEscape(parameter[1])
		}
	}
	return root
}
