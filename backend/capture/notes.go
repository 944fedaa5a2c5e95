package capture

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/onionskin/onionskin/backend/browser"
	"github.com/onionskin/onionskin/backend/manifest"
	"github.com/onionskin/onionskin/backend/source"
)

const (
	maxNotes     = 20
	maxNoteRunes = 300
	// A failed query prints the whole DOM after its first lines.
	maxErrorRunes = 1000
)

var patterns = sync.OnceValue(func() (p struct{ queryValue, userInfo, colour *regexp.Regexp }) {
	p.queryValue = regexp.MustCompile(`([?&#][^\s=&#]*=)[^\s&#"']+`)
	p.userInfo = regexp.MustCompile(`(://)[^\s/?#]+@`)
	p.colour = regexp.MustCompile("\x1b\\[[0-9;]*m")
	return p
})

// storable shortens a page's text, and takes the credentials and query values out of its URLs.
func storable(text string, runes int) string {
	p := patterns()
	text = p.colour.ReplaceAllString(text, "")
	text = p.userInfo.ReplaceAllString(p.queryValue.ReplaceAllString(text, "$1"), "$1")
	text = strings.TrimSpace(strings.ReplaceAll(text, source.FolderOrigin+"/", "/"))
	if all := []rune(text); len(all) > runes {
		return string(all[:runes]) + "…"
	}
	return text
}

func incidentNotes(incidents []browser.Incident) (notes []manifest.Note) {
	for _, incident := range incidents {
		note := manifest.Note{Kind: incident.Kind, Text: incident.Text}
		if incident.URL != "" {
			note.Text += ": " + incident.URL
		}
		notes = append(notes, note)
	}
	return notes
}

// tidy makes notes storable, and independent of the order in which things happened.
func tidy(notes []manifest.Note) []manifest.Note {
	notes = slices.Clone(notes)
	for i := range notes {
		notes[i].Text = storable(notes[i].Text, maxNoteRunes)
	}
	slices.SortFunc(notes, func(a, b manifest.Note) int { return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Text, b.Text)) })
	notes = slices.Compact(notes)
	// Many failed requests must not push out the one note of another kind.
	perKind := map[string]int{}
	return slices.DeleteFunc(notes, func(note manifest.Note) bool {
		perKind[note.Kind]++
		return perKind[note.Kind] > maxNotes
	})
}
