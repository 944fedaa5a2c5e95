// Package owners reads a CODEOWNERS file by the rules that GitHub documents.
package owners

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Locations are where the file may be, from the git root. Only the first that exists counts.
var Locations = []string{".github/CODEOWNERS", "CODEOWNERS", "docs/CODEOWNERS"}

const maxBytes = 3 << 20

// Rules are the valid lines of a file. They are safe for concurrent use.
type Rules struct{ rules []rule }

type rule struct {
	pattern pattern
	owners  []string
}

// Parse reads a file. It skips each invalid line, and returns a warning for it.
func Parse(text []byte) (*Rules, []string) {
	rules := &Rules{}
	if len(text) >= maxBytes {
		return rules, []string{"CODEOWNERS is ignored, as it is by GitHub: it must be under 3 MB"}
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), text)
	if err != nil {
		return rules, []string{"CODEOWNERS is ignored: " + err.Error()}
	}
	var warnings []string
	lineBreak := "\n"
	if !slices.Contains(text, '\n') {
		lineBreak = "\r"
	}
	for i, line := range strings.Split(string(text), lineBreak) {
		words := split(strings.TrimRight(line, "\r"))
		if len(words) == 0 {
			continue
		}
		if r, err := parseRule(words); err != nil {
			warnings = append(warnings, fmt.Sprintf("CODEOWNERS line %d is skipped: %v", i+1, err))
		} else {
			rules.rules = append(rules.rules, r)
		}
	}
	return rules, warnings
}

// Of returns the owners in the last rule that matches a file, whose path is slash-separated and
// relative to the git root. Nil Rules own nothing.
func (r *Rules) Of(file string) []string {
	file = path.Clean(file)
	if r == nil || file == "." || file == ".." || strings.HasPrefix(file, "../") {
		return nil
	}
	names := strings.Split(strings.TrimPrefix(file, "/"), "/")
	for _, rule := range slices.Backward(r.rules) {
		if rule.pattern.matches(names) {
			return slices.Clone(rule.owners)
		}
	}
	return nil
}

// split returns a line's words before any comment, with their escapes.
func split(line string) (words []string) {
	for {
		if line = strings.TrimLeft(line, " \t"); line == "" || line[0] == '#' {
			return words
		}
		end := 0
		for ; end < len(line) && line[end] != ' ' && line[end] != '\t'; end++ {
			if line[end] == '\\' && end+1 < len(line) {
				end++
			}
		}
		words, line = append(words, line[:end]), line[end:]
	}
}

func parseRule(words []string) (r rule, err error) {
	if r.pattern, err = parsePattern(words[0]); err != nil {
		return r, fmt.Errorf("the pattern %.80q %w", words[0], err)
	}
	for _, owner := range words[1:] {
		if !isOwner(owner) {
			return r, fmt.Errorf("%.80q %w", owner, errOwner)
		}
	}
	if len(words) > 1 {
		r.owners = words[1:]
	}
	return r, nil
}

var errOwner = errors.New(`is not an @user, an @org/team or an email address; a space in a path is written "\ "`)

func isOwner(word string) bool {
	local, rest, _ := strings.Cut(word, "@")
	if local != "" {
		return spelt(local, "._%+'-") && spelt(rest, ".-") && strings.Contains(rest, ".")
	}
	account, team, isTeam := strings.Cut(rest, "/")
	return spelt(account, "_-") && (!isTeam || spelt(team, "._-"))
}

// spelt reports whether a word is made of ASCII letters, digits and the given marks.
func spelt(word, marks string) bool {
	return word != "" && !strings.ContainsFunc(word, func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') && (r < '0' || r > '9') && !strings.ContainsRune(marks, r)
	})
}
