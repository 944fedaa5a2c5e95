package compare

import (
	"strings"
	"testing"

	"github.com/onionskin/onionskin/backend/manifest"
)

func TestRenames(t *testing.T) {
	for name, c := range map[string]struct{ base, head, want string }{
		"equal pixels":              {"a=1 b=2", "c=1 d=3", "b=removed c<a d=added"},
		"a copy is no rename":       {"a=1", "a=1 b=1", "a=unchanged b=added"},
		"two could be the old one":  {"a=1 b=1", "c=1", "a=removed b=removed c=added"},
		"two could be the new one":  {"a=1", "b=1 c=1", "a=removed b=added c=added"},
		"nothing tells them apart":  {"a=1 b=1", "c=1 d=1", "a=removed b=removed c=added d=added"},
		"unknown pixels":            {"a= b=failed", "c=", "a=removed b=removed c=added"},
		"switched on under its key": {"a=1 b=skipped", "b=1", "a=removed b=added"},
		"a stories file, whose stories and variants all look the same": {
			"old--x@1=1 old--x@2=1 old--y@1=1 old--y@2=1", "new--x@1=1 new--x@2=1 new--y@1=1 new--y@2=1",
			"new--x@1<old--x@1 new--x@2<old--x@2 new--y@1<old--y@1 new--y@2<old--y@2",
		},
		"one story in two variants": {"s--a@1=1 s--a@2=1", "s--b@1=1 s--b@2=1", "s--b@1<s--a@1 s--b@2<s--a@2"},
		"a variant":                 {"a@1=1 b@1=1", "a@2=1 b@2=1", "a@2<a@1 b@2<b@1"},
		"a folder":                  {"a/x=1 a/y=1", "b/x=1 b/y=1", "b/x<a/x b/y<a/y"},
		"a file in each folder":     {"a/x=1 b/x=1", "a/y=1 b/y=1", "a/y<a/x b/y<b/x"},
	} {
		base, head := build("x", c.base), build("y", c.head)
		for _, b := range []*manifest.Build{base, head} {
			for i := range b.Shots {
				_, b.Shots[i].Viewport, _ = strings.Cut(b.Shots[i].Key, "@")
			}
		}
		comparison := Builds(base, head)
		got := statuses(comparison)
		for _, pair := range comparison.Shots {
			got = strings.Replace(got, pair.Key+"=renamed", pair.Key+"<"+pair.RenamedFrom, 1)
		}
		if got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestARenameIsRecordedButIsNoDifference(t *testing.T) {
	head := build("y", "b=1")
	head.Rules.Threshold = 0.5
	c := Builds(build("x", "a=1"), head)
	if c.ResultCounts != (manifest.ResultCounts{Renamed: 1}) || c.Differs() || !c.Complete() || len(c.Shots[0].Loosened) != 1 {
		t.Errorf("got %+v and %+v", c.ResultCounts, c.Shots[0])
	}
	result, err := c.Result()
	if err != nil || len(result.Shots) != 1 || result.Shots[0].Status != "renamed" || result.Shots[0].RenamedFrom != "a" {
		t.Errorf("got %+v, %v", result, err)
	}
}
