package main

import (
	"bytes"
	"context"
	"fmt"
	"image"
	"image/draw"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/onionskin/onionskin/backend/catalog"
	"github.com/onionskin/onionskin/backend/manifest"
	"github.com/onionskin/onionskin/backend/pixel"
)

// These commands give scripts images and builds without a browser. A PICTURE is "WxH", which is
// white, or "WxH:N", which has a black square of N pixels a side at 2,2.
func init() {
	scriptCommands["picture"] = writePicture
	scriptCommands["build"] = storeBuild
}

func drawPicture(ts *testscript.TestScript, picture string) []byte {
	var width, height, side int
	_, err := fmt.Sscanf(picture+":0", "%dx%d:%d", &width, &height, &side)
	ts.Check(err)
	m := image.NewRGBA(image.Rect(0, 0, width, height))
	draw.Draw(m, m.Rect, image.White, image.Point{}, draw.Src)
	draw.Draw(m, image.Rect(2, 2, 2+side, 2+side), image.Black, image.Point{}, draw.Src)
	var file bytes.Buffer
	ts.Check(png.Encode(&file, m))
	return file.Bytes()
}

// writePicture is "picture FILE PICTURE".
func writePicture(ts *testscript.TestScript, _ bool, args []string) {
	name := ts.MkAbs(args[0])
	ts.Check(os.MkdirAll(filepath.Dir(name), 0o777))
	ts.Check(os.WriteFile(name, drawPicture(ts, args[1]), 0o666))
}

// storeBuild is "build REPO LABEL [-maxChanged=N] KEY=PICTURE|failed|skipped...". It sets $LABEL to
// the build's id, $LABEL_KEY to the file of each image, and $LABEL_KEY_rows to that of its row hashes.
func storeBuild(ts *testscript.TestScript, _ bool, args []string) {
	ctx, dir := context.Background(), ts.MkAbs(".onionskin")
	cat, err := catalog.Open(ctx, catalog.Location{URL: dir})
	ts.Check(err)
	repo := cat.Repo(args[0])
	build := &manifest.Build{BuildInfo: manifest.BuildInfo{Label: args[1]}, Rules: pixel.DefaultRules()}
	// Far from a whole day, so that the printed age does not depend on how fast a script runs.
	build.CreatedAt = time.Now().Add(-60 * time.Hour)
	put := func(variable string, data []byte, ext string) manifest.Blob {
		blob, err := repo.PutBlob(ctx, data, ext)
		ts.Check(err)
		ts.Setenv(build.Label+"_"+variable, filepath.Join(dir, repo.BlobKey(blob)))
		return blob
	}
	for _, arg := range args[2:] {
		key, value, _ := strings.Cut(arg, "=")
		id, _, _ := strings.Cut(key, "@")
		shot := manifest.Shot{Key: key, ID: id, Status: manifest.ShotStatus(value)}
		switch {
		case key == "-maxChanged":
			_, err := fmt.Sscan(value, &build.Rules.MaxChanged)
			ts.Check(err)
			continue
		case shot.Status == manifest.Failed:
			shot.Error = "the story threw"
		case shot.Status != manifest.Skipped:
			file := drawPicture(ts, value)
			p, err := pixel.Fingerprint(file)
			ts.Check(err)
			shot.Status, shot.Width, shot.Height, shot.PixelHash = manifest.Captured, p.Width, p.Height, p.Hash
			shot.Image, shot.Rows = put(key, file, ".png"), put(key+"_rows", p.Rows, "")
		}
		build.Shots = append(build.Shots, shot)
	}
	ts.Check(repo.PutBuild(ctx, build))
	ts.Setenv(build.Label, build.ID)
}
