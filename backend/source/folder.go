package source

import (
	"errors"
	"io/fs"
	"net/url"
	"path"
	"slices"
	"strings"
)

func (s *Source) readFolder() error {
	preview, _ := fs.ReadFile(s.Files, previewFile)
	if s.may(Storybook) && isPreview(preview) {
		s.basePath = s.findBasePath(preview)
		return s.readStorybook()
	}
	if s.options.Kind == "" && exists(s.Files, "package.json") && exists(s.Files, ".storybook") {
		return errors.New(`this is a project, not its build: run "npx storybook build", then capture storybook-static`)
	}
	pages, images, err := listFiles(s.Files)
	switch {
	case err != nil:
		return err
	case s.may(Site) && len(pages) > 0:
		s.addPages(pages)
	case s.may(Images) && len(images) > 0:
		s.Kind = Images
		for _, file := range images {
			s.Subjects = append(s.Subjects, Subject{ID: file, Group: strings.TrimPrefix(path.Dir(file), "."), Name: path.Base(file), File: file})
		}
	case s.options.Kind != "":
		return errors.New("there is nothing of the kind " + string(s.options.Kind) + " in it")
	default:
		return errors.New("there is no Storybook, no HTML page and no PNG file in it")
	}
	return nil
}

func (s *Source) addPages(files []string) {
	home, _ := fs.ReadFile(s.Files, "index.html")
	s.Kind, s.basePath = Site, s.findBasePath(home)
	for _, file := range files {
		// A router expects the address that a visitor would use.
		address := url.URL{Path: s.basePath + file}
		if path.Base(file) == "index.html" {
			address.Path = strings.TrimSuffix(address.Path, "index.html")
		}
		s.Subjects = append(s.Subjects, Subject{
			ID: "/" + file, Group: path.Dir("/" + file), Name: path.Base(file), File: file,
			URL: s.Origin + address.EscapedPath(), Translation: s.isTranslation(file),
		})
	}
}

func exists(files fs.FS, name string) bool {
	_, err := fs.Stat(files, name)
	return err == nil
}

// listFiles leaves out hidden files and dependencies.
func listFiles(files fs.FS) (pages, images []string, err error) {
	err = fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		unwanted := name != "." && (strings.HasPrefix(entry.Name(), ".") || entry.Name() == "node_modules")
		switch extension := strings.ToLower(path.Ext(name)); {
		case unwanted && entry.IsDir():
			return fs.SkipDir
		case unwanted || entry.IsDir():
		case slices.Contains([]string{".html", ".htm"}, extension):
			pages = append(pages, name)
		case extension == ".png":
			images = append(images, name)
		}
		return nil
	})
	return pages, images, err
}
