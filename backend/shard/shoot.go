package shard

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/onionskin/onionskin/backend/affected"
	"github.com/onionskin/onionskin/backend/capture"
	"github.com/onionskin/onionskin/backend/catalog"
	"github.com/onionskin/onionskin/backend/manifest"
)

const parallelParts = 16

// Outcome is what one shard did.
type Outcome struct {
	// Build is the whole build, with its id but not yet stored, if this shard was the last.
	Build *manifest.Build
	// Waiting lists the shards that are still missing.
	Waiting []int
	// Part has this shard's own shots, and Counts their tally.
	Part   *manifest.Build
	Counts manifest.BuildCounts
}

// member is one shard of a round.
type member struct {
	capture.Request
	Spec
	survey *capture.Survey
	terms  map[string]string
}

// Shoot takes one shard's part of a build. The first shard to start stores the plan, and the one
// whose part completes it gets the build. A shard that is run again replaces its part.
func Shoot(ctx context.Context, request capture.Request, spec Spec) (*Outcome, error) {
	if err := spec.validate(); err != nil {
		return nil, err
	}
	name, err := roundName(request, spec)
	if err != nil {
		return nil, err
	}
	m := &member{Request: request, Spec: spec}
	if m.survey, err = capture.Look(ctx, request); err != nil {
		return nil, err
	}
	m.terms = terms(request, spec, m.survey)
	joined, err := m.Repo.UpdateRound(ctx, name, func(round *catalog.Round) (*catalog.Round, error) { return m.join(ctx, round) })
	if err != nil {
		return nil, err
	}

	// The last shard has the least to shoot, so it keeps the files for all.
	request.Subset, request.Keep = append([]string{}, joined.Shares[m.Index-1].Subjects...), m.Keep && m.Index == m.Count
	part, err := capture.Shoot(ctx, request)
	if err != nil {
		return nil, err
	}
	blob, err := m.Repo.PutPart(ctx, part)
	if err != nil {
		return nil, err
	}
	round, err := m.Repo.UpdateRound(ctx, name, func(round *catalog.Round) (*catalog.Round, error) {
		if round == nil || round.ID != joined.ID {
			return nil, fmt.Errorf("the plan was replaced while shard %s ran: run it again", spec)
		}
		if round.Shares[m.Index-1].Part = blob; missing(round) == nil {
			round.Build = catalog.NewID(time.Now())
		}
		return round, nil
	})
	if err != nil {
		return nil, err
	}
	outcome := &Outcome{Waiting: missing(round), Part: part, Counts: part.Counts}
	if outcome.Waiting == nil {
		if outcome.Build, err = m.merge(ctx, round); err != nil {
			return nil, err
		}
	}
	return outcome, nil
}

func missing(round *catalog.Round) (shards []int) {
	for i, share := range round.Shares {
		if share.Part == "" {
			shards = append(shards, i+1)
		}
	}
	return shards
}

// join takes back this shard's earlier part, so that shards which are run again together complete once.
func (m *member) join(ctx context.Context, round *catalog.Round) (*catalog.Round, error) {
	resumed, err := m.resumes(ctx, round)
	if err != nil {
		return nil, err
	}
	if !resumed {
		durations, err := m.durations(ctx)
		if err != nil {
			return nil, err
		}
		round = &catalog.Round{Project: m.Info.Project, Terms: m.terms}
		for _, ids := range Plan(m.survey, durations, m.Count) {
			round.Shares = append(round.Shares, catalog.Share{Subjects: ids})
		}
	}
	share := &round.Shares[m.Index-1]
	share.Started, share.Part, round.Build = true, "", ""
	return round, nil
}

// resumes reports whether the stored round is this shard's, or is over and makes way for a new one.
func (m *member) resumes(ctx context.Context, round *catalog.Round) (bool, error) {
	if round == nil || time.Since(round.ChangedAt) > catalog.RoundLife {
		return false, nil
	}
	named := runID(m.Request, m.Spec) != ""
	if !named && m.Source.Files == nil {
		// Nothing shows that a server still holds what an earlier round saw.
		if time.Since(round.ChangedAt).Minutes() > m.Settings.Budget {
			return false, nil
		}
		if _, err := m.Repo.Build(ctx, round.Build); !errors.Is(err, fs.ErrNotExist) {
			return false, err
		}
	}
	causes := differences(round.Terms, m.terms)
	if causes == "" && len(round.Shares) == m.Count {
		return true, nil
	}
	alone := true
	for i, share := range round.Shares {
		alone = alone && (!share.Started || i == m.Index-1 && len(round.Shares) == m.Count)
	}
	if alone || !named && missing(round) == nil {
		return false, nil
	}
	return false, fmt.Errorf("shard %s differs from the shards before it: %s: make them alike, or start all anew with another --run", m.Spec, causes)
}

// durations come from the builds that a capture would inherit from.
func (m *member) durations(ctx context.Context) (map[string]int, error) {
	index, err := m.Repo.Index(ctx)
	if err != nil {
		return nil, err
	}
	info, builds := m.Info, slices.Clone(m.Bases)
	info.Source, info.Fingerprint = string(m.Source.Kind), catalog.Fingerprint(m.survey.Environment)
	for _, recent := range affected.Bases(index.Builds, info) {
		// A damaged build only costs balance.
		if build, err := m.Repo.Build(ctx, recent.ID); err == nil {
			builds = append(builds, build)
		}
	}
	return Durations(builds...), nil
}

func (m *member) merge(ctx context.Context, round *catalog.Round) (*manifest.Build, error) {
	parts := make([]*manifest.Build, len(round.Shares))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(parallelParts)
	for i, share := range round.Shares {
		group.Go(func() (err error) {
			if parts[i], err = m.Repo.Part(ctx, share.Part); err != nil {
				return fmt.Errorf("cannot read the part of shard %d, so run that shard again: %w", i+1, err)
			}
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	info := m.Info
	info.ID = round.Build
	return Merge(info, m.survey, parts)
}
