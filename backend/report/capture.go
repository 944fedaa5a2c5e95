package report

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/onionskin/onionskin/backend/manifest"
)

const capturedListed = 10

// Capture sums up a new build: its failures, the notes on its shots, and its id.
func Capture(w io.Writer, build *manifest.Build, took time.Duration) {
	counts := captured(w, build)
	fmt.Fprintf(w, "Stored build %s of %s: %s, in %.1f s\n", build.ID, Text(build.Repo), counts, took.Seconds())
}

// Part describes a shard's part of a build that waits for other shards.
func Part(w io.Writer, part *manifest.Build, shard string, waiting []int, took time.Duration) {
	counts := captured(w, part)
	fmt.Fprintf(w, "Stored shard %s of %s: %s, in %.1f s\n", shard, Text(part.Repo), counts, took.Seconds())
	fmt.Fprintf(w, "The last shard to finish stores the build. Still missing: %s\n", strings.ReplaceAll(strings.Trim(fmt.Sprint(waiting), "[]"), " ", ", "))
}

// writeNotes lists the commonest notes on a build's shots.
func writeNotes(w io.Writer, build *manifest.Build) {
	noted := map[manifest.Note][]string{}
	for _, shot := range build.Shots {
		for _, note := range shot.Notes {
			noted[note] = append(noted[note], shot.Key)
		}
	}
	notes := slices.SortedFunc(maps.Keys(noted), func(a, b manifest.Note) int {
		return cmp.Or(len(noted[b])-len(noted[a]), cmp.Compare(a.Text, b.Text), cmp.Compare(a.Kind, b.Kind))
	})
	for _, note := range notes[:min(len(notes), capturedListed)] {
		where := Text(noted[note][0])
		if others := len(noted[note]) - 1; others > 0 {
			where += fmt.Sprintf(" and %d more", others)
		}
		fmt.Fprintf(w, "note    %s\n        %s\n", where, Text(FirstLine(note.Text)))
	}
	if len(notes) > capturedListed {
		fmt.Fprintf(w, "        %d more notes are in the viewer and in --json\n", len(notes)-capturedListed)
	}
}

// captured prints a build's failures and notes, and returns its counts in words.
func captured(w io.Writer, build *manifest.Build) string {
	for _, shot := range build.Shots {
		if shot.Status == manifest.Failed {
			fmt.Fprintf(w, "failed  %s\n        %s\n", Text(shot.Key), Text(FirstLine(shot.Error)))
		}
	}
	writeNotes(w, build)
	counts := fmt.Sprintf("%d captured", build.Counts.Captured)
	for _, other := range []struct {
		count int
		name  string
	}{{build.Counts.Inherited, "inherited"}, {build.Counts.Skipped, "skipped"}, {build.Counts.Failed, "failed"}} {
		if other.count > 0 {
			counts += fmt.Sprintf(", %d %s", other.count, other.name)
		}
	}
	return counts
}

// CapturedBuild is what capture prints as JSON.
type CapturedBuild struct {
	Build string `json:"build"`
	manifest.BuildCounts
	Shots []CapturedShot `json:"shots"`
	// Waiting lists the shards that are missing. While there are any, Build is empty and the rest is one shard's.
	Waiting []int `json:"waiting,omitempty"`
}

// CapturedShot is a shot whose image is named by its key in the store.
type CapturedShot struct {
	Key       string              `json:"key"`
	ID        string              `json:"id"`
	Status    manifest.ShotStatus `json:"status"`
	Width     int                 `json:"width"`
	Height    int                 `json:"height"`
	Image     string              `json:"image"`
	PixelHash string              `json:"pixelHash"`
	Error     string              `json:"error,omitempty"`
	Reason    string              `json:"reason,omitempty"`
	Motion    string              `json:"motion,omitempty"`
	Notes     []manifest.Note     `json:"notes,omitempty"`
}

// CaptureJSON describes a new build to a program. keyOf finds a blob in the store.
func CaptureJSON(build *manifest.Build, keyOf func(manifest.Blob) string) CapturedBuild {
	key := func(blob manifest.Blob) string {
		if blob == "" {
			return ""
		}
		return keyOf(blob)
	}
	out := CapturedBuild{Build: build.ID, BuildCounts: build.Counts, Shots: make([]CapturedShot, len(build.Shots))}
	for i, s := range build.Shots {
		out.Shots[i] = CapturedShot{s.Key, s.ID, s.Status, s.Width, s.Height, key(s.Image), s.PixelHash, s.Error, s.Reason, key(s.Motion), s.Notes}
	}
	return out
}
