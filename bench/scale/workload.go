package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/onionskin/onionskin/backend/catalog"
	"github.com/onionskin/onionskin/backend/store"
	"github.com/onionskin/onionskin/backend/store/dir"
)

const (
	repoName = "acme/web"
	// imagesProject holds the builds of imported PNGs. Those of the site have no project.
	imagesProject = "images"
	// storedAge puts all that a store starts with past gc's grace.
	storedAge = 48 * time.Hour
)

var viewports = []string{"375x667", "768x1024", "1280x720", "1920x1080"}

// workload is a folder with a site, PNGs, a checkout of two branches, and a store with their history.
type workload struct {
	size
	folder, bin string
	// commit is where feature leaves main.
	commit string
}

func (w *workload) path(parts ...string) string {
	return filepath.Join(w.folder, filepath.Join(parts...))
}

func pageName(page int) string { return fmt.Sprintf("widget-%04d/state-%d.html", page/5, page%5) }

func imageName(shot int) string { return fmt.Sprintf("widget-%04d/state-%02d.png", shot/20, shot%20) }

func (w *workload) fill(ctx context.Context) error {
	if err := w.checkOut(ctx); err != nil {
		return err
	}
	err := each(w.shots/len(viewports), func(page int) error {
		return write(w.path("site", pageName(page)), fmt.Appendf(nil, "<!doctype html><p>Page %d</p><button>Save</button>", page))
	})
	if err != nil {
		return err
	}
	folder, err := dir.Open(w.path("store"))
	if err != nil {
		return err
	}
	cat, err := catalog.New(ctx, unsynced{folder})
	if err != nil {
		return err
	}
	return w.storeHistory(ctx, cat.Repo(repoName))
}

// checkOut makes the folders main and feature, each one commit past the one that has builds.
func (w *workload) checkOut(ctx context.Context) error {
	config, _ := json.Marshal(map[string]any{"repo": repoName, "defaultBranch": "main", "offline": true, "viewports": viewports})
	if err := write(w.path("main", "onionskin.config.json"), config); err != nil {
		return err
	}
	for _, line := range []string{
		"init -b main", "add .", "commit -m first", "worktree add ../feature -b feature",
		"-C ../feature commit --allow-empty -m feature", "commit --allow-empty -m second", "rev-parse main~",
	} {
		cmd := exec.CommandContext(ctx, "git", strings.Fields("-c user.name=bench -c user.email=bench@example.com "+line)...)
		cmd.Dir, cmd.Env = w.path("main"), w.environment()
		output, err := cmd.CombinedOutput()
		if err != nil {
			return fmt.Errorf("git %s: %w\n%s", line, err, output)
		}
		w.commit = strings.TrimSpace(string(output))
	}
	return nil
}

// environment has nothing by which a program could find a CI service, a real bucket or a user's settings.
func (w *workload) environment() []string {
	return []string{"PATH=" + os.Getenv("PATH"), "HOME=" + os.Getenv("HOME"), "ONIONSKIN_BROWSER=" + os.Getenv("ONIONSKIN_BROWSER"), "GIT_CONFIG_GLOBAL=" + os.DevNull}
}

// editImages gives the PNGs that change a version.
func (w *workload) editImages(version int) error {
	return each(w.shots/changeEvery, func(n int) error {
		picture, _ := paint(n*changeEvery, version)
		return write(w.path("images", imageName(n*changeEvery)), picture)
	})
}

// unsynced writes a folder store quickly, and dates each file back.
type unsynced struct{ *dir.Store }

func (s unsynced) Put(_ context.Context, key string, data []byte, _ store.PutOptions) error {
	name := filepath.Join(s.String(), key)
	return cmp.Or(write(name, data), os.Chtimes(name, time.Time{}, time.Now().Add(-storedAge)))
}

func write(name string, data []byte) error {
	return cmp.Or(os.MkdirAll(filepath.Dir(name), 0o777), os.WriteFile(name, data, 0o666))
}

// each calls do with the numbers below count, on every core.
func each(count int, do func(int) error) error {
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i := range count {
		group.Go(func() error { return do(i) })
	}
	return group.Wait()
}
