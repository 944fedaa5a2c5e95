package shard

import "testing"

func FuzzSpec(f *testing.F) {
	for _, seed := range []string{" 2/4\r", "0/1", "+1/0256", "1/2/3"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		spec, err := Parse(text)
		if err != nil {
			return
		}
		if again, err := Parse(spec.String()); err != nil || again != spec || spec.Index < 1 || spec.Index > spec.Count {
			t.Fatalf("%q is %v, and then %v: %v", text, spec, again, err)
		}
	})
}
