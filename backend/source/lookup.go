package source

import (
	"io/fs"
	"path"
	"strings"
)

// Lookup returns the file that a static host would serve for a URL's path: the file itself, a
// folder's index.html, or a page named without its extension. For a folder named without its
// final slash, it asks for a redirect instead.
func (s *Source) Lookup(urlPath string) (file fs.FileInfo, name string, addSlash bool) {
	clean := strings.TrimPrefix(path.Clean("/"+strings.TrimPrefix(urlPath, s.basePath)), "/")
	index := path.Join(clean, "index.html")
	candidates := []string{clean, clean + ".html", index}
	if strings.HasSuffix(urlPath, "/") {
		candidates = []string{index, clean + ".html"}
	}
	for _, name := range candidates {
		if info, err := fs.Stat(s.Files, name); err == nil && info.Mode().IsRegular() {
			return info, name, name == index && !strings.HasSuffix(urlPath, "/")
		}
	}
	return nil, "", false
}

// Servable lists the files that a page can load. Hidden ones, such as .env or .git, are no part of
// a site.
func (s *Source) Servable(maxBytes int64) (names []string, err error) {
	err = fs.WalkDir(s.Files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || name == "." {
			return err
		}
		if strings.HasPrefix(entry.Name(), ".") && entry.Name() != ".well-known" {
			if entry.IsDir() {
				return fs.SkipDir
			}
			return nil
		}
		if info, err := fs.Stat(s.Files, name); err == nil && info.Mode().IsRegular() && info.Size() <= maxBytes {
			names = append(names, name)
		}
		return nil
	})
	return names, err
}
