package browser

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
)

// The headless shell comes first: it is faster than a full browser.
var programs = []string{
	"chromium-headless-shell", "chrome-headless-shell", "headless-shell",
	"chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome",
	"microsoft-edge", "microsoft-edge-stable", "msedge",
}

// HowToInstall ends the errors that another browser would mend.
const HowToInstall = `Run "onionskin browser install", or name Chrome, Chromium or Edge in ONIONSKIN_BROWSER`

// Find returns the path of the named browser or, without a name, of the best one on this machine.
func Find(name string) (string, error) {
	if name != "" {
		path, err := exec.LookPath(name)
		if err != nil {
			return "", fmt.Errorf("cannot use the browser %q: %w. %s", name, errors.Unwrap(err), HowToInstall)
		}
		return path, nil
	}
	release, _ := Pinned()
	installed, _ := release.program()
	for _, candidate := range append([]string{installed}, candidates(runtime.GOOS, os.Getenv)...) {
		if path, err := exec.LookPath(candidate); err == nil {
			return path, nil
		}
	}
	return "", errors.New("no Chromium browser was found. " + HowToInstall)
}

func candidates(goos string, getenv func(string) string) []string {
	var roots, places []string
	switch goos {
	case "darwin":
		roots = []string{"/Applications"}
		if home := getenv("HOME"); home != "" {
			roots = append(roots, filepath.Join(home, "Applications"))
		}
		for _, app := range []string{"Chromium", "Google Chrome", "Microsoft Edge"} {
			places = append(places, app+".app/Contents/MacOS/"+app)
		}
	case "windows":
		roots = []string{getenv("ProgramFiles"), getenv("ProgramFiles(x86)"), getenv("LocalAppData")}
		places = []string{
			"Chromium/Application/chrome.exe", "Google/Chrome/Application/chrome.exe", "Microsoft/Edge/Application/msedge.exe",
		}
	}
	all := append([]string(nil), programs...)
	for _, place := range places {
		for _, root := range roots {
			if root != "" {
				all = append(all, filepath.Join(root, place))
			}
		}
	}
	return all
}
