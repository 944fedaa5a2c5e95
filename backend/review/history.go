package review

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
	"golang.org/x/sync/errgroup"

	"github.com/onionskin/onionskin/backend/catalog"
	"github.com/onionskin/onionskin/backend/history"
	"github.com/onionskin/onionskin/backend/manifest"
	"github.com/onionskin/onionskin/backend/store"
)

// shotBytes is about what a shot takes in a manifest.
const shotBytes = 500

// History is a subject's trails. Its JSON is what history --json prints.
type History struct {
	Repo       string                `json:"repo"`
	Name       string                `json:"name"`
	Window     *history.Window       `json:"window"`
	Shots      []ShotHistory         `json:"shots"`
	Unreadable []manifest.Unreadable `json:"unreadable,omitempty"`
}

// ShotHistory is the trail of one variant.
type ShotHistory struct {
	*history.Trail
	// Variation is set if the shot's observations differ.
	Variation *Variation `json:"variation,omitempty"`
	// Flaky is the shot's entry in the repo's tally, if it has one.
	Flaky *manifest.FlakyShot `json:"flaky,omitempty"`
}

// History follows the shots that name, an id or a key, stands for. The query's Through may be any ref.
func (s Scope) History(ctx context.Context, name string, q history.Query) (*History, error) {
	if q.Through != "" {
		found, err := s.Find(ctx, q.Through)
		if err != nil {
			return nil, fmt.Errorf("--through: %w", err)
		}
		q.Through, s.Repo = found.ID, found.Repo
	}
	repo := s.Catalog.Repo(s.Repo)
	listing, err := repo.List(ctx, "")
	if err != nil {
		return nil, err
	}
	h := &History{Repo: s.Repo, Name: name, Unreadable: listing.Unreadable}
	if h.Window, err = history.Choose(listing.Builds, q); err != nil {
		return nil, err
	}
	readings := readAll(ctx, repo, h.Window.Builds, name)
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	for _, r := range readings {
		if r.Error != "" {
			h.Unreadable = append(h.Unreadable, manifest.Unreadable{Key: manifest.BuildKey(repo.Dir(), r.ID), Error: r.Error})
		}
	}
	keys := history.Keys(readings, name)
	if len(keys) == 0 {
		return nil, h.noShot(ctx, repo)
	}
	tally, err := repo.Flaky(ctx)
	if err != nil {
		s.Warn("%v", err)
		tally = &manifest.Flaky{}
	}
	var observed [][]*history.Observation
	for _, key := range keys {
		shot := ShotHistory{Trail: history.Trace(readings, key, q.Through != "")}
		if i := slices.IndexFunc(tally.Shots, func(f manifest.FlakyShot) bool { return f.Key == key && f.Project == h.Window.Project }); i >= 0 {
			shot.Flaky = &tally.Shots[i]
		}
		h.Shots, observed = append(h.Shots, shot), append(observed, shot.Stability.Observations)
	}
	variations, err := locate(ctx, s.Catalog, s.Repo, observed)
	for i, variation := range variations {
		h.Shots[i].Variation = variation
	}
	return h, err
}

func readAll(ctx context.Context, repo *catalog.Repo, builds []*manifest.BuildInfo, name string) []*history.Reading {
	readings := make([]*history.Reading, len(builds))
	var group errgroup.Group
	window := store.NewWindow()
	for i, info := range builds {
		shots := info.Counts.Captured + info.Counts.Inherited + info.Counts.Skipped + info.Counts.Failed
		window.Go(ctx, &group, int64(shots)*shotBytes, func() error {
			if data, err := repo.Manifest(ctx, info.ID); err != nil {
				readings[i] = history.Unread(info, err)
			} else {
				readings[i] = history.Read(info, data, name)
			}
			return nil
		})
	}
	_ = group.Wait()
	return readings
}

// noShot offers the names in the newest build. They are only a hint, so failing to read them does not replace the error.
func (h *History) noShot(ctx context.Context, repo *catalog.Repo) error {
	w := h.Window
	text := fmt.Sprintf("no shot has the id or key %q in the latest %d of the builds of %s", h.Name, w.Size, h.Repo)
	if w.Branch != "" {
		text += fmt.Sprintf(" on %q", w.Branch)
	}
	if newest, err := repo.Build(ctx, w.Builds[0].ID); err == nil && len(newest.Shots) > 0 {
		text += ": the nearest are " + manifest.Examples(nearest(newest.Shots, h.Name))
	}
	if w.Older > 0 {
		text += fmt.Sprintf("; --limit %d reads the older builds too", w.Size+w.Older)
	}
	if len(h.Unreadable) > 0 {
		text += fmt.Sprintf(" (%s could not be read: %s)", h.Unreadable[0].Key, h.Unreadable[0].Error)
	}
	return errors.New(text)
}

// nearest prefers the names that hold the text, and then those that are the fewest edits away.
func nearest(shots []manifest.Shot, text string) []string {
	const offered = 3
	text = strings.ToLower(text)
	distance := map[string]int{}
	var names []string
	for _, shot := range shots {
		name := shot.ID
		if strings.Contains(text, "@") {
			name = shot.Key
		}
		if _, seen := distance[name]; !seen {
			names, distance[name] = append(names, name), levenshtein.ComputeDistance(text, strings.ToLower(name))
			if strings.Contains(strings.ToLower(name), text) {
				distance[name] = 0
			}
		}
	}
	slices.SortStableFunc(names, func(a, b string) int { return cmp.Or(distance[a]-distance[b], len(a)-len(b)) })
	return names[:min(len(names), offered)]
}

// Flakiest lists the tallied shots of the scope's project, or of all if it has none. With a branch,
// it lists only those that varied there in one of their last runs.
func (s Scope) Flakiest(ctx context.Context, branch string) ([]*manifest.FlakyShot, error) {
	repo := s.Catalog.Repo(s.Repo)
	tally, err := repo.Flaky(ctx)
	if err != nil {
		return nil, err
	}
	shots := slices.DeleteFunc(history.Flakiest(tally), func(shot *manifest.FlakyShot) bool {
		return s.Project != "" && shot.Project != s.Project ||
			branch != "" && !slices.ContainsFunc(shot.Runs, func(run manifest.FlakyRun) bool { return run.Branch == branch })
	})
	// A misspelt repo, project or branch must not pass for a steady one.
	listing, err := repo.List(ctx, s.Project)
	if err != nil {
		return nil, err
	}
	stored, hasBranch := map[string]bool{}, branch == ""
	for _, build := range listing.Builds {
		stored[build.ID], hasBranch = true, hasBranch || build.Branch == branch
	}
	if !hasBranch && len(shots) == 0 {
		return nil, fmt.Errorf("%w of %q is on the branch %q", manifest.ErrNoBuild, s.Repo, branch)
	}
	// The tally outlives the builds that gc removes.
	for _, shot := range shots {
		for i := range shot.Runs {
			if !stored[shot.Runs[i].Build] {
				shot.Runs[i].Build = ""
			}
		}
	}
	return shots, nil
}
