package affected

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/onionskin/onionskin/backend/glob"
	"github.com/onionskin/onionskin/backend/source"
)

const statsFile = "preview-stats.json"

// The statistics know all users of a script. They leave out @import and url().
var scriptExtensions = []string{".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts", ".mdx", ".vue", ".svelte"}

// moduleName drops what webpack adds to a module that it has merged others into.
func moduleName(name string) string {
	name, _, _ = strings.Cut(name, " + ")
	return path.Clean(name)
}

// isStoryTable holds for the generated module that imports every stories file.
func isStoryTable(module string) bool {
	return strings.HasSuffix(module, "storybook-stories.js") || strings.Contains(module, " lazy ")
}

// Ignorable returns a test for stories that have changed only through modules that match a glob.
// changed lists the edited source files, relative to the working folder.
//
// With the bundler's statistics in the build, another edit spares the stories that do not import
// it. Without them, or for a file that they do not know, it spares none.
func Ignorable(src *source.Source, globs, changed []string) func(source.Subject) bool {
	none := func(source.Subject) bool { return false }
	others := slices.DeleteFunc(slices.Clone(changed), func(file string) bool {
		return slices.ContainsFunc(globs, func(pattern string) bool { return glob.Matches(pattern, file) })
	})
	if len(others) == len(changed) {
		return none
	}
	importedBy := map[string][]string{}
	stats, _ := fs.ReadFile(src.Files, statsFile)
	for _, module := range gjson.GetBytes(stats, "modules").Array() {
		name := moduleName(module.Get("name").Str)
		for _, reason := range module.Get("reasons").Array() {
			importedBy[name] = append(importedBy[name], moduleName(reason.Get("moduleName").Str))
		}
	}
	isStories := map[string]bool{}
	for _, subject := range src.Subjects {
		isStories[path.Clean(subject.File)] = true
	}
	reached := map[string]bool{}
	for ; len(others) > 0; others = others[1:] {
		file := others[0]
		switch {
		case reached[file]:
		case isStories[file]:
			others = append(others, slices.DeleteFunc(slices.Clone(importedBy[file]), isStoryTable)...)
		case len(importedBy[file]) == 0, !slices.Contains(scriptExtensions, path.Ext(file)):
			// It is unknown, or leads to the preview, which every story loads, or a stylesheet may use it.
			return none
		default:
			others = append(others, importedBy[file]...)
		}
		reached[file] = true
	}
	return func(subject source.Subject) bool { return !reached[path.Clean(subject.File)] }
}
