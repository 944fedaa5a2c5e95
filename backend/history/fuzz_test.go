package history

import (
	"reflect"
	"slices"
	"testing"

	"github.com/onionskin/onionskin/backend/manifest"
)

// Of a valid manifest, Read finds the shots that decoding it all would.
func FuzzRead(f *testing.F) {
	f.Add([]byte(`{"format": 1, "id": "b", "repo": "r", "shots": [{"key": "\u0061@1x1", "id": "\u0061", "status": "failed"},
		{"key": "b@1x1", "id": "b", "status": "skipped"}]}`), "a@2x2")
	f.Fuzz(func(t *testing.T, data []byte, name string) {
		got := Read(&manifest.BuildInfo{ID: "b", Repo: "r"}, data, name)
		build, err := manifest.DecodeBuild(data)
		if err != nil {
			return
		}
		want := slices.DeleteFunc(build.Shots, func(s manifest.Shot) bool { return s.ID != name && s.Key != name && !speaksFor(&s, name) })
		if got.Error != "" || len(got.Shots)+len(want) > 0 && !reflect.DeepEqual(got.Shots, want) {
			t.Fatalf("got %+v (%s), want %+v", got.Shots, got.Error, want)
		}
	})
}
