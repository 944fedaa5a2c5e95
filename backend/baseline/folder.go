package baseline

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/onionskin/onionskin/backend/catalog"
	"github.com/onionskin/onionskin/backend/export"
	"github.com/onionskin/onionskin/backend/manifest"
	"github.com/onionskin/onionskin/backend/pixel"
	"github.com/onionskin/onionskin/backend/review"
)

const parallelFiles = 8

// folderKeeper has one baseline, as files to commit. It copies them into the store to compare
// them, so the viewer can show them too.
type folderKeeper struct {
	loop   *Loop
	files  files
	listed *listing
	loaded *manifest.Build
}

func (k *folderKeeper) shown(name string) string { return filepath.Join(k.loop.Folder, name) }

func (k *folderKeeper) load(ctx context.Context, head *manifest.Build) (_ *manifest.Build, err error) {
	folder := k.loop.Folder
	if !filepath.IsAbs(folder) {
		folder = filepath.Join(k.loop.Checkout, folder)
	}
	k.files, k.listed, k.loaded = files(folder), &listing{}, &manifest.Build{}
	text, err := k.files.read(listingName)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err == nil {
		k.listed, err = parseListing(text)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", k.shown(listingName), err)
	}

	build := &manifest.Build{BuildInfo: head.BuildInfo, Environment: k.listed.Environment, Rules: k.listed.Rules, Shots: make([]manifest.Shot, len(k.listed.Shots))}
	build.ID, build.CreatedAt, build.Label, build.Filtered, build.LiveURL = "", time.Time{}, "", false, ""
	build.Derived = &manifest.Derivation{Reason: "baseline folder", From: []string{}}
	group, reading := errgroup.WithContext(ctx)
	group.SetLimit(parallelFiles)
	for i, listed := range k.listed.Shots {
		group.Go(func() (err error) {
			build.Shots[i], err = k.importShot(reading, listed)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	k.loaded, err = k.storeOnce(ctx, build)
	return k.loaded, err
}

// importShot fails only the shot for a file that cannot be used. Its error is the store's.
func (k *folderKeeper) importShot(ctx context.Context, listed listedShot) (shot manifest.Shot, err error) {
	shot = manifest.Shot{Key: listed.Key, ID: listed.ID, Variant: listed.Variant, Group: listed.Group, Name: listed.Name, Rules: listed.Rules}
	png, unusable := k.files.read(listed.File)
	var hashes pixel.Print
	if unusable == nil {
		hashes, unusable = pixel.Fingerprint(png)
	} else if errors.Is(unusable, fs.ErrNotExist) {
		unusable = errors.New("the file is missing: restore it, or approve to write it again")
	}
	if unusable != nil {
		shot.Status, shot.Error = manifest.Failed, fmt.Sprintf("%s: %v", listed.File, unusable)
		return shot, ctx.Err()
	}
	shot.Status, shot.Width, shot.Height, shot.PixelHash = manifest.Inherited, hashes.Width, hashes.Height, hashes.Hash
	shot.Image, err = k.loop.Repo.PutBlob(ctx, png, ".png")
	return shot, err
}

// storeOnce reuses the build that the folder last became, if the folder has not changed since.
func (k *folderKeeper) storeOnce(ctx context.Context, build *manifest.Build) (*manifest.Build, error) {
	name := k.loop.own(manifest.Imported)
	last, _, err := k.loop.follow(ctx, name)
	if err != nil {
		return nil, err
	}
	content := func(b *manifest.Build) []any { return []any{b.Shots, b.Environment, b.Rules} }
	if last != nil && reflect.DeepEqual(content(last), content(build)) {
		return last, nil
	}
	if err := k.loop.Repo.PutBuild(ctx, build); err != nil {
		return nil, err
	}
	return build, k.loop.Repo.SetPointer(ctx, manifest.Pointer{PointerName: name, Build: build.ID})
}

// save writes images, then the listing, and only then removes what the listing no longer names.
func (k *folderKeeper) save(ctx context.Context, next *manifest.Build) error {
	slices.SortFunc(next.Shots, func(a, b manifest.Shot) int { return cmp.Compare(a.Key, b.Key) })
	updated := listing{Format: manifest.Format, Fingerprint: catalog.Fingerprint(next.Environment), Environment: next.Environment, Rules: next.Rules}
	names := k.fileNames(next.Shots)
	had := map[string]manifest.Blob{}
	for _, shot := range k.loaded.Shots {
		had[shot.Key] = shot.Image
	}
	var changed []int
	for i, shot := range next.Shots {
		updated.Shots = append(updated.Shots, listedShot{shot.Key, shot.ID, shot.Variant, shot.Group, shot.Name, shot.Rules, names[i]})
		if _, listed := had[shot.Key]; !listed {
			if err := k.checkFree(ctx, names[i], &next.Shots[i]); err != nil {
				return err
			}
		}
		if shot.HasImage() && had[shot.Key] != shot.Image {
			changed = append(changed, i)
		}
	}
	for _, i := range changed {
		png, err := review.Image(ctx, k.loop.Repo, &next.Shots[i])
		if err == nil {
			err = k.write(names[i], png)
		}
		if err != nil {
			return err
		}
	}
	err := k.writeListing(previousName, k.listed)
	if err == nil {
		err = k.writeListing(listingName, &updated)
	}
	if err == nil {
		k.listed = &updated
		err = k.tidy()
	}
	// If the folder is put back as it was, that is a new baseline, to which this approval does not apply.
	return cmp.Or(err, k.loop.Catalog.Store().Delete(ctx, manifest.PointerKey(k.loop.Repo.Dir(), k.loop.own(manifest.Imported))))
}

func (k *folderKeeper) writeListing(name string, l *listing) error {
	text, err := l.encode()
	if err != nil {
		return err
	}
	return k.write(name, text)
}

func (k *folderKeeper) write(name string, data []byte) error {
	if err := k.files.write(name, data); err != nil {
		return fmt.Errorf("cannot write %s: %w", k.shown(name), cmp.Or(errors.Unwrap(err), err))
	}
	return nil
}

// tidy removes the images that only the previous listing names, and then the temporary files.
func (k *folderKeeper) tidy() error {
	// A disk may ignore case.
	kept := make(map[string]bool, len(k.listed.Shots))
	for _, shot := range k.listed.Shots {
		kept[strings.ToLower(shot.File)] = true
	}
	var left []string
	text, _ := k.files.read(previousName)
	if previous, err := parseListing(text); err == nil {
		for _, shot := range previous.Shots {
			if !kept[strings.ToLower(shot.File)] {
				left = append(left, shot.File)
			}
		}
	}
	for _, name := range append(left, k.files.temporary()...) {
		if err := k.files.remove(name); err != nil {
			return err
		}
	}
	return nil
}

// fileNames keeps the file of each shot that is listed already, and names the new ones.
func (k *folderKeeper) fileNames(shots []manifest.Shot) []string {
	keys, old := make([]string, len(shots)), map[string]string{}
	for i := range shots {
		keys[i] = shots[i].Key
	}
	for _, listed := range k.listed.Shots {
		old[listed.Key] = listed.File
	}
	// The old keys take part, so that a new name avoids a file that is only about to be removed.
	all := slices.Clone(keys)
	for _, listed := range k.listed.Shots {
		if _, stays := slices.BinarySearch(keys, listed.Key); !stays {
			all = append(all, listed.Key)
		}
	}
	names := export.Names(all)[:len(keys)]
	for i, key := range keys {
		names[i] = cmp.Or(old[key], names[i])
	}
	return names
}

// checkFree refuses to replace a file that the listing does not own.
func (k *folderKeeper) checkFree(ctx context.Context, name string, shot *manifest.Shot) error {
	present, err := k.files.read(name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if png, _ := review.Image(ctx, k.loop.Repo, shot); err == nil && !bytes.Equal(present, png) {
		return fmt.Errorf("%s is not part of the baseline, and would be replaced: move it away, then approve again", k.shown(name))
	}
	return err
}
