package scratch

import (
	"os"
	"path/filepath"
	"sync"
	"testing"
)

func TestOnlyFoldersThatNobodyHoldsAreSwept(t *testing.T) {
	parent := t.TempDir()
	stays := map[string]bool{filepath.Join(parent, "onionskin-notes"): true}
	for _, held := range []bool{true, false} {
		folder, err := NewIn(parent, "test")
		if err != nil {
			t.Fatal(err)
		}
		defer func() { _ = folder.Remove() }()
		if stays[folder.Path] = held; !held {
			folder.held.Close()
		}
	}
	for path := range stays {
		if err := os.MkdirAll(filepath.Join(path, "inside"), 0o777); err != nil {
			t.Fatal(err)
		}
	}
	last, err := NewIn(parent, "test")
	if err != nil {
		t.Fatal(err)
	}
	stays[last.Path] = false
	if err := last.Remove(); err != nil {
		t.Fatal(err)
	}
	for path, want := range stays {
		if _, err := os.Stat(path); (err == nil) != want {
			t.Errorf("%s: %v, and it should stay: %v", path, err, want)
		}
	}
}

func TestASweepTakesNoFolderThatIsBeingMade(t *testing.T) {
	parent := t.TempDir()
	var group sync.WaitGroup
	for range 8 {
		group.Go(func() {
			for range 50 {
				folder, err := NewIn(parent, "test")
				if err == nil {
					err = os.WriteFile(filepath.Join(folder.Path, "file"), nil, 0o666)
				}
				if _ = folder.Remove(); err != nil {
					t.Error(err)
				}
			}
		})
	}
	group.Wait()
}
