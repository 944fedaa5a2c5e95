package compare

import (
	"encoding/json"
	"errors"
	"reflect"
	"strings"
	"testing"

	"github.com/onionskin/onionskin/backend/manifest"
	"github.com/onionskin/onionskin/backend/pixel"
)

// build makes a build from words such as "a@1=hash", "a@1=failed" and "a=skipped".
func build(id, shots string) *manifest.Build {
	b := &manifest.Build{BuildInfo: manifest.BuildInfo{ID: id, Repo: "web"}, Rules: pixel.DefaultRules()}
	for word := range strings.FieldsSeq(shots) {
		key, value, _ := strings.Cut(word, "=")
		subject, _, _ := strings.Cut(key, "@")
		shot := manifest.Shot{Key: key, ID: subject, Status: manifest.ShotStatus(value), Error: "because"}
		if shot.Status != manifest.Failed && shot.Status != manifest.Skipped {
			shot = manifest.Shot{Key: key, ID: subject, Status: manifest.Captured, PixelHash: value}
		}
		b.Shots = append(b.Shots, shot)
	}
	return b
}

func statuses(c *Comparison) string {
	var words []string
	for _, pair := range c.Shots {
		words = append(words, pair.Key+"="+string(pair.Status))
	}
	return strings.Join(words, " ")
}

func TestPairing(t *testing.T) {
	for _, c := range []struct{ base, head, want string }{
		{"a=1 b=1 c=1", "b=1 c=2 d=3", "a=removed b=unchanged c=pending d=added"},
		{"a=", "a=", "a=pending"},
		{"a=1 b=failed c=failed", "a=failed b=1 c=failed d=failed", "a=failed b=failed c=failed d=failed"},
		{"a=failed", "", "a=removed"},
		{"a@1=1 a@2=1 b@1=1", "a=skipped", "a@1=skipped a@2=skipped b@1=removed"},
		{"a@1=1 a@2=1 a@3=1", "a@1=1 a@2=skipped", "a@1=unchanged a@2=skipped a@3=skipped"},
		{"a=skipped b=skipped", "b=skipped c=skipped", "a=skipped b=skipped c=skipped"},
		{"a=skipped", "a@1=1 a@2=failed", "a@1=added a@2=failed"},
	} {
		if got := statuses(Builds(build("x", c.base), build("y", c.head))); got != c.want {
			t.Errorf("%q to %q: got %q, want %q", c.base, c.head, got, c.want)
		}
	}
}

func TestShotsThatAFilterLeftOutOfTheBaseAreNotAdded(t *testing.T) {
	base := build("x", "a=skipped")
	base.Filtered = true
	if got := statuses(Builds(base, build("y", "a@1=1 b@1=1"))); got != "a@1=skipped b@1=added" {
		t.Error(got)
	}
}

func TestSettling(t *testing.T) {
	c := Builds(build("x", "a=1 b=1 c=1 d=1"), build("y", "a=2 b=2 c=2 d=1"))
	pending := c.Unsettled()
	if _, err := c.Result(); err == nil || len(pending) != 3 || c.Complete() {
		t.Fatalf("%d pairs are pending, and Result says %v", len(pending), err)
	}
	c.Settle(pending[0], pixel.Diff{ChangedPixels: 2}, nil)
	c.Settle(pending[1], pixel.Diff{ChangedPixels: 9, Changed: true}, nil)
	c.Settle(pending[2], pixel.Diff{}, errors.New("c.png: not a PNG"))
	if c.ResultCounts != (manifest.ResultCounts{Unchanged: 2, Changed: 1, Failed: 1}) || c.Complete() || !c.Differs() {
		t.Fatalf("got %+v", c.ResultCounts)
	}

	result, err := c.Result()
	want := []manifest.Outcome{
		{Change: manifest.Change{Key: "b", From: "1", To: "2"}, ID: "b", Status: "changed", ChangedPixels: 9},
		{Change: manifest.Change{Key: "c", From: "1", To: "2"}, ID: "c", Status: "failed", Error: "c.png: not a PNG"},
	}
	if err != nil || !reflect.DeepEqual(result.Shots, want) || result.Counts != c.ResultCounts {
		t.Errorf("got %+v, %v", result, err)
	}

	c.Settle(pending[2], pixel.Diff{}, nil)
	if !c.Complete() || c.Unchanged != 3 || pending[2].Error != "" {
		t.Errorf("after a retry: %+v", c.ResultCounts)
	}
}

func TestFingerprintFollowsOnlyTheChanges(t *testing.T) {
	fingerprint := func(head *manifest.Build) string {
		result, err := Builds(build("x", "a=1"), head).Result()
		if err != nil {
			t.Fatal(err)
		}
		return result.Fingerprint
	}
	first := fingerprint(build("y", "a=1 b=2"))
	if first != fingerprint(build("z", "a=skipped b=2")) || first == fingerprint(build("y", "a=1 b=3")) {
		t.Error("the fingerprint does not follow the changes")
	}
}

func TestTheHeadsRulesApply(t *testing.T) {
	base, head := build("x", "a=1 b=1"), build("y", "a=2 b=2")
	head.Shots[1].Rules = &pixel.Rules{Threshold: 0.3}
	c := Builds(base, head)
	if a, b := c.Shots[0], c.Shots[1]; a.Loosened != nil || b.Rules.Threshold != 0.3 || len(b.Loosened) != 1 {
		t.Errorf("got %+v and %+v", a, b)
	}
}

func TestJSON(t *testing.T) {
	base, head := build("x", "a=1"), build("y", "a=1")
	base.Environment = map[string]string{"browser": "140", "fonts": "f", "os": "linux"}
	head.Environment = map[string]string{"browser": "141", "fonts": "f", "gpu": "none"}
	got, err := json.Marshal(Builds(base, head))
	want := `{"base":"x","head":"y","changed":0,"added":0,"removed":0,"renamed":0,"unchanged":1,"failed":0,"ignored":0,"skipped":0,` +
		`"environment":[{"name":"browser","base":"140","head":"141"}],` +
		`"shots":[{"key":"a","id":"a","status":"unchanged","verdict":"","changedPixels":0,"causes":[]}]}`
	if err != nil || string(got) != want {
		t.Errorf("got %s, %v", got, err)
	}
}
