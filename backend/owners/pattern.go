package owners

import (
	"errors"
	"path"
	"slices"
	"strings"
)

// pattern has a path.Match pattern for each name in a file's path, or anyDepth for any number of them.
type pattern []string

const anyDepth = "**"

func parsePattern(text string) (pattern, error) {
	if err := checkSyntax(text); err != nil {
		return nil, err
	}
	body, folder := strings.CutSuffix(text, "/")
	p := pattern(strings.Split(strings.TrimPrefix(body, "/"), "/"))
	if slices.Contains(p, "") {
		return nil, errors.New("has an empty name; * stands for every file")
	}
	// Only a slash before the end ties a pattern to the root.
	if !strings.Contains(body, "/") {
		p = slices.Insert(p, 0, anyDepth)
	}
	switch last := p[len(p)-1]; {
	case folder && last == anyDepth:
		return append(p, "*", "*"), nil
	case folder:
		return append(p, anyDepth, "*"), nil
	case last == anyDepth:
		return append(p, "*"), nil
	case last == "*":
		// Unlike in a .gitignore, docs/* does not reach into the folders that it matches.
		return p, nil
	}
	return append(p, anyDepth), nil
}

func checkSyntax(text string) error {
	switch {
	case strings.HasPrefix(text, "!"):
		return errors.New("starts with !, and GitHub has no negation: a rule without owners does that")
	case strings.HasPrefix(text, `\#`):
		return errors.New(`starts with \#, which GitHub does not support`)
	}
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '[', ']':
			return errors.New(`has [ or ], and GitHub has no ranges: write \[ and \] for the characters`)
		case '\\':
			if i++; i == len(text) || text[i] == '/' {
				return errors.New(`has a name that ends with \`)
			}
		}
	}
	return nil
}

// matches retries only from the last anyDepth, which is enough, and keeps it from taking exponential time.
func (p pattern) matches(names []string) bool {
	at, retryAt, retryName := 0, -1, 0
	for name := 0; name < len(names); {
		switch {
		case at < len(p) && p[at] == anyDepth:
			at++
			retryAt, retryName = at, name
		case at < len(p) && matchesName(p[at], names[name]):
			at++
			name++
		case retryAt >= 0:
			retryName++
			at, name = retryAt, retryName
		default:
			return false
		}
	}
	return !slices.ContainsFunc(p[at:], func(part string) bool { return part != anyDepth })
}

func matchesName(part, name string) bool {
	matched, _ := path.Match(part, name) // checkSyntax has refused what Match would.
	return matched
}
