package source

import (
	"bytes"
	"errors"
	"io/fs"

	"github.com/tidwall/gjson"
)

const previewFile = "iframe.html"

// A site can have a page called iframe.html too, so look inside.
func isPreview(page []byte) bool {
	return bytes.Contains(page, []byte("sb-preparing-story")) || bytes.Contains(page, []byte("sb-errordisplay"))
}

func (s *Source) readStorybook() error {
	s.Kind, s.Preview = Storybook, s.Origin+s.basePath+previewFile
	index, err := fs.ReadFile(s.Files, "index.json")
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	return s.readIndex(index)
}

func (s *Source) readIndex(index []byte) error {
	entries := gjson.GetBytes(index, "entries")
	if !gjson.ValidBytes(index) || !entries.IsObject() {
		return errors.New("index.json is not a Storybook index: build the Storybook again")
	}
	return s.SetEntries(entries.Raw)
}

// SetEntries takes the subjects from a JSON list or map of Storybook's index entries.
func (s *Source) SetEntries(entries string) error {
	for _, entry := range gjson.Parse(entries).ForEach {
		if entry.Get("type").Str == "docs" {
			continue
		}
		s.Subjects = append(s.Subjects, Subject{
			ID:    entry.Get("id").Str,
			Group: entry.Get("title").Str,
			Name:  entry.Get("name").Str,
			File:  entry.Get("importPath").Str,
			Test:  entry.Get("subtype").Str == "test",
		})
	}
	if len(s.Subjects) == 0 {
		return errors.New("the Storybook has no stories")
	}
	return nil
}
