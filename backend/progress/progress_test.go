package progress

import (
	"os"
	"path/filepath"
	"testing"
)

func TestALogGetsAPlainLineForEachTenth(t *testing.T) {
	log, err := os.Create(filepath.Join(t.TempDir(), "log"))
	if err != nil {
		t.Fatal(err)
	}
	defer log.Close()
	meter := New(log, "capturing")
	for _, done := range []int{0, 1, 9, 10, 11, 55, 100} {
		meter.Set(done, 100)
	}
	meter.Close()
	if got, _ := os.ReadFile(log.Name()); string(got) != "capturing 0/100\ncapturing 10/100\ncapturing 55/100\ncapturing 100/100\n" {
		t.Errorf("got %q", got)
	}
}
