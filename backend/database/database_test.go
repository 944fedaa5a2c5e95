package database

import (
	"os"
	"strings"
	"testing"
)

func TestAMistypedAddressIsNoFile(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, location := range []string{"postgres:/u:secret@db/x", "host=db password=secret", "mysql://u:secret@db/x", "u:secret@db:5432/x"} {
		if _, err := Open(t.Context(), location); err == nil || strings.Contains(err.Error(), "secret") {
			t.Errorf("%s: %v", location, err)
		}
	}
	if made, _ := os.ReadDir("."); len(made) > 0 {
		t.Errorf("it made %v", made)
	}
}
