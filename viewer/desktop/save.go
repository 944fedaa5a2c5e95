package desktop

import (
	"os"
	"path/filepath"

	"github.com/wailsapp/wails/v2/pkg/runtime"
)

// Save asks where to keep a download, and writes it there. The page sends data as base64.
func (a *App) Save(name string, data []byte) error {
	path, err := runtime.SaveFileDialog(*a.window.Load(), runtime.SaveDialogOptions{Title: "Save", DefaultFilename: filepath.Base(name), CanCreateDirectories: true})
	if path == "" || err != nil {
		return err
	}
	return os.WriteFile(path, data, 0o666)
}
