package main

import (
	"bytes"
	"fmt"
)

// npmFiles returns the npm package but for its programs. It holds those of every platform, because
// a package for each would have to come from a registry, and a team shares one lockfile.
func npmFiles(version string) (files, error) {
	found, err := readFolder("scripts/dist/npm")
	if err != nil {
		return nil, err
	}
	manifest := bytes.Replace(found["package.json"].data, []byte(`"0.0.0"`), fmt.Appendf(nil, "%q", version), 1)
	return found.with(files{"package.json": {data: manifest}}), nil
}
