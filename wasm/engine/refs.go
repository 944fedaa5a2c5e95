package engine

import (
	"errors"

	"github.com/onionskin/onionskin/backend/manifest"
)

// repoListing also names the builds that may stand for their branches.
type repoListing struct {
	*manifest.RepoEntry
	Standing   []string              `json:"standing"`
	Unreadable []manifest.Unreadable `json:"unreadable,omitempty"`
}

func listRepo(data []byte) (repoListing, error) {
	repo, err := manifest.DecodeRepoIndex(data)
	if err != nil {
		return repoListing{}, err
	}
	listing := repoListing{&repo.RepoEntry, []string{}, repo.Unreadable}
	for i := range repo.Builds {
		if build := &repo.Builds[i]; build.Stands() {
			listing.Standing = append(listing.Standing, build.ID)
		}
	}
	return listing, nil
}

func repoKey(repo string) string {
	return manifest.RepoIndexKey(manifest.RepoDir(repo))
}

type reading struct {
	Repo     string `json:"repo"`
	Ref      string `json:"ref"`
	IndexKey string `json:"indexKey"`
}

func readings(r request) []reading {
	all := []reading{}
	for _, ref := range manifest.SplitRef(r.Repo, r.Ref) {
		all = append(all, reading{ref.Repo, ref.Name, repoKey(ref.Repo)})
	}
	return all
}

// resolution has either the key of a build's manifest, or the reason to try the next reading.
type resolution struct {
	Key     string `json:"key,omitempty"`
	NoBuild string `json:"noBuild,omitempty"`
}

func resolve(r request, repoIndex []byte) (resolution, error) {
	repo, err := manifest.DecodeRepoIndex(repoIndex)
	if err != nil {
		return resolution{}, err
	}
	build, err := manifest.Resolve(repo.Builds, r.Project, r.Ref)
	switch {
	case errors.Is(err, manifest.ErrNoBuild):
		return resolution{NoBuild: err.Error()}, nil
	case err != nil:
		return resolution{}, err
	}
	return resolution{Key: manifest.BuildKey(repo.Dir, build.ID)}, nil
}
