package source

import (
	"errors"
	"io/fs"
	"net/url"
	"path"
	"slices"
	"strings"
)

func (s *Source) readSite() error {
	s.Kind = Site
	if exists(s.Files, "package.json") && exists(s.Files, ".storybook") {
		return errors.New("this is a project, not its build: run \"npx storybook build\", then capture storybook-static")
	}
	pages, err := filesEndingIn(s.Files, ".html", ".htm")
	if err != nil {
		return err
	}
	if len(pages) == 0 {
		return errors.New("there is no Storybook and no HTML page in it")
	}
	for _, file := range pages {
		// A router expects the address that a visitor would use.
		address := url.URL{Path: "/" + file}
		if path.Base(file) == "index.html" {
			address.Path = strings.TrimSuffix(address.Path, "index.html")
		}
		s.Subjects = append(s.Subjects, Subject{
			ID: "/" + file, Group: path.Dir("/" + file), Name: path.Base(file), File: file, URL: s.Origin + address.EscapedPath(),
		})
	}
	return nil
}

func exists(files fs.FS, name string) bool {
	_, err := fs.Stat(files, name)
	return err == nil
}

// filesEndingIn lists files by extension, in any case, leaving out hidden ones and dependencies.
func filesEndingIn(files fs.FS, extensions ...string) (found []string, err error) {
	err = fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		unwanted := name != "." && (strings.HasPrefix(entry.Name(), ".") || entry.Name() == "node_modules")
		switch {
		case unwanted && entry.IsDir():
			return fs.SkipDir
		case !unwanted && !entry.IsDir() && slices.Contains(extensions, strings.ToLower(path.Ext(name))):
			found = append(found, name)
		}
		return nil
	})
	return found, err
}
