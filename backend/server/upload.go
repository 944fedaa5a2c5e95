package server

import (
	"archive/zip"
	"cmp"
	"context"
	"errors"
	"io"
	"net/http"
	"os"

	"golang.org/x/sync/errgroup"

	"github.com/onionskin/onionskin/backend/api"
	"github.com/onionskin/onionskin/backend/catalog"
	"github.com/onionskin/onionskin/backend/manifest"
)

// writableRepo returns the repo that an upload is for.
func (s *Server) writableRepo(c call) (*catalog.Repo, error) {
	name := c.URL.Query().Get("repo")
	if err := c.require(c.isAdmin() || c.holder != nil && c.holder.Project == name); err != nil {
		return nil, err
	}
	return s.catalog.Repo(name), checkName("the repo's name", name)
}

// lacking returns the hashes of the files that a repo does not hold at their claimed size.
func (s *Server) lacking(ctx context.Context, repo *catalog.Repo, files api.Files) ([]manifest.Blob, error) {
	if err := files.Check(); err != nil {
		return nil, invalid(err)
	}
	var hashes []manifest.Blob
	for _, file := range files {
		hashes = append(hashes, file.Hash)
	}
	sizes, err := repo.BlobSizes(ctx, hashes)
	lacked, seen := []manifest.Blob{}, map[api.File]bool{}
	for _, file := range files {
		if !seen[file] && sizes[file.Hash] != file.Size {
			lacked = append(lacked, file.Hash)
		}
		seen[file] = true
	}
	return lacked, err
}

func (s *Server) missing(c call) (any, error) {
	repo, err := s.writableRepo(c)
	if err != nil {
		return nil, err
	}
	var files api.Files
	if err := c.decode(&files); err != nil {
		return nil, err
	}
	return s.lacking(c.Context(), repo, files)
}

// archive stores the files of a zip, each of which has its claimed hash as its comment. Nothing is unpacked to the disk.
func (s *Server) archive(c call) (any, error) {
	repo, err := s.writableRepo(c)
	if err != nil {
		return nil, err
	}
	spool, err := os.CreateTemp("", "onionskin-archive-")
	if err != nil {
		return nil, err
	}
	defer os.Remove(spool.Name())
	defer spool.Close()
	size, err := io.Copy(spool, c.limited(api.MaxArchiveBytes))
	if err != nil {
		return nil, err
	}
	entries, err := entriesOf(spool, size)
	if err != nil {
		return nil, err
	}
	group, ctx := errgroup.WithContext(c.Context())
	for _, entry := range entries {
		release, err := s.hold(ctx)
		if err != nil {
			return nil, cmp.Or(group.Wait(), err)
		}
		group.Go(func() error {
			defer release()
			return storeEntry(ctx, repo, entry)
		})
	}
	return struct{}{}, group.Wait()
}

// meteredFile fails once more than its allowance has been read, unless that is lifted.
type meteredFile struct {
	io.ReaderAt
	allowance int
	lifted    bool
}

func (f *meteredFile) ReadAt(p []byte, offset int64) (int, error) {
	if !f.lifted {
		if f.allowance -= len(p); f.allowance < 0 {
			return 0, errors.New("it lists too many files")
		}
	}
	return f.ReaderAt.ReadAt(p, offset)
}

func entriesOf(file io.ReaderAt, size int64) ([]*zip.File, error) {
	// The list of entries is read whole before they can be counted.
	metered := &meteredFile{ReaderAt: file, allowance: maxRequestBytes}
	archive, err := zip.NewReader(metered, size)
	if metered.lifted = true; err != nil {
		return nil, refuse(http.StatusBadRequest, "the archive cannot be read: %w", err)
	}
	files, total := api.Files{}, uint64(0)
	for _, entry := range archive.File {
		if _, twice := files[entry.Name]; twice || !entry.Mode().IsRegular() {
			return nil, refuse(http.StatusBadRequest, "%q is a link or a folder, or stands twice: an archive holds only plain files", entry.Name)
		}
		size := min(entry.UncompressedSize64, api.MaxTotalBytes)
		files[entry.Name], total = api.File{Hash: manifest.Blob(entry.Comment), Size: int64(size)}, total+size
	}
	if err := files.Check(); err != nil {
		return nil, invalid(err)
	}
	if total > api.MaxArchiveBytes {
		return nil, refuse(http.StatusRequestEntityTooLarge, "the archive unpacks to more than the limit of %d MiB", api.MaxArchiveBytes>>20)
	}
	return archive.File, nil
}

func storeEntry(ctx context.Context, repo *catalog.Repo, entry *zip.File) error {
	data := make([]byte, entry.UncompressedSize64)
	content, err := entry.Open()
	if err == nil {
		defer content.Close()
		_, err = io.ReadFull(content, data)
	}
	if err != nil || catalog.Digest(data) != entry.Comment {
		return refuse(http.StatusBadRequest, "%q does not have the size and hash that were claimed", entry.Name)
	}
	_, err = repo.PutBlob(ctx, data, "")
	return err
}
