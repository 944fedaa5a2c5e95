package retention_test

import (
	"flag"
	"os"
	"testing"
)

// TestMain fixes the seed, so that a run repeats. Pass -rapid.seed=0 for new cases.
func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}
