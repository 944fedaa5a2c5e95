package codec

import (
	"encoding/json"
	"math"
	"reflect"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"
)

// Names have no letters, since encoding/json would match those in any case.
type (
	Leaf struct {
		Text   string  `json:"1"`
		Number int     `json:"2,omitempty"`
		Small  uint8   `json:"3"`
		Real   float64 `json:"4"`
		Flag   bool    `json:"5,omitempty"`
	}
	Extra struct {
		Note string `json:"6,omitempty"`
	}
	Tree struct {
		Leaf
		*Extra
		Hiding  []string         `json:"3,omitempty"`
		Leaves  []Leaf           `json:"7"`
		Named   map[string]*Leaf `json:"8,omitempty"`
		Count   *int             `json:"9,omitempty"`
		Zero    Leaf             `json:"10,omitzero"`
		Ignored int              `json:"-"`
	}
	dated struct {
		Tree
		At time.Time `json:"0"`
	}
)

func readsAsStandard(t rapid.TB, data []byte) {
	t.Helper()
	var got, want dated
	err, wantErr := Unmarshal(data, &got), json.Unmarshal(data, &want)
	// For a list that is given twice, encoding/json fills the items of the first again.
	repeated := strings.Count(string(data), `"7"`) > 1 || strings.Count(string(data), `"3"`) > 1 && len(want.Hiding) > 0 && strings.Contains(string(data), "null")
	if (err == nil) != (wantErr == nil) || err == nil && !repeated && !reflect.DeepEqual(got, want) {
		t.Fatalf("%q\ngot  %+v, %v\nwant %+v, %v", data, got, err, want, wantErr)
	}
}

func TestValuesMatchTheStandardPackage(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		tree := dated{rapid.Make[Tree]().Draw(t, "tree"), time.Unix(rapid.Int64Range(0, 1<<33).Draw(t, "time"), 5).UTC()}
		tree.Text += string(rapid.SliceOf(rapid.Byte()).Draw(t, "bytes"))
		value := []any{tree, &tree, nil, [2]bool{true}}
		ours, err := Marshal(value)
		theirs, _ := json.Marshal(value)
		var got, want any
		if err != nil || json.Unmarshal(ours, &got) != nil || json.Unmarshal(theirs, &want) != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("wrote %s, %v\nwant  %s", ours, err, theirs)
		}

		data, _ := json.MarshalIndent(tree, "", "\t")
		readsAsStandard(t, data)
		at := rapid.IntRange(0, len(data)-1).Draw(t, "at")
		readsAsStandard(t, data[:at])
		data[at] = rapid.SampledFrom([]byte("{}[]\",:\\-.e0 \x00\xff")).Draw(t, "damage")
		readsAsStandard(t, data)
	})
}

func FuzzUnmarshal(f *testing.F) {
	for _, seed := range []string{
		``, `null`, `{} x`, "{}\x00", `[]`, `{"1":"a",}`, `{"2":1.0}`, `{"2":01}`, `{"2":-}`, `{"4":-1.5E+3}`, `{"4":1e999}`, `{"5":1}`,
		`{"7":[{"3":256}]}`, `{"7":[],"8":{"a":null},"9":null,"6":"x"}`, `{"0":"2020-01-02T03:04:05Z"}`, `{"0":"today"}`,
		`{"\u0031":"\ud83d\ude00 \ud83d \ud83d\u0041 \ud83d\n \ude00 \/\b"}`, `{"1":"\ud83d\ u"}`, `{"1":"\u+123"}`, "{\"1\":\"\xff\n\"}",
		`{"other":[{"a":[true,false,null,1e2,"\""]},{}]}`, `{"other":` + strings.Repeat("[", maxDepth) + strings.Repeat("]", maxDepth) + "}",
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) { readsAsStandard(t, data) })
}

func TestWhatIsNotCoveredIsRefused(t *testing.T) {
	for _, value := range []any{[]byte("a"), map[int]int{1: 2}, math.NaN(), func() {}} {
		if data, err := Marshal(value); err == nil {
			t.Errorf("%T was written as %s", value, data)
		}
	}
	if err := Unmarshal([]byte(`{"2":"many"}`), new(Leaf)); err == nil || err.Error() != `"2" is "many", which is no int` {
		t.Errorf("got %v", err)
	}
}

func TestALimitHoldsForItsOwnListOnly(t *testing.T) {
	var into struct {
		Few  [][]int `json:"few" limit:"2"`
		Many []int   `json:"many"`
	}
	if err := Unmarshal([]byte(`{"few":[[1,2,3],[]],"many":[1,2,3]}`), &into); err != nil {
		t.Error(err)
	}
	if err := Unmarshal([]byte(`{"few":[[],[],[]]}`), &into); err == nil || err.Error() != `"few" has more items than the limit of 2` {
		t.Errorf("got %v", err)
	}
}
