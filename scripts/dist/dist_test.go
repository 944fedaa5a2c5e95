package main

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestTheChoicesAreChecked(t *testing.T) {
	for _, c := range []struct{ version, platforms, want string }{
		{"v1.2.3-rc.1", "windows/arm64, linux/amd64 linux/amd64", "1.2.3-rc.1 [linux/amd64 windows/arm64]"},
		{"1.2.3", "", fmt.Sprint("1.2.3 ", allPlatforms)},
		{"1.2", "", "VERSION must be like"},
		{"1.2.3/..", "", "VERSION must be like"},
		{"", "linux/386", `PLATFORMS has "linux/386"`},
	} {
		r, err := newRelease(c.version, c.platforms, "")
		got := fmt.Sprint(err)
		if err == nil {
			got = fmt.Sprint(r.version, " ", r.platforms)
		}
		if !strings.HasPrefix(got, c.want) {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}

// The tar files are tested by installing them.
func TestAZipFileHoldsItsFiles(t *testing.T) {
	content := files{"a.exe": {[]byte("program"), true}, "LICENSE": {data: []byte("text")}}.under("top")
	var packed bytes.Buffer
	if err := content.zip(&packed); err != nil {
		t.Fatal(err)
	}
	archive, err := zip.NewReader(bytes.NewReader(packed.Bytes()), int64(packed.Len()))
	if err != nil || len(archive.File) != len(content) {
		t.Fatal(archive, err)
	}
	for _, entry := range archive.File {
		want := content[entry.Name]
		if got, err := fs.ReadFile(archive, entry.Name); err != nil || !bytes.Equal(got, want.data) || entry.Mode() != want.mode() {
			t.Errorf("%s: %q, %v, %v", entry.Name, got, entry.Mode(), err)
		}
	}
}

func TestEveryComponentNeedsALicence(t *testing.T) {
	root := t.TempDir()
	if err := (files{"inner/COPYING": {data: []byte("inner terms")}, "inner/used/notice.go": {}, "unused/LICENSE": {}}).writeFolder(root); err != nil {
		t.Fatal(err)
	}
	used := components{}
	used.add("lib@1", root, filepath.Join(root, "inner", "used"))
	if text, err := used.licences(); err != nil || strings.Count(string(text), "========") != 1 || !strings.Contains(string(text), "inner terms") {
		t.Errorf("%v\n%s", err, text)
	}
	if err := os.Remove(filepath.Join(root, "inner", "COPYING")); err != nil {
		t.Fatal(err)
	}
	if _, err := used.licences(); err == nil || !strings.Contains(err.Error(), "lib@1 has no licence") {
		t.Error(err)
	}
}
