package scratch

import "os"

// hold only opens the folder: Windows renames none that is open.
func hold(path string) (*os.File, error) { return os.Open(path) }

func removeUnlessHeld(path string) {
	if left := path + "~"; os.Rename(path, left) == nil {
		_ = os.RemoveAll(left)
	}
}
