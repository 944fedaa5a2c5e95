package manifest

import (
	"errors"
	"reflect"
	"strconv"
	"strings"
	"testing"
)

var (
	hash     = strings.Repeat("ab", 32)
	oneBuild = `{"format": 1, "id": "b-1", "repo": "acme/web", "future": [], "shots": [
		{"key": "a", "status": "captured", "image": "` + hash + `.png", "pixelHash": "p", "rows": "` + hash + `"},
		{"key": "b", "status": "failed"}]}`
)

func TestDecodeBuild(t *testing.T) {
	if b, err := DecodeBuild([]byte(oneBuild)); err != nil || len(b.Shots) != 2 || b.ID != "b-1" {
		t.Fatalf("got %+v, %v", b, err)
	}
	for _, c := range []struct{ old, new, want string }{
		{`"format": 1`, `"format": 2`, "upgrade Onionskin"},
		{`"format": 1, "id": "b-1"`, `"format": 2, "id": {}`, "upgrade Onionskin"},
		{`"format": 1,`, ``, "not written by Onionskin"},
		{`]}`, ``, "damaged JSON"},
		{`"b-1"`, `"../b-1"`, "not an id"},
		{`"acme/web"`, `""`, "cannot name a repo"},
		{`"image": "`, `"image": "../../other/blobs/`, "not the name of a blob"},
		{`.png`, `.html`, "not the name of a blob"},
		{`"rows": "ab`, `"rows": "./`, "not the name of a blob"},
		{`"future": []`, `"files": "x"`, "not the name of a blob"},
		{`"pixelHash": "p"`, `"pixelHash": ""`, "without an image or a pixel hash"},
		{`"failed"`, `"fine"`, "unknown status"},
		{`"failed"`, `"failed", "from": "a/b"`, "not an id"},
		{`"key": "b"`, `"key": "a"`, `two shots have the key "a"`},
		{`"key": "b"`, `"key": "A"`, "out of order"},
	} {
		_, err := DecodeBuild([]byte(strings.Replace(oneBuild, c.old, c.new, 1)))
		if err == nil || !strings.Contains(err.Error(), c.want) || errors.Is(err, ErrNewerFormat) != strings.Contains(c.want, "upgrade") {
			t.Errorf("%s: got %v, want %q", c.new, err, c.want)
		}
	}
}

func TestNoDocumentPointsOutsideItsRepo(t *testing.T) {
	_, result := DecodeResult([]byte(`{"format": 1, "id": "r", "repo": "web", "base": "../x", "head": "h"}`))
	_, pointer := DecodePointer([]byte(`{"format": 1, "build": "../x"}`))
	_, approval := DecodeApproval([]byte(`{"format": 1, "id": "../x", "repo": "web"}`))
	_, root := DecodeIndex([]byte(`{"format": 1, "repos": [{"name": "web", "dir": "../x"}]}`))
	_, repo := DecodeRepoIndex([]byte(`{"format": 1, "name": "web", "dir": "web", "builds": [{"id": "../x", "repo": "web"}]}`))
	for i, err := range []error{result, pointer, approval, root, repo} {
		if err == nil || !strings.Contains(err.Error(), `"../x"`) {
			t.Errorf("document %d: got %v", i, err)
		}
	}
}

func TestLimits(t *testing.T) {
	if CheckSize(MaxDocumentBytes) != nil || CheckSize(MaxDocumentBytes+1) == nil {
		t.Error("the size limit is not where it is stated")
	}
	if shots, _ := reflect.TypeFor[Build]().FieldByName("Shots"); shots.Tag.Get("limit") != strconv.Itoa(MaxShots) {
		t.Error("builds are read and written with different limits")
	}
	b := Build{Format: Format, BuildInfo: BuildInfo{ID: "b", Repo: "web"}, Shots: make([]Shot, MaxShots+1)}
	if err := b.Validate(); err == nil || !strings.Contains(err.Error(), "over the limit") {
		t.Errorf("got %v", err)
	}
}
