package manifest

import (
	"bytes"
	"net/url"
	"strings"
	"testing"

	"github.com/onionskin/onionskin/backend/codec"
)

func FuzzSegment(f *testing.F) {
	f.Add("acme/web", "acme--web")
	f.Add("Con.json", "con")
	f.Fuzz(func(t *testing.T, a, b string) {
		got := Segment(a)
		if a != "" && (!portable.MatchString(got) || reserved.MatchString(got) || url.PathEscape(got) != got) {
			t.Fatalf("%q became %q", a, got)
		}
		if a != b && got == Segment(b) {
			t.Fatalf("%q and %q both became %q", a, b, got)
		}
	})
}

func FuzzRef(f *testing.F) {
	f.Add("acme/web@fix@2", "fix@2", "ABCD")
	f.Fuzz(func(t *testing.T, text, branch, label string) {
		builds := []BuildInfo{{ID: "b-1", Branch: branch, Commit: "abcdef"}, {ID: "b-2", Label: label, Fork: true, Commit: "abcd12"}}
		for _, ref := range SplitRef("", text) {
			if ref.Repo == "" || ref.Name == "" || ref.Repo+"@"+ref.Name != text {
				t.Fatalf("%q reads as %q", text, ref)
			}
		}
		match, err := Resolve(builds, "", text)
		commit := "abcdef"
		named := text == "b-1" || text == branch && text != "" || len(text) >= minPrefix && strings.HasPrefix(commit, strings.ToLower(text))
		if want := map[bool]string{true: "b-1"}[named]; text != "b-2" && (match.ID != want || (err == nil) != named) {
			t.Fatalf("%q names %q (%v), not %q", text, match.ID, err, want)
		}
	})
}

func FuzzDecodeBuild(f *testing.F) {
	f.Add([]byte(oneBuild))
	f.Fuzz(func(t *testing.T, data []byte) {
		build, err := DecodeBuild(data)
		if err != nil {
			return
		}
		for _, shot := range build.Shots {
			if names := string(shot.Image + shot.Rows + shot.Elements); strings.ContainsAny(names+build.ID, `/\`) {
				t.Fatalf("%+v points out of its folder", shot)
			}
		}
		written, err := codec.Marshal(build)
		if err != nil {
			return // A time can be read that cannot be written.
		}
		again, err := DecodeBuild(written)
		if rewritten, _ := codec.Marshal(again); err != nil || !bytes.Equal(rewritten, written) {
			t.Fatalf("%s became %s: %v", written, rewritten, err)
		}
	})
}
