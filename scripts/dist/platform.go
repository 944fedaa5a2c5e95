package main

import (
	"fmt"
	"runtime"
	"slices"
	"strings"
)

type platform struct{ os, arch string }

var allPlatforms = []platform{
	{"linux", "amd64"}, {"linux", "arm64"}, {"darwin", "amd64"}, {"darwin", "arm64"}, {"windows", "amd64"}, {"windows", "arm64"},
}

// parsePlatforms reads a list that commas or spaces part. An empty one means all.
func parsePlatforms(list string) ([]platform, error) {
	names := strings.Fields(strings.ReplaceAll(list, ",", " "))
	for _, name := range names {
		if !slices.ContainsFunc(allPlatforms, func(p platform) bool { return p.String() == name }) {
			return nil, fmt.Errorf("PLATFORMS has %q, which is not one of %v", name, allPlatforms)
		}
	}
	return slices.DeleteFunc(slices.Clone(allPlatforms), func(p platform) bool {
		return len(names) > 0 && !slices.Contains(names, p.String())
	}), nil
}

func (p platform) String() string { return p.os + "/" + p.arch }

func (p platform) name(product, version string) string {
	return strings.Join([]string{product, version, p.os, p.arch}, "-")
}

// nodeName joins what Node calls process.platform and process.arch.
func (p platform) nodeName() string {
	return strings.NewReplacer("windows", "win32", "amd64", "x64").Replace(p.os + "-" + p.arch)
}

func (p platform) archiveType() string {
	if p.os == "windows" {
		return ".zip"
	}
	return ".tar.gz"
}

// environment selects the platform, and the oldest processors that Go supports there whatever
// this machine prefers. The SIMD kernel checks for its instructions at run time.
func (p platform) environment(cgo bool) []string {
	return []string{"GOOS=" + p.os, "GOARCH=" + p.arch, "GOAMD64=v1", "GOARM64=v8.0", "CGO_ENABLED=" + map[bool]string{false: "0", true: "1"}[cgo]}
}

// desktopUsesCgo reports whether the window is reached through the system's C libraries.
func (p platform) desktopUsesCgo() bool { return p.os != "windows" }

// whyNoDesktop is empty if this machine can build the platform's desktop app.
func (p platform) whyNoDesktop() string {
	switch {
	case p.os == "darwin":
		return "the release workflow bundles it on a Mac"
	case p.desktopUsesCgo() && p != platform{runtime.GOOS, runtime.GOARCH}:
		return "it links to GTK, so only that platform can build it"
	}
	return ""
}
