package desktop

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/onionskin/onionskin/backend/capture"
	"github.com/onionskin/onionskin/backend/catalog"
	"github.com/onionskin/onionskin/backend/config"
	"github.com/onionskin/onionskin/backend/manifest"
	"github.com/onionskin/onionskin/backend/report"
	"github.com/onionskin/onionskin/backend/scratch"
	"github.com/onionskin/onionskin/backend/source"
	"github.com/onionskin/onionskin/viewer"
	"github.com/onionskin/onionskin/viewer/desktop/settings"
)

const filesRepo = "files"

// Drop opens one dropped folder as a store, or compares two images or two folders. A drop has no
// order, so the older of the two is the base.
func (a *App) Drop(paths []string) (Opening, error) {
	if len(paths) == 1 && isFolder(paths[0]) {
		return a.Open(paths[0])
	}
	if len(paths) != 2 {
		return Opening{}, errors.New("drop two PNGs or two folders together to compare them, or one store's folder to open it")
	}
	first, firstErr := os.Stat(paths[0])
	second, secondErr := os.Stat(paths[1])
	if err := cmp.Or(firstErr, secondErr); err != nil {
		return Opening{}, err
	}
	if second.ModTime().Before(first.ModTime()) {
		return a.compare(paths[1], paths[0])
	}
	return a.compare(paths[0], paths[1])
}

// CompareImages asks for two PNGs, and compares them.
func (a *App) CompareImages() (Opening, error) {
	return a.compareChosen("image", a.chooseImageIn)
}

// CompareFolders asks for two folders of PNGs, and compares them.
func (a *App) CompareFolders() (Opening, error) {
	return a.compareChosen("folder", a.chooseFolderIn)
}

func (a *App) compareChosen(noun string, choose func(start, title string) (string, error)) (Opening, error) {
	base, err := choose("", "Choose the old "+noun)
	if base == "" || err != nil {
		return Opening{}, err
	}
	head, err := choose(filepath.Dir(base), "Choose the new "+noun)
	if head == "" || err != nil {
		return Opening{}, err
	}
	return a.compare(base, head)
}

// compare imports both sides into a store that lasts while they are shown, so that the viewer
// treats them as any two builds.
func (a *App) compare(base, head string) (Opening, error) {
	folder, err := scratch.New("files")
	if err != nil {
		return Opening{}, err
	}
	c, link, err := importPair(context.Background(), folder.Path, base, head)
	if err != nil {
		_ = folder.Remove()
		return Opening{}, err
	}
	baseLabel, headLabel := labels(base, head)
	next := &openStore{name: baseLabel + " → " + headLabel, handler: viewer.Handler(c, viewer.Desktop), scratch: folder}
	a.show(next)
	a.remember(settings.Recent{Base: base, Head: head})
	return Opening{Name: next.name, Query: strings.TrimPrefix(link.At(""), "?")}, nil
}

func importPair(ctx context.Context, folder, base, head string) (*catalog.Catalog, report.Link, error) {
	link := report.Link{Repo: filesRepo}
	baseInfo, baseErr := os.Stat(base)
	headInfo, headErr := os.Stat(head)
	if err := cmp.Or(baseErr, headErr); err != nil {
		return nil, link, err
	}
	if baseInfo.IsDir() != headInfo.IsDir() {
		return nil, link, errors.New("a file cannot be compared with a folder: give two PNGs or two folders")
	}
	c, err := catalog.Open(ctx, catalog.Location{URL: folder})
	if err != nil {
		return nil, link, err
	}
	baseLabel, headLabel := labels(base, head)
	if link.Base, err = importImages(ctx, c, base, baseLabel, headInfo.Name()); err == nil {
		link.Head, err = importImages(ctx, c, head, headLabel, headInfo.Name())
	}
	return c, link, err
}

// importImages stores a build and returns its id. A lone image gets the shot id that is given, so
// that two files pair up whatever their names.
func importImages(ctx context.Context, c *catalog.Catalog, path, label, id string) (string, error) {
	src := &source.Source{Kind: source.Images, Files: os.DirFS(filepath.Dir(path)), Subjects: []source.Subject{{ID: id, Name: id, File: filepath.Base(path)}}}
	if isFolder(path) {
		var err error
		// Naming the kind keeps a folder with HTML in it from being opened in a browser.
		if src, err = source.Open(ctx, path, source.Options{Kind: source.Images}); err != nil {
			return "", err
		}
		defer src.Close()
	} else if !strings.EqualFold(filepath.Ext(path), ".png") {
		return "", fmt.Errorf("%s is not a PNG file", path)
	}
	defaults := config.Default()
	build, err := capture.Run(ctx, capture.Request{
		Source: src, Settings: defaults.Capture, Rules: defaults.Rules, Repo: c.Repo(filesRepo),
		Info: manifest.BuildInfo{Label: label, Tool: "onionskin-desktop"},
	})
	if err != nil {
		return "", err
	}
	return build.ID, nil
}

// labels are the shortest ends of two paths that tell them apart.
func labels(base, head string) (string, string) {
	a, b := strings.Split(filepath.ToSlash(base), "/"), strings.Split(filepath.ToSlash(head), "/")
	n := 1
	for n < min(len(a), len(b)) && a[len(a)-n] == b[len(b)-n] {
		n++
	}
	return strings.Join(a[len(a)-n:], "/"), strings.Join(b[len(b)-n:], "/")
}
