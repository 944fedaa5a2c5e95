package capture

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/onionskin/onionskin/backend/config"
	"github.com/onionskin/onionskin/backend/manifest"
	"github.com/onionskin/onionskin/backend/source"
)

// Repeat stores several builds of one source, each in a new browser and inheriting nothing. After
// an error, the builds that it returns are stored all the same.
func Repeat(ctx context.Context, request Request, times int) (builds []*manifest.Build, err error) {
	if request.Source.Kind == source.Images {
		return nil, errors.New("--repeat cannot take imported images again: run the tool that took them again, and name each run in " + config.SidecarName)
	}
	request.repeated = true
	if progress := request.Progress; progress != nil {
		request.Progress = func(done, total int) { progress(len(builds)*total+done, times*total) }
	}
	for range times {
		build, err := Run(ctx, request)
		if err != nil {
			return builds, err
		}
		builds = append(builds, build)
	}
	return builds, nil
}

// pixelSettings digests the settings under which two shots of one key may be expected to agree.
// Viewports are in the key, and credentials can change with every run.
func (r *run) pixelSettings() string {
	s := r.decidingSettings()
	s.Viewports, s.Site.Headers, s.Site.Cookies, s.Motion, s.Tests = nil, nil, nil, false, false
	text, _ := json.Marshal(s)
	return fmt.Sprintf("%.4x", sha256.Sum256(text))
}
