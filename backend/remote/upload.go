package remote

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"math"
	"net/http"
	"net/url"
	"slices"

	"github.com/klauspost/compress/flate"
	"golang.org/x/sync/errgroup"

	"github.com/onionskin/onionskin/backend/api"
	"github.com/onionskin/onionskin/backend/catalog"
	"github.com/onionskin/onionskin/backend/manifest"
	"github.com/onionskin/onionskin/backend/source"
	"github.com/onionskin/onionskin/backend/store"
)

// Sent says what an upload took.
type Sent struct {
	Files int   `json:"files"`
	Sent  int   `json:"sent"`
	Bytes int64 `json:"bytes"`
}

// describe hashes a folder's files, once their paths and sizes are known to be within the limits.
func describe(src *source.Source) (api.Files, error) {
	if src.Files == nil {
		return nil, errors.New("a server captures a folder that is sent to it, not a URL")
	}
	names, err := src.Servable(math.MaxInt64)
	if err != nil {
		return nil, err
	}
	files, unread := api.Files{}, manifest.Blob(catalog.Digest(nil))
	for _, name := range names {
		info, err := fs.Stat(src.Files, name)
		if err != nil {
			return nil, err
		}
		files[name] = api.File{Hash: unread, Size: info.Size()}
	}
	if err := files.Check(); err != nil {
		return nil, err
	}
	for _, name := range names {
		data, err := fs.ReadFile(src.Files, name)
		if err != nil {
			return nil, err
		}
		files[name] = api.File{Hash: manifest.Blob(catalog.Digest(data)), Size: int64(len(data))}
	}
	return files, nil
}

func forRepo(route string, repo *catalog.Repo) string {
	return route + "?repo=" + url.QueryEscape(repo.Name())
}

// upload sends the files that the server lacks: one by one or, if most are new, in zips.
func (c *Client) upload(ctx context.Context, repo *catalog.Repo, from fs.FS, files api.Files) (sent Sent, err error) {
	var hashes []manifest.Blob
	if err := c.Call(ctx, http.MethodPost, forRepo("missing", repo), files, &hashes); err != nil {
		return sent, err
	}
	lacked := map[manifest.Blob]bool{}
	for _, hash := range hashes {
		lacked[hash] = true
	}
	var names []string
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if file := files[name]; lacked[file.Hash] {
			names, sent.Bytes, lacked[file.Hash] = append(names, name), sent.Bytes+file.Size, false
		}
	}
	sent.Files, sent.Sent = len(files), len(names)
	if 2*len(names) > len(files) {
		return sent, c.sendZips(ctx, repo, from, files, names)
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(parallelFiles)
	for _, name := range names {
		group.Go(func() error {
			data, err := fs.ReadFile(from, name)
			if err == nil {
				err = c.Put(ctx, repo.BlobKey(files[name].Hash), data, store.PutOptions{})
			}
			return err
		})
	}
	return sent, group.Wait()
}

const (
	// zipBytes is where a zip ends, so that the next is packed while the server stores this one.
	zipBytes     = 4 << 20
	parallelZips = 4
)

func (c *Client) sendZips(ctx context.Context, repo *catalog.Repo, from fs.FS, files api.Files, names []string) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(parallelZips)
	for len(names) > 0 {
		count := 0
		for size := int64(0); count < len(names) && size < zipBytes; count++ {
			size += files[names[count]].Size
		}
		batch := names[:count]
		names = names[count:]
		group.Go(func() error {
			archive, err := pack(from, files, batch)
			if err == nil {
				_, err = c.send(ctx, http.MethodPost, forRepo("archive", repo), archive, http.Header{"Content-Type": {"application/zip"}})
			}
			return err
		})
	}
	return group.Wait()
}

func pack(from fs.FS, files api.Files, names []string) ([]byte, error) {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	deflater, _ := flate.NewWriter(nil, flate.BestSpeed)
	archive.RegisterCompressor(zip.Deflate, func(w io.Writer) (io.WriteCloser, error) {
		deflater.Reset(w)
		return deflater, nil
	})
	for _, name := range names {
		data, err := fs.ReadFile(from, name)
		if err != nil {
			return nil, err
		}
		entry, err := archive.CreateHeader(&zip.FileHeader{Name: name, Comment: string(files[name].Hash), Method: zip.Deflate})
		if err == nil {
			_, err = entry.Write(data)
		}
		if err != nil {
			return nil, fmt.Errorf("cannot pack %s: %w", name, err)
		}
	}
	err := archive.Close()
	return out.Bytes(), err
}
