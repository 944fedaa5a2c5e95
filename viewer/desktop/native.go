package desktop

import (
	"fmt"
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

// ChooseFolder asks for a folder, and returns "" if none was chosen.
func (a *App) ChooseFolder(title string) (string, error) {
	return a.chooseFolderIn("", title)
}

func (a *App) chooseFolderIn(start, title string) (string, error) {
	return runtime.OpenDirectoryDialog(*a.window.Load(), runtime.OpenDialogOptions{Title: title, DefaultDirectory: start})
}

func (a *App) chooseFile(title string) (string, error) {
	return runtime.OpenFileDialog(*a.window.Load(), runtime.OpenDialogOptions{Title: title, ShowHiddenFiles: true})
}

func (a *App) chooseImageIn(start, title string) (string, error) {
	return runtime.OpenFileDialog(*a.window.Load(), runtime.OpenDialogOptions{
		Title: title, DefaultDirectory: start, Filters: []runtime.FileFilter{{DisplayName: "PNG images", Pattern: "*.png;*.PNG"}},
	})
}

// confirm has Yes and No for buttons, since Linux and Windows allow no others.
func (a *App) confirm(title, message string) (bool, error) {
	answer, err := runtime.MessageDialog(*a.window.Load(), runtime.MessageDialogOptions{
		Type: runtime.QuestionDialog, Title: title, Message: title + "\n\n" + message, Buttons: []string{"Yes", "No"}, DefaultButton: "No", CancelButton: "No",
	})
	return answer == "Yes", err
}

func (a *App) clipboard() (string, error) {
	return runtime.ClipboardGetText(*a.window.Load())
}

// Browse opens a web page in the user's browser, so that no other site runs in this window.
func (a *App) Browse(link string) error {
	if _, isWeb := parseWebURL(link); !isWeb {
		return fmt.Errorf("%q is not an http or https URL", link)
	}
	runtime.BrowserOpenURL(*a.window.Load(), link)
	return nil
}

// SetTitle names the window.
func (a *App) SetTitle(title string) {
	runtime.WindowSetTitle(*a.window.Load(), title)
}
