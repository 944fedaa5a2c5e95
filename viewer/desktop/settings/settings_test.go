package settings

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"
)

func TestRecentsAreFewAndDistinctWithTheNewestFirst(t *testing.T) {
	var s Settings
	for i := range 2 * maxRecents {
		s.Visit(Recent{Query: strconv.Itoa(i)})
	}
	s.Visit(Recent{Query: "18", Time: time.Unix(1, 0)})
	if r := s.Recents; len(r) != maxRecents || r[0].Query != "18" || r[1].Query != "19" || r[2].Query != "17" {
		t.Errorf("got %+v", r)
	}
}

func TestWindowsKeepEachOthersChanges(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new", "desktop.json")
	first, second := &File{Path: path}, &File{Path: path}
	for i, file := range []*File{first, second, first} {
		if err := file.Update(func(s *Settings) { s.Put(Connection{ID: strconv.Itoa(i)}) }); err != nil {
			t.Fatal(err)
		}
	}
	if s, err := second.Read(); err != nil || len(s.Connections) != 3 {
		t.Errorf("got %+v and %v", s, err)
	}
}

func TestADamagedFileIsNamedAndKept(t *testing.T) {
	file := &File{Path: filepath.Join(t.TempDir(), "desktop.json")}
	if err := os.WriteFile(file.Path, []byte("{"), 0o600); err != nil {
		t.Fatal(err)
	}
	err := file.Update(func(*Settings) {})
	if data, _ := os.ReadFile(file.Path); err == nil || !strings.Contains(err.Error(), file.Path) || string(data) != "{" {
		t.Errorf("got %v, and the file holds %q", err, data)
	}
}
