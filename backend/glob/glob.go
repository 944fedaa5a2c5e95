// Package glob matches the patterns by which users choose shots.
package glob

import (
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// Matches reports whether a pattern is, or matches, one of a shot's names. A name that is a path
// matches with or without its leading "/" or "./".
func Matches(pattern string, names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		bare := strings.TrimPrefix(strings.TrimPrefix(name, "./"), "/")
		return name != "" && (pattern == name || doublestar.MatchUnvalidated(pattern, name) || doublestar.MatchUnvalidated(pattern, bare))
	})
}
