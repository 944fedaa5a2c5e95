package main

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/onionskin/onionskin/backend/catalog"
	"github.com/onionskin/onionskin/backend/manifest"
	"github.com/onionskin/onionskin/backend/pixel"
)

// workload is a store of manifests. It has no blobs, which the indexer never lists.
type workload struct{ repos, builds, shots int }

// store writes the builds numbered from up to to in each repo. All fall within the index's window.
func (w workload) store(ctx context.Context, location catalog.Location, from, to int) error {
	opened, err := catalog.Open(ctx, location)
	if err != nil {
		return err
	}
	shots := w.sampleShots()
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(16)
	for n := from; n < to; n++ {
		for repo := range w.repos {
			group.Go(func() error {
				name := fmt.Sprintf("acme/app-%d", repo)
				return opened.Repo(name).PutBuild(ctx, sampleBuild(name, n, slices.Clone(shots)))
			})
		}
	}
	return group.Wait()
}

func sampleBuild(repo string, n int, shots []manifest.Shot) *manifest.Build {
	commit := digest(repo, n)[:40]
	return &manifest.Build{
		BuildInfo: manifest.BuildInfo{
			CreatedAt: time.Now().Add(-time.Duration(n) * time.Minute),
			Commit:    commit, Parents: []string{digest(repo, n+1)[:40]},
			Subject: "Tighten the spacing of the checkout form", Author: "ci",
			Branch: fmt.Sprintf("feature/change-%d", n%20), DefaultBranch: "main",
			CommitURL: "https://git.example.com/" + repo + "/commit/" + commit,
			Run:       &manifest.Run{Provider: "ci", ID: fmt.Sprint(n), URL: fmt.Sprintf("https://ci.example.com/%s/runs/%d", repo, n)},
			Source:    "storybook", Tool: "bench",
		},
		Environment: map[string]string{"browser": "chromium", "os": "linux", "fonts": digest("fonts")},
		Rules:       pixel.DefaultRules(),
		Shots:       shots,
	}
}

func (w workload) sampleShots() []manifest.Shot {
	variant := manifest.Variant{Viewport: "1280x720"}
	shots := make([]manifest.Shot, w.shots)
	for i := range shots {
		component := fmt.Sprintf("widget-%03d", i/5)
		id := fmt.Sprintf("components-%s--state-%d", component, i%5)
		shots[i] = manifest.Shot{
			Key: variant.Key(id), ID: id, Variant: variant, Status: manifest.Captured,
			Group: "Components/" + component, Name: fmt.Sprint("State ", i%5), File: "./src/" + component + ".stories.tsx",
			Width: 1280, Height: 720, DurationMs: 85, PixelHash: digest("pixels", i)[:32],
			Image: manifest.Blob(digest("image", i) + ".png"), Rows: manifest.Blob(digest("rows", i)), Inputs: manifest.Blob(digest("inputs", i)),
		}
	}
	return shots
}

func digest(parts ...any) string { return fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, parts...))) }
