package verify

import (
	"cmp"

	"github.com/onionskin/onionskin/backend/manifest"
)

// reader decodes a document, and notes the blobs that it needs. It returns the key at which the
// document belongs, and those of the builds that it names.
type reader func(p *pass, key string, data []byte) (home string, builds []string, err error)

// readers are by folder. Indexes and hints have none, since they can be made again.
var readers = map[string]reader{
	manifest.BuildsFolder: readBuild, manifest.ResultsFolder: readResult, manifest.ApprovalsFolder: readApproval,
	manifest.BaselinesFolder: readPointer, manifest.FrozenFolder: readFrozen,
}

func readBuild(p *pass, key string, data []byte) (string, []string, error) {
	b, err := manifest.DecodeBuild(data)
	if err != nil {
		return "", nil, err
	}
	p.require(b.Files, need{by: key, listing: true})
	for i := range b.Shots {
		shot := &b.Shots[i]
		p.require(shot.Image, need{by: key, pixelHash: shot.PixelHash})
		for _, blob := range shot.Blobs() {
			p.require(blob, need{by: key})
		}
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.report.Builds++
	return manifest.BuildKey(manifest.RepoDir(b.Repo), b.ID), nil, nil
}

func readResult(p *pass, _ string, data []byte) (string, []string, error) {
	r, err := manifest.DecodeResult(data)
	if err != nil {
		return "", nil, err
	}
	builds := []string{manifest.BuildKey(manifest.RepoDir(cmp.Or(r.BaseRepo, r.Repo)), r.Base), manifest.BuildKey(p.dir, r.Head)}
	return manifest.ResultKey(manifest.RepoDir(r.Repo), r.ID), builds, nil
}

func readApproval(_ *pass, _ string, data []byte) (string, []string, error) {
	a, err := manifest.DecodeApproval(data)
	if err != nil {
		return "", nil, err
	}
	return manifest.ApprovalKey(manifest.RepoDir(a.Repo), a.ID), nil, nil
}

func readPointer(p *pass, _ string, data []byte) (home string, builds []string, err error) {
	pointer, err := manifest.DecodePointer(data)
	if err != nil {
		return "", nil, err
	}
	// gc takes the builds of a checkout that has been idle.
	if pointer.Kind == manifest.Approved || pointer.Kind == manifest.Latest {
		builds = []string{manifest.BuildKey(p.dir, pointer.Build)}
	}
	return manifest.PointerKey(p.dir, pointer.PointerName), builds, nil
}

func readFrozen(p *pass, key string, data []byte) (string, []string, error) {
	frozen, err := manifest.DecodeFrozen(data)
	if err == nil {
		p.require(frozen.Body, need{by: key})
	}
	return key, nil, err
}
