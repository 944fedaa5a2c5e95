package hosting

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"path"
	"slices"

	"github.com/onionskin/onionskin/backend/catalog"
	"github.com/onionskin/onionskin/backend/source"
	"github.com/onionskin/onionskin/backend/store"
)

// candidates is how many of the newest commits are looked at for files to copy.
const candidates = 8

// Published says where a Storybook is, and what became of its files, over both copies.
type Published struct {
	// BranchURL is empty if the branch was not moved.
	CommitURL, BranchURL string
	// Sent were uploaded, Copied came from another copy in the bucket, and Kept were in place.
	Sent, Copied, Kept int
}

// Accepts reports whether a source can be published: a Storybook in a folder, with its manager.
func Accepts(src *source.Source) bool {
	if src.Kind != source.Storybook || src.Files == nil {
		return false
	}
	_, err := fs.Stat(src.Files, homePage)
	return err == nil
}

// Publish writes the commit's copy, and then the branch's.
func (h *Host) Publish(ctx context.Context, src *source.Source, at Place) (Published, error) {
	switch {
	case !Accepts(src):
		return Published{}, errors.New("only a built Storybook in a folder, with its index.html, can be hosted")
	case at.Repo == "" || at.Commit == "":
		return Published{}, errors.New("a Storybook is hosted by its repo and commit, and one of them is unknown")
	}
	p := &publication{Host: h, at: at, source: src.Files}
	if err := p.publish(ctx, src); err != nil {
		return Published{}, fmt.Errorf("cannot publish the Storybook to %s: %w", h.store, err)
	}
	return p.Published, nil
}

func (p *publication) publish(ctx context.Context, src *source.Source) (err error) {
	if p.files, err = digests(src); err != nil {
		return err
	}
	donor, err := p.nearest(ctx)
	if err == nil {
		donor, err = p.write(ctx, p.at.commit(), donor)
	}
	if err != nil {
		return err
	}
	p.CommitURL = p.URL(p.at)
	if p.at.MoveBranch && p.at.Branch+p.at.Slug != "" {
		p.BranchURL = p.address(p.at.branch())
		_, err = p.write(ctx, p.at.branch(), donor)
	}
	return err
}

func digests(src *source.Source) (map[string]string, error) {
	names, err := src.Servable(math.MaxInt64)
	if err != nil {
		return nil, err
	}
	files := map[string]string{}
	for _, name := range names {
		data, err := fs.ReadFile(src.Files, name)
		if err != nil {
			return nil, err
		}
		files[name] = catalog.Digest(data)
	}
	return files, nil
}

// nearest finds the copy that has most of the files, among the branch's and the newest commits'.
func (p *publication) nearest(ctx context.Context) (best marker, err error) {
	listed, err := p.store.List(ctx, path.Dir(p.at.commit().markerKey()))
	if err != nil {
		return best, err
	}
	slices.SortFunc(listed, func(a, b store.Info) int { return b.Modified.Compare(a.Modified) })
	sites := []site{p.at.branch()}
	for _, info := range listed[:min(len(listed), candidates)] {
		if s, ok := siteOf(info.Key); ok && s != p.at.commit() {
			sites = append(sites, s)
		}
	}
	most := 0
	for _, s := range sites {
		m, err := p.readMarker(ctx, s)
		if err != nil {
			return best, err
		}
		shared := 0
		for name, digest := range p.files {
			if m.Files[name] == digest {
				shared++
			}
		}
		if m.Whole && shared > most {
			best, most = m, shared
		}
	}
	return best, nil
}

// size is what sending a file holds in memory.
func (p *publication) size(name string) int64 {
	info, err := fs.Stat(p.source, name)
	if err != nil {
		return 0
	}
	return info.Size()
}
