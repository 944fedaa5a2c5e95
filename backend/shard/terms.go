package shard

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"math"
	"slices"
	"strconv"

	"github.com/onionskin/onionskin/backend/capture"
	"github.com/onionskin/onionskin/backend/source"
)

// runID is empty if the shards share none. With plain git each makes up its own.
func runID(request capture.Request, spec Spec) string {
	if run := request.Info.Run; spec.Run == "" && run != nil && run.Provider != "git" {
		return run.ID
	}
	return spec.Run
}

// roundName is the same for all shards of one build. Those of one run may each have built the
// source, with other bytes; without a run, only the content says that they belong together.
func roundName(request capture.Request, spec Spec) (string, error) {
	info := request.Info
	if run := runID(request, spec); run != "" {
		return digest(info.Project, info.Label, info.Commit, info.Fork, run), nil
	}
	content, err := contentDigest(request.Source)
	return digest(info.Project, info.Label, info.Commit, info.Fork, spec.Count, content), err
}

// contentDigest can only take the addresses for what a server holds.
func contentDigest(src *source.Source) (string, error) {
	if src.Files == nil {
		return digest(src.Origin, src.LiveURL), nil
	}
	names, err := src.Servable(math.MaxInt64)
	if err != nil {
		return "", err
	}
	all := sha256.New()
	for _, name := range names {
		// This one holds the time of the build, and no story loads it.
		if src.Kind == source.Storybook && name == "project.json" {
			continue
		}
		data, err := fs.ReadFile(src.Files, name)
		if err != nil {
			return "", err
		}
		fmt.Fprintf(all, "%q %x\n", name, sha256.Sum256(data))
	}
	return fmt.Sprintf("%x", all.Sum(nil)), nil
}

// terms names all that shards must agree on.
func terms(request capture.Request, spec Spec, survey *capture.Survey) map[string]string {
	ids := make([]string, len(survey.Subjects))
	for i := range ids {
		ids[i] = survey.Subjects[i].ID
	}
	slices.Sort(ids)
	s := request.Settings
	all := map[string]string{
		"the number of shards":            strconv.Itoa(spec.Count),
		"the version of Onionskin":        request.Info.Tool,
		"the list of subjects":            fmt.Sprintf("%d (%.8s)", len(ids), digest(ids)),
		"the list of viewports":           fmt.Sprint(s.Viewports),
		"the digest of settings":          fmt.Sprintf("%.8s", survey.Options),
		"the digest of only and exclude":  fmt.Sprintf("%.8s", digest(fmt.Sprintf("%q %q %q %q", s.Only, s.Exclude, s.Site.Sample, s.IgnoreModules), s.Site.AllLocales)),
		"whether the source is kept":      strconv.FormatBool(request.Keep),
		"whether the checkout is changed": strconv.FormatBool(request.Info.Dirty),
	}
	maps.Copy(all, survey.Environment)
	return all
}

func digest(values ...any) string {
	text, _ := json.Marshal(values)
	return fmt.Sprintf("%.16x", sha256.Sum256(text))
}
