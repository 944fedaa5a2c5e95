package cause

import "strings"

const (
	// An element with more classes than this is styled by utilities, which say nothing of what it is.
	maxClasses   = 8
	shownClasses = 2
	maxWord      = 40
)

// generators start the names that CSS-in-JS libraries and frameworks make up.
var generators = []string{"css-", "sc-", "jsx-", "svelte-", "astro-", "ng-", "emotion-", "jss", "makeStyles-", "radix-", "headlessui-", "react-aria", "storybook-", "sb-", "_r_", "_R_"}

// ownName is a tag with the id or the classes that a person gave it.
func ownName(n *node) string {
	name := n.Tag
	if id := readable(n.ID); id != "" {
		return name + "#" + id
	}
	classes := strings.Fields(n.Class)
	// A component that is built on others has the root class of each, and its own comes last.
	for i := len(classes) - 1; i > 0; i-- {
		if class := readable(classes[i]); strings.HasSuffix(class, "-root") && strings.HasSuffix(classes[0], "-root") {
			return name + "." + class
		}
	}
	// A class such as card__title or MuiCard-root stays telling among many.
	utilities, shown := len(classes) > maxClasses || strings.ContainsAny(n.Class, ":[/"), 0
	for _, class := range classes {
		if class = readable(class); class == "" || utilities && class == strings.ToLower(class) && !strings.Contains(class, "__") || strings.Contains(name, "."+class) {
			continue
		}
		name += "." + class
		if shown++; shown == shownClasses {
			break
		}
	}
	return name
}

// readable returns what a person wrote of a name: all of it, the part before a CSS module's hash, or nothing.
func readable(name string) string {
	for _, prefix := range generators {
		if strings.HasPrefix(name, prefix) {
			return ""
		}
	}
	if module, ok := strings.CutPrefix(name, "_"); ok {
		// Vite writes _title_1x2y3_12.
		if parts := strings.Split(module, "_"); len(parts) >= 3 {
			name = strings.Join(parts[:len(parts)-2], "_")
		}
	}
	if i := strings.LastIndex(name, "__"); i > 0 && isHash(strings.TrimLeft(name[i:], "_"), true) {
		name = strings.TrimRight(name[:i], "_")
	}
	words := strings.FieldsFunc(name, func(r rune) bool { return r == '-' || r == '_' })
	for i, word := range words {
		if isHash(word, false) {
			if i == 0 || i < len(words)-1 {
				return ""
			}
			name = strings.TrimRight(strings.TrimSuffix(name, word), "-_")
		}
	}
	if len(name) > maxWord || strings.HasPrefix(name, "_") || strings.ContainsAny(name, " :[]/.#«»") {
		return ""
	}
	return name
}

// isHash tells a made-up word by digits inside it, or by changes of case that no words would make.
// In a place where hashes are usual, less is enough.
func isHash(word string, expected bool) bool {
	digits, capitals, vowels, inner, runs := 0, 0, 0, false, 0
	isDigit, isCapital := func(c byte) bool { return c >= '0' && c <= '9' }, func(c byte) bool { return c >= 'A' && c <= 'Z' }
	for i := range len(word) {
		switch c := word[i]; {
		case isDigit(c):
			digits++
		case i > 0 && isDigit(word[i-1]):
			inner = true
		}
		if isCapital(word[i]) && i > 0 {
			capitals++
			// A word in camel case has at least two small letters after its capital.
			if i+2 >= len(word) || isCapital(word[i+1]) || isCapital(word[i+2]) {
				runs++
			}
		}
		if strings.IndexByte("aeiouyAEIOUY", word[i]) >= 0 {
			vowels++
		}
	}
	switch {
	case len(word) < 5:
		return false
	case expected && len(word) <= 8 && digits+runs > 0:
		return true
	}
	return inner || digits >= 4 || runs >= 2 && capitals < len(word)-1 && len(word) <= 10 || len(word) <= 7 && capitals > 0 && (runs > 0 || vowels == 0) && word[0] >= 'a'
}

// selector names an element for a reader. A part of a shadow tree is placed by its host, and a bare
// div or span by the nearest element that says more.
func selector(n *node) string {
	switch {
	case n.Tag == textTag && n.parent.Tag == "slot" && n.parent.host != nil:
		return selector(n.parent.host)
	case n.Tag == textTag:
		return selector(n.parent)
	case n.isPseudo():
		return selector(n.parent) + n.Tag
	case n.host != nil:
		return n.host.name + " " + n.name
	}
	if isBare(n) {
		for above := n.parent; above != nil && above.Tag != "body"; above = above.parent {
			if !isBare(above) {
				return above.name + " " + n.name
			}
		}
	}
	return n.name
}

func isBare(n *node) bool { return among("div span i b", n.name) }
