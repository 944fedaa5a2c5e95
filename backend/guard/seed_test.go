package guard

import (
	"flag"

	_ "pgregory.net/rapid"
)

// The seed is fixed, so that a run repeats. Pass -rapid.seed=0 for new cases.
func init() {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
}
