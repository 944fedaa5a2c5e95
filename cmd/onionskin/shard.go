package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/spf13/pflag"

	"github.com/onionskin/onionskin/backend/capture"
	"github.com/onionskin/onionskin/backend/manifest"
	"github.com/onionskin/onionskin/backend/report"
	"github.com/onionskin/onionskin/backend/shard"
)

// shardFlags are those of the commands that can shoot one part of a build.
type shardFlags struct{ part, run string }

func (f *shardFlags) add(flags *pflag.FlagSet) {
	flags.StringVar(&f.part, "shard", "", "shoot only part `i/n` of the build; the last shard to finish stores it")
	flags.StringVar(&f.run, "run", "", "an `id` that all shards of one build share (default: the CI run's, else the source's content)")
}

// parse gives the zero Spec for a capture that is not sharded.
func (f *shardFlags) parse(flags *pflag.FlagSet) (spec shard.Spec, err error) {
	if !flags.Changed("shard") {
		if f.run != "" {
			err = errors.New("--run names the shards of one build: give --shard too")
		}
		return spec, err
	}
	if spec, err = shard.Parse(f.part); err != nil {
		return spec, fmt.Errorf("--shard: %w", err)
	}
	spec.Run = f.run
	return spec, nil
}

func (a *app) captureShard(ctx context.Context, location string, flags *captureFlags, spec shard.Spec) error {
	start := time.Now()
	var outcome *shard.Outcome
	cat, build, err := a.captureBy(ctx, location, flags, func(ctx context.Context, request capture.Request) (_ *manifest.Build, err error) {
		if outcome, err = shard.Shoot(ctx, request, spec); err != nil || outcome.Build == nil {
			return nil, err
		}
		return outcome.Build, request.Repo.PutBuild(ctx, outcome.Build)
	})
	switch {
	case err != nil:
		return err
	case build != nil:
		return a.reportCapture(cat, build, flags, nil, func() { report.Capture(os.Stdout, build, time.Since(start)) })
	}
	// No build has a part's id.
	outcome.Part.ID = ""
	return a.reportCapture(cat, outcome.Part, flags, outcome.Waiting, func() {
		report.Part(os.Stdout, outcome.Part, spec.String(), outcome.Waiting, time.Since(start))
	})
}
