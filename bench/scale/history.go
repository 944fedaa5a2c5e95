package main

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"time"

	"github.com/tidwall/gjson"

	"github.com/onionskin/onionskin/backend/affected"
	"github.com/onionskin/onionskin/backend/browser"
	"github.com/onionskin/onionskin/backend/catalog"
	"github.com/onionskin/onionskin/backend/compare"
	"github.com/onionskin/onionskin/backend/manifest"
	"github.com/onionskin/onionskin/backend/pixel"
	"github.com/onionskin/onionskin/backend/source"
)

// historyLength is about twice what gc keeps.
const historyLength = 60 * 24 * time.Hour

// storeHistory stores the site's builds, and one of the PNGs that is both CI's base and the approved
// baseline. The newest two of the site's are labelled after and before. The older ones alternate
// between main and pull requests, and each has two shots of its own.
func (w *workload) storeHistory(ctx context.Context, repo *catalog.Repo) error {
	model, err := w.modelBuild(ctx, repo)
	if err != nil {
		return err
	}
	imported := &manifest.Build{BuildInfo: w.info(1), Rules: model.Rules, Shots: make([]manifest.Shot, w.shots)}
	imported.Project, imported.Source = imagesProject, string(source.Images)
	err = each(w.shots, func(i int) error {
		picture, err := storeShot(ctx, repo, &model.Shots[i], i, 0)
		shot, name := model.Shots[i], imageName(i)
		imported.Shots[i] = manifest.Shot{
			Key: name, ID: name, Group: path.Dir(name), Name: path.Base(name), File: name, Status: manifest.Captured,
			Width: shot.Width, Height: shot.Height, Image: shot.Image, PixelHash: shot.PixelHash,
		}
		return cmp.Or(err, write(w.path("images", name), picture))
	})
	if err := cmp.Or(err, repo.PutBuild(ctx, imported)); err != nil {
		return err
	}
	if err := repo.MovePointer(ctx, manifest.PointerName{Kind: manifest.Approved, Project: imagesProject, Branch: "main"}, "", imported.ID); err != nil {
		return err
	}
	return each(w.builds/2, func(pull int) (err error) {
		var builds [2]*manifest.Build
		for side := range builds {
			if builds[side], err = w.storeBuild(ctx, repo, *model, 2*pull+side); err != nil {
				return err
			}
		}
		return storeReview(ctx, repo, builds[1], builds[0])
	})
}

// info describes the nth build, counting back from the newest. The odd ones are of main.
func (w *workload) info(n int) manifest.BuildInfo {
	info := manifest.BuildInfo{
		CreatedAt: time.Now().Add(-time.Hour - historyLength/time.Duration(w.builds)*time.Duration(n)),
		Commit:    fmt.Sprintf("%.20x", sha256.Sum256(fmt.Append(nil, n))), Subject: "Tighten the spacing of the checkout form", Author: "ci",
		Branch: "main", DefaultBranch: "main", Source: string(source.Site), Tool: "bench",
		Run: &manifest.Run{Provider: "ci", ID: fmt.Sprint(n), URL: fmt.Sprint("https://ci.example.com/runs/", n)},
	}
	if n%2 == 0 {
		info.Branch, info.Run.Pull = fmt.Sprint("change-", n), w.builds-n
	}
	if n == 1 {
		info.Commit = w.commit
	}
	return info
}

func (w *workload) storeBuild(ctx context.Context, repo *catalog.Repo, build manifest.Build, n int) (*manifest.Build, error) {
	build.BuildInfo = w.info(n)
	if n >= fullBuilds {
		build.Shots = build.Shots[:smallShots]
	}
	build.Shots = slices.Clone(build.Shots)
	var own []int
	switch n {
	case 0:
		build.Label = "after"
		for i := 0; i < w.shots; i += changeEvery {
			own = append(own, i)
		}
	case 1:
		build.Label = "before"
	default:
		own = []int{n % smallShots, (n + smallShots/2) % smallShots}
	}
	for _, i := range own {
		if _, err := storeShot(ctx, repo, &build.Shots[i], i, n+1); err != nil {
			return nil, err
		}
	}
	return &build, repo.PutBuild(ctx, &build)
}

func storeShot(ctx context.Context, repo *catalog.Repo, shot *manifest.Shot, i, version int) ([]byte, error) {
	picture, record := paint(i, version)
	hashes, err := pixel.Fingerprint(picture)
	if err != nil {
		return nil, err
	}
	shot.Status, shot.Width, shot.Height, shot.PixelHash = manifest.Captured, hashes.Width, hashes.Height, hashes.Hash
	if shot.Image, err = repo.PutBlob(ctx, picture, ".png"); err == nil {
		shot.Elements, err = repo.PutBlob(ctx, record, "")
	}
	return picture, err
}

// storeReview records a pull request's result and, but for the newest, accepts its changes.
func storeReview(ctx context.Context, repo *catalog.Repo, base, head *manifest.Build) error {
	c := compare.Builds(base, head)
	approval := &manifest.Approval{Scope: c.Scope(), Author: "reviewer", Verdict: manifest.Accepted, CreatedAt: head.CreatedAt}
	for _, pair := range c.Unsettled() {
		c.Settle(pair, pixel.Diff{Changed: true, ChangedPixels: button.Dx() * button.Dy()}, nil)
		approval.Changes = append(approval.Changes, pair.Change())
	}
	result, err := c.Result()
	if err != nil {
		return err
	}
	result.CreatedAt, result.Tool, result.Pull = head.CreatedAt, head.Tool, &manifest.Pull{Number: head.Run.Pull, Title: head.Subject}
	if err := repo.PutResult(ctx, result); err != nil || head.Label != "" {
		return err
	}
	return repo.PutApproval(ctx, approval)
}

// modelBuild is the site's build without its images. One page is really captured, to learn the
// environment and the options by which a later capture inherits.
func (w *workload) modelBuild(ctx context.Context, repo *catalog.Repo) (*manifest.Build, error) {
	cmd := exec.CommandContext(ctx, filepath.Join(w.bin, "onionskin"), "capture", w.path("site"), "--only", "/"+pageName(0), "--store", w.path("sample"), "--label", "sample")
	cmd.Dir, cmd.Env = w.path("main"), w.environment()
	if output, err := cmd.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("%s: %w\n%s", cmd, err, output)
	}
	samples, err := catalog.Open(ctx, catalog.Location{URL: w.path("sample")})
	if err != nil {
		return nil, err
	}
	sample, err := samples.Resolve(ctx, repoName, "", "sample")
	if err != nil {
		return nil, err
	}
	inputs, err := samples.Repo(repoName).ReadBlob(ctx, sample.Shots[0].Inputs)
	if err != nil {
		return nil, err
	}
	model := &manifest.Build{Environment: sample.Environment, Rules: sample.Rules}
	return model, w.traceSite(ctx, repo, model, gjson.GetBytes(inputs, "options").Str)
}

// traceSite gives a build the site's shots, their inputs and its files.
func (w *workload) traceSite(ctx context.Context, repo *catalog.Repo, build *manifest.Build, options string) error {
	site, err := source.Open(ctx, w.path("site"), source.Options{})
	if err != nil {
		return err
	}
	defer site.Close()
	tracer, err := affected.NewTracer(site, options, nil)
	if err != nil {
		return err
	}
	for _, page := range site.Subjects {
		tracer.Saw([]source.Subject{page}, nil)
	}
	text, err := tracer.Encode()
	if err != nil {
		return err
	}
	inputs, err := repo.PutBlob(ctx, text, "")
	if err != nil {
		return err
	}
	for _, page := range site.Subjects {
		for _, viewport := range viewports {
			variant := manifest.Variant{Viewport: viewport}
			build.Shots = append(build.Shots, manifest.Shot{
				Key: variant.Key(page.ID), ID: page.ID, Variant: variant, Group: page.Group, Name: page.Name, File: page.File, Inputs: inputs, DurationMs: 85,
			})
		}
	}
	names, err := site.Servable(browser.MaxBody)
	if err == nil {
		build.Files, err = repo.PutFiles(ctx, site.Files, names, nil)
	}
	return err
}
