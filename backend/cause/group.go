package cause

import (
	"sort"
	"strconv"
	"strings"
)

// Group is the shots that changed for the same causes, and for no other.
type Group struct {
	ID string `json:"id"`
	// Title reads like "button: border-radius 6px → 12px".
	Title string `json:"title"`
	// Edits has each change in full, with every element that it was made to.
	Edits []Edit   `json:"edits"`
	Keys  []string `json:"keys"`
}

// Edit is one change of a group.
type Edit struct {
	Change   string   `json:"change"`
	Elements []string `json:"elements"`
}

// Grouper gathers findings. The zero Grouper is ready for use.
type Grouper struct {
	groups []Group
	// places holds the position of each group, edit and element that was met.
	places map[string]int
}

// Add puts a shot in its group, if it has one.
func (g *Grouper) Add(key string, f *Finding) {
	if f.Group == "" {
		return
	}
	if g.places == nil {
		g.places = map[string]int{}
	}
	place := func(name string, next int) (int, bool) {
		at, known := g.places[name]
		if !known {
			at, g.places[name] = next, next
		}
		return at, !known
	}
	i, isNew := place(f.Group, len(g.groups))
	if isNew {
		g.groups = append(g.groups, Group{ID: f.Group})
	}
	group := &g.groups[i]
	group.Keys = append(group.Keys, key)
	for _, c := range f.Causes {
		name := f.Group + "\x00" + c.identity
		j, isNew := place(name, len(group.Edits))
		if isNew {
			group.Edits = append(group.Edits, Edit{Change: c.change})
		}
		if _, isNew := place(name+"\x00"+c.Element, 0); isNew {
			group.Edits[j].Elements = append(group.Edits[j].Elements, c.Element)
		}
	}
}

// Groups returns them, largest first.
func (g *Grouper) Groups() []Group {
	for i := range g.groups {
		group := &g.groups[i]
		first := group.Edits[0]
		group.Title = strings.Join(first.Elements[:min(2, len(first.Elements))], ", ") + more(len(first.Elements)-2, " and ", " more") +
			": " + first.Change + more(len(group.Edits)-1, ", and ", " more")
	}
	sort.SliceStable(g.groups, func(i, j int) bool { return len(g.groups[i].Keys) > len(g.groups[j].Keys) })
	return g.groups
}

func more(n int, before, after string) string {
	if n <= 0 {
		return ""
	}
	return before + strconv.Itoa(n) + after
}
