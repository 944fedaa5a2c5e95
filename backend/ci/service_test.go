package ci

import (
	"os"
	"path/filepath"
	"testing"
)

func TestOnlyANewArtifactsFolderIsHiddenFromGit(t *testing.T) {
	existing := t.TempDir()
	for folder, want := range map[string]string{existing: "", filepath.Join(existing, "artifacts", "shop"): "*\n"} {
		err := hideFromGit(folder)
		if got, _ := os.ReadFile(filepath.Join(folder, ".gitignore")); err != nil || string(got) != want {
			t.Errorf("%s ignores %q, want %q: %v", folder, got, want, err)
		}
	}
}
