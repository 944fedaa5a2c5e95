package server

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/onionskin/onionskin/backend/api"
	"github.com/onionskin/onionskin/backend/manifest"
)

// zipOf gives each entry the content "text", whatever its header claims.
func zipOf(headers ...zip.FileHeader) []byte {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for _, header := range headers {
		entry, _ := archive.CreateRaw(&header)
		_, _ = entry.Write([]byte("text"))
	}
	_ = archive.Close()
	return out.Bytes()
}

func entry(name string, size uint64) zip.FileHeader {
	return zip.FileHeader{Name: name, Comment: string(fileOf("text").Hash), CompressedSize64: 4, UncompressedSize64: size}
}

func TestAnUploadIsHeldToItsLimits(t *testing.T) {
	r := start(t)
	token, file := r.token("web"), fileOf("text")
	refused := func(status int, route string, body any, reason string) {
		t.Helper()
		if text := r.want(status, token, "POST /_api/"+route+"?repo=web", body); !strings.Contains(text, reason) {
			t.Errorf("%s says %.200q, want %q", route, text, reason)
		}
	}
	many := func(count int, size int64) api.Files {
		files := api.Files{}
		for i := range count {
			files[fmt.Sprint(i)] = api.File{Hash: file.Hash, Size: size}
		}
		return files
	}
	for _, name := range []string{"../a", "/a", "a/../../b", `a\b`, "a//b", ".env", "a/.git/config", "a\x00", "a\n", "", ".", strings.Repeat("a", 256), strings.Repeat("a/", 600) + "a"} {
		refused(400, "missing", api.Files{name: file}, `"`)
		refused(400, "jobs", map[string]any{"id": "job", "files": api.Files{name: file}}, `"`)
		refused(400, "archive", zipOf(entry(name, 4)), `"`)
	}
	for reason, files := range map[string]api.Files{
		"no files": {}, "both a file and a folder": {"a": file, "a/b": file}, "SHA-256": {"a": {Hash: "../format.json"}},
		"limit of 64": many(1, api.MaxFileBytes+1), "larger": many(1, -1), "limit of 2048": many(33, api.MaxFileBytes), "limit of 50000": many(api.MaxFiles+1, 1),
	} {
		refused(400, "missing", files, reason)
	}
	link, forged := entry("link", 4), entry("forged", 4)
	link.SetMode(fs.ModeSymlink)
	forged.Comment = string(fileOf("else").Hash)
	for reason, archive := range map[string][]byte{
		"is a link": zipOf(link), "twice": zipOf(entry("a", 4), entry("a", 4)), "were claimed": zipOf(forged), "cannot be read": []byte("no zip"),
		"limit of 64": zipOf(entry("bomb", 1<<62)), `"long" does not`: zipOf(entry("long", 2)), `"short" does not`: zipOf(entry("short", 9)),
	} {
		refused(400, "archive", archive, reason)
	}
	refused(413, "archive", zipOf(entry("a", api.MaxFileBytes), entry("b", api.MaxFileBytes), entry("c", 1)), "unpacks to more")
	refused(413, "missing", bytes.Repeat([]byte(" "), maxRequestBytes+1), "larger than the limit")
	if stored := r.want(200, token, "GET /_api/list?folder=web/blobs", nil); strings.Contains(stored, "blobs") {
		t.Errorf("what was refused is stored: %s", stored)
	}

	// Knowing the hash of another project's file does not give a copy of it.
	r.want(200, r.AdminToken, "POST /_api/archive?repo=other", zipOf(entry("a", 4)))
	refused(400, "jobs", map[string]any{"id": "job", "files": api.Files{"index.html": file}}, "not sent")
	r.want(200, token, "POST /_api/archive?repo=web", zipOf(entry("a", 4)))
	refused(400, "jobs", map[string]any{"id": "job", "files": api.Files{"index.html": {Hash: file.Hash, Size: 1}}}, "not sent")
	refused(400, "jobs", map[string]any{"id": "../job", "files": api.Files{"index.html": file}}, "id")
	refused(409, "jobs", map[string]any{"id": r.job("other").ID, "files": api.Files{"index.html": file}}, "taken")
	r.want(200, token, "PUT /_api/store/web/builds/older.json", []byte("{}"))
	refused(409, "jobs", map[string]any{"id": "older", "files": api.Files{"index.html": file}}, "a build's")
}

func TestOnlyMissingFilesAreSent(t *testing.T) {
	r := start(t)
	dir := r.site(map[string]string{"index.html": "page", "copy.html": "page", "a.css": "a", "b #1 é.css": "b", "empty.js": "", ".env": "private"})
	r.check(os.Symlink(filepath.Join(r.site(map[string]string{"outside": "private"}), "outside"), filepath.Join(dir, "link.txt")))
	for i, want := range []int{4, 0, 1} {
		if job, sent := r.upload("web", dir, asIs); sent.Files != 5 || sent.Sent != want || job.State != api.Done {
			t.Errorf("upload %d sent %+v, want %d of 5: %+v", i, sent, want, job)
		}
		if i == 1 {
			r.check(os.WriteFile(filepath.Join(dir, "a.css"), []byte("edited"), 0o666))
		}
	}
	r.want(404, r.AdminToken, "GET /_api/store/"+manifest.BlobKey("web", fileOf("private").Hash), nil)
}
