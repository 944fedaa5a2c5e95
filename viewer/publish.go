package viewer

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"regexp"

	"golang.org/x/sync/errgroup"

	"github.com/onionskin/onionskin/backend/catalog"
	"github.com/onionskin/onionskin/backend/index"
	"github.com/onionskin/onionskin/backend/manifest"
	"github.com/onionskin/onionskin/backend/store"
)

const maxPageBytes = 1 << 20

var assetFolder = regexp.MustCompile(manifest.ViewerFolder + `/[0-9a-f]{12}`)

// Publish brings a store's indexes up to date and writes the viewer into its root. The page goes
// last, so a reader meets the old viewer or the new one, whole. The version that it replaces stays
// for pages that are still loading; older ones are removed.
func Publish(ctx context.Context, c *catalog.Catalog) (index.Report, error) {
	if err := c.Require(ctx); err != nil {
		return index.Report{}, err
	}
	previous, err := publishedFolder(ctx, c.Store())
	if err != nil {
		return index.Report{}, err
	}
	report, err := c.Reindex(ctx, index.Options{WindowDays: storedWindow(ctx, c.Store())})
	if err != nil {
		return report, err
	}
	return report, upload(ctx, c.Store(), previous)
}

// storedWindow keeps the window that the indexer was given. Without a usable index it is the default.
func storedWindow(ctx context.Context, s store.Store) int {
	data, _, _ := store.Read(ctx, s, manifest.IndexKey, manifest.MaxDocumentBytes)
	if root, err := manifest.DecodeIndex(data); err == nil {
		return root.WindowDays
	}
	return 0
}

// publishedFolder returns the folder of the files that the store's page loads, if it has a page.
func publishedFolder(ctx context.Context, s store.Store) (string, error) {
	data, _, err := store.Read(ctx, s, manifest.ViewerPageKey, maxPageBytes)
	switch folder := assetFolder.Find(data); {
	case errors.Is(err, fs.ErrNotExist):
		return "", nil
	case err != nil:
		return "", err
	case folder == nil:
		return "", fmt.Errorf("%s has an %s that is not the viewer's: remove it, or keep the store in a folder or prefix of its own", s, manifest.ViewerPageKey)
	default:
		return string(folder), nil
	}
}

func upload(ctx context.Context, s store.Store, previous string) error {
	current := loadAssets()
	uploads, uploading := errgroup.WithContext(ctx)
	for name, data := range current.files {
		uploads.Go(func() error {
			return s.Put(uploading, path.Join(current.folder, name), data, store.PutOptions{ContentType: assetTypes[path.Ext(name)], CacheControl: store.Immutable})
		})
	}
	if err := uploads.Wait(); err != nil {
		return err
	}
	if err := s.Put(ctx, manifest.ViewerPageKey, page(Static), store.PutOptions{ContentType: htmlType, CacheControl: store.Revalidate}); err != nil {
		return err
	}
	if previous == current.folder {
		return nil
	}
	return removeVersions(ctx, s, current.folder, previous)
}

func removeVersions(ctx context.Context, s store.Store, current, previous string) error {
	objects, err := s.List(ctx, manifest.ViewerFolder)
	if err != nil {
		return err
	}
	for _, object := range objects {
		if folder := assetFolder.FindString(object.Key); folder != "" && folder != current && folder != previous {
			if err := s.Delete(ctx, object.Key); err != nil {
				return err
			}
		}
	}
	return nil
}
