// Package version says which version of Onionskin is running.
package version

import (
	"runtime/debug"
	"strings"
)

// Unreleased is the version of a program that was built with no stamp and no record of its commit.
const Unreleased = "0.1.0-dev"

// stamp is set by the linker in a release.
var stamp string

// String returns the release's version, or else the one that the go command derived from the tag
// or commit. It has no leading "v".
func String() string {
	if stamp != "" {
		return stamp
	}
	if build, ok := debug.ReadBuildInfo(); ok {
		if version, known := strings.CutPrefix(build.Main.Version, "v"); known {
			return version
		}
	}
	return Unreleased
}
