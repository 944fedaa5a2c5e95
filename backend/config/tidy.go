package config

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"unicode"

	"github.com/tailscale/hujson"
)

var pathOptions = []string{"store", "hosting.store", "outputDir", "artifactsDir", "baselineDir", "browser"}

// tidy rewrites a scalar that has one plain meaning, such as a padded name or 2.0 for a whole
// number. It returns what is wrong with one that would be misread.
func tidy(value *hujson.Value, t reflect.Type, path string) (fault string) {
	literal, _ := value.Value.(hujson.Literal)
	switch {
	case literal == nil:
	case literal.Kind() == '0' && t.Kind() == reflect.Int:
		if number := literal.Float(); number == math.Trunc(number) && math.Abs(number) <= math.MaxInt32 {
			value.Value = hujson.Int(int64(number))
		}
	// Spaces mean something in typed text and in a regular expression.
	case literal.Kind() == '"' && t.Kind() == reflect.String && !strings.HasSuffix(path, "].text") && !strings.HasPrefix(path, "frozen.match["):
		text := strings.TrimSpace(literal.String())
		value.Value = hujson.String(text)
		if slices.Contains(pathOptions, path) && strings.ContainsFunc(literal.String(), unicode.IsControl) {
			return path + ` holds an escape such as \n or \t: write a path with / or with \\`
		}
		if path == "defaultBranch" {
			return branchFault(text)
		}
	}
	return ""
}

// branchFault refuses what no run's branch can equal, since no baseline would ever be recorded.
func branchFault(name string) string {
	for _, prefix := range []string{"refs/heads/", "origin/"} {
		if short, found := strings.CutPrefix(name, prefix); found {
			return fmt.Sprintf("defaultBranch is a branch's own name: write %q", short)
		}
	}
	switch {
	case name == "":
		return "defaultBranch is empty: name the branch, or leave the option out to have git asked"
	case strings.ContainsFunc(name, unicode.IsControl) || strings.ContainsAny(name, ` ~^:?*[\`):
		return fmt.Sprintf("defaultBranch must name one branch, and git allows none called %q", name)
	}
	return ""
}
