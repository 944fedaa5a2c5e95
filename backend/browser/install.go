package browser

import (
	"archive/zip"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/onionskin/onionskin/backend/scratch"
)

// DefaultMirror is where Chrome for Testing is published.
const DefaultMirror = "https://storage.googleapis.com/chrome-for-testing-public"

const (
	pinnedVersion   = "155.0.8059.84"
	largestArchive  = 512 << 20
	downloadTimeout = 30 * time.Minute
)

// Release is one archive of the headless shell.
type Release struct{ Version, Platform, SHA256 string }

var pinned = map[string]Release{
	"linux/amd64":   {pinnedVersion, "linux64", "a5d71b91aa996fef00517cd212b2dfb816b43055edefbe727e6fd562d4ae1f9c"},
	"linux/arm64":   {pinnedVersion, "linux-arm64", "0c83c2520b513835c712590781adbdbcab4c14ca04d4809be5055ff2c8937a51"},
	"darwin/amd64":  {pinnedVersion, "mac-x64", "3c5bf34eb8daa874e8b50edf900eab618b74c1b9596e596340278eeba4ff1ae1"},
	"darwin/arm64":  {pinnedVersion, "mac-arm64", "7f111980bcb41e908d0fa3e969a625e7777ff683c1fc43fd7759d05ec3ffe52b"},
	"windows/amd64": {pinnedVersion, "win64", "5ca590a4968864e219ea25ccd134597ef8898a733a4698c07fc3e8b2c480fef4"},
	"windows/arm64": {pinnedVersion, "win64", "5ca590a4968864e219ea25ccd134597ef8898a733a4698c07fc3e8b2c480fef4"},
}

// Pinned returns the release that this version of Onionskin installs on this platform.
func Pinned() (Release, error) {
	platform := runtime.GOOS + "/" + runtime.GOARCH
	release, ok := pinned[platform]
	if !ok {
		return release, fmt.Errorf("there is no headless shell for %s: install your system's Chromium", platform)
	}
	return release, nil
}

func (r Release) name() string { return "chrome-headless-shell-" + r.Platform }

// program is where the release's program lies once it is installed.
func (r Release) program() (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", fmt.Errorf("there is no cache folder for the browser: %w", err)
	}
	name := "chrome-headless-shell"
	if strings.HasPrefix(r.Platform, "win") {
		name += ".exe"
	}
	return filepath.Join(cache, "onionskin", "browser", r.Version, r.name(), name), nil
}

// Install downloads the release into the user's cache, unless it is there, and returns its program.
// The folder appears whole or not at all. progress is told the megabytes so far and in all.
func (r Release) Install(ctx context.Context, mirror string, progress func(done, total int)) (string, error) {
	program, err := r.program()
	if _, missing := os.Stat(program); err != nil || missing == nil {
		return program, err
	}
	home := filepath.Dir(program)
	if err := os.MkdirAll(filepath.Dir(home), 0o755); err != nil {
		return "", err
	}
	staging, err := scratch.NewIn(filepath.Dir(home), "download")
	if err != nil {
		return "", err
	}
	defer func() { _ = staging.Remove() }()

	archive := filepath.Join(staging.Path, "archive.zip")
	url := fmt.Sprintf("%s/%s/%s/%s.zip", strings.TrimSuffix(mirror, "/"), r.Version, r.Platform, r.name())
	if err := r.download(ctx, url, archive, progress); err != nil {
		return "", fmt.Errorf("cannot download the browser: %w", err)
	}
	files, err := zip.OpenReader(archive)
	if err != nil {
		return "", err
	}
	defer files.Close()
	if err := os.CopyFS(staging.Path, files); err != nil {
		return "", fmt.Errorf("cannot unpack the browser: %w", err)
	}
	moveErr := os.Rename(filepath.Join(staging.Path, r.name()), home)
	// Another run may have installed it meanwhile.
	if _, err := os.Stat(program); err != nil {
		return "", fmt.Errorf("cannot install the browser at %s: %w", home, errors.Join(moveErr, err))
	}
	return program, nil
}

func (r Release) download(ctx context.Context, url, path string, progress func(done, total int)) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return err
	}
	response, err := (&http.Client{Timeout: downloadTimeout}).Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("%s answers with HTTP %d", request.URL.Redacted(), response.StatusCode)
	}
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	defer file.Close()
	hash := sha256.New()
	for megabytes := 0; err == nil && megabytes < largestArchive>>20; megabytes++ {
		progress(megabytes, max(megabytes, int(response.ContentLength>>20)))
		_, err = io.CopyN(io.MultiWriter(file, hash), response.Body, 1<<20)
	}
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	if sum := hex.EncodeToString(hash.Sum(nil)); sum != r.SHA256 {
		return fmt.Errorf("its SHA-256 is %s and should be %s, so nothing was installed", sum, r.SHA256)
	}
	return file.Close()
}
