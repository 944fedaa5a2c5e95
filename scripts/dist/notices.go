package main

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

const noticesHeading = `Onionskin's programs and its viewer each contain some of the software below, unmodified.
The source of a Go module is at the address that its name gives, and from: go mod download NAME@VERSION
`

// component is a work of others. Its licences lie in its root, or between that and a folder that we use.
type component struct {
	root    string
	folders map[string]bool
}

// components are known by name@version.
type components map[string]component

func (c components) add(name, root, folder string) {
	if _, known := c[name]; !known {
		c[name] = component{root, map[string]bool{root: true}}
	}
	for ; len(folder) > len(root); folder = filepath.Dir(folder) {
		c[name].folders[folder] = true
	}
}

// notices returns the licences of all that is compiled or bundled into the release.
func (r *release) notices() ([]byte, error) {
	used := components{}
	if err := used.addModules(platform{"wasip1", "wasm"}.environment(false), "./wasm"); err != nil {
		return nil, err
	}
	for _, p := range r.platforms {
		if err := used.addModules(p.environment(p.desktopUsesCgo()), "-tags", r.desktopTags, ".", "./cmd/..."); err != nil {
			return nil, err
		}
	}
	toolchain, err := goCommand(nil, "env", "GOVERSION", "GOROOT")
	if err != nil {
		return nil, err
	}
	name, root, _ := strings.Cut(strings.TrimSpace(toolchain), "\n")
	used.add(name, root, root)
	if err := used.addBundled(); err != nil {
		return nil, err
	}
	return used.licences()
}

func (c components) addModules(environment []string, args ...string) error {
	const format = "{{with .Module}}{{if not .Main}}{{.Path}}@{{.Version}}\t{{.Dir}}\t{{$.Dir}}{{end}}{{end}}"
	list, err := goCommand(environment, append([]string{"list", "-deps", "-f", format}, args...)...)
	for line := range strings.Lines(list) {
		fields := strings.Split(strings.TrimSpace(line), "\t")
		c.add(fields[0], fields[1], fields[2])
	}
	return err
}

// addBundled adds the frontend's libraries, which are the "dependencies" of package.json and theirs.
func (c components) addBundled() error {
	lock, err := os.ReadFile("package-lock.json")
	for folder, locked := range gjson.GetBytes(lock, "packages").ForEach {
		if folder.Str != "" && !locked.Get("dev").Bool() {
			c.add(strings.TrimPrefix(folder.Str, "node_modules/")+"@"+locked.Get("version").Str, folder.Str, folder.Str)
		}
	}
	return err
}

func (c components) licences() ([]byte, error) {
	isLicence := regexp.MustCompile(`(?i)^(licen[cs]e|copying|notice|patents)`).MatchString
	text := []byte(noticesHeading)
	for _, name := range slices.Sorted(maps.Keys(c)) {
		before := len(text)
		for _, folder := range slices.Sorted(maps.Keys(c[name].folders)) {
			entries, err := os.ReadDir(folder)
			if err != nil {
				return nil, err
			}
			for _, entry := range entries {
				if !isLicence(entry.Name()) || entry.IsDir() || filepath.Ext(entry.Name()) == ".go" {
					continue
				}
				path := filepath.Join(folder, entry.Name())
				licence, err := os.ReadFile(path)
				if err != nil {
					return nil, err
				}
				text = fmt.Appendf(text, "\n======== %s%s\n\n%s\n", name, strings.TrimPrefix(path, c[name].root), licence)
			}
		}
		if len(text) == before {
			return nil, fmt.Errorf("%s has no licence file in %s, so it cannot be shipped", name, c[name].root)
		}
	}
	return text, nil
}
