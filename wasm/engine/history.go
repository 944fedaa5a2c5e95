package engine

import (
	"errors"

	"github.com/onionskin/onionskin/backend/history"
	"github.com/onionskin/onionskin/backend/manifest"
)

// historyRequest has the fields of the history methods. They keep no state: the page collects the
// readings as manifests arrive, and asks for the trails of those that it has.
type historyRequest struct {
	history.Query
	// Name is a shot's id or key.
	Name  string              `json:"name"`
	Build *manifest.BuildInfo `json:"build"`
	// Problem is why the page could not fetch the build's manifest.
	Problem  string             `json:"problem"`
	Readings []*history.Reading `json:"readings"`
}

type window struct {
	*history.Window
	Builds   []*manifest.BuildInfo `json:"builds"`
	Keys     []string              `json:"keys"`
	Branches []string              `json:"branches"`
}

func chooseWindow(r historyRequest, repoIndex []byte) (*window, error) {
	repo, err := manifest.DecodeRepoIndex(repoIndex)
	if err != nil {
		return nil, err
	}
	chosen, err := history.Choose(repo.Builds, r.Query)
	if err != nil {
		return nil, err
	}
	w := &window{Window: chosen, Builds: chosen.Builds, Branches: chosen.Branches}
	for _, build := range chosen.Builds {
		w.Keys = append(w.Keys, manifest.BuildKey(repo.Dir, build.ID))
	}
	return w, nil
}

func readHistory(r historyRequest, data []byte) (*history.Reading, error) {
	switch {
	case r.Build == nil:
		return nil, errors.New("no build was named")
	case r.Problem != "":
		return history.Unread(r.Build, errors.New(r.Problem)), nil
	}
	return history.Read(r.Build, data, r.Name), nil
}

type trail struct {
	*history.Trail
	// Shots has one for each reading, or null.
	Shots []*side `json:"shots"`
}

func trails(r historyRequest) []*trail {
	all := []*trail{}
	for _, key := range history.Keys(r.Readings, r.Name) {
		t := &trail{Trail: history.Trace(r.Readings, key, r.Through != "")}
		for _, reading := range r.Readings {
			t.Shots = append(t.Shots, sideOf(manifest.RepoDir(reading.Repo), history.Sight(reading, key).Shot))
		}
		all = append(all, t)
	}
	return all
}

func flakiest(data []byte) ([]*manifest.FlakyShot, error) {
	tally, err := manifest.DecodeFlaky(data)
	if err != nil {
		return nil, err
	}
	return history.Flakiest(tally), nil
}
