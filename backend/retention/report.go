package retention

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Report says what a sweep did, or in a dry run would do. Its JSON is what gc --json prints.
type Report struct {
	DryRun bool         `json:"dryRun"`
	Repos  []RepoReport `json:"repos"`
}

// RepoReport is one repo's part of a report.
type RepoReport struct {
	Repo string `json:"repo"`
	Dir  string `json:"dir"`
	// Kept stayed in place, and Waiting stayed in the trash.
	Kept     Tally `json:"kept"`
	Restored Tally `json:"restored"`
	Trashed  Tally `json:"trashed"`
	Waiting  Tally `json:"waiting"`
	Purged   Tally `json:"purged"`
	// Changes are sorted by key.
	Changes []Change `json:"changes"`
	// Unhosted are the folders of hosted Storybooks that the caller removed after the sweep.
	Unhosted []string `json:"unhosted,omitempty"`
}

// Tally counts objects. Thumbnails count as blobs.
type Tally struct {
	Builds  int   `json:"builds"`
	Results int   `json:"results"`
	Blobs   int   `json:"blobs"`
	Bytes   int64 `json:"bytes"`
}

// Change is an action on one object. Key is the object's own place, also when it is in the trash.
type Change struct {
	Action Action `json:"action"`
	Kind   Kind   `json:"kind"`
	Key    string `json:"key"`
	Bytes  int64  `json:"bytes"`
}

func (t *Tally) add(o *object) {
	t.Bytes += o.size()
	switch o.kind {
	case Build:
		t.Builds++
	case Result:
		t.Results++
	case Blob, Thumbnail:
		t.Blobs++
	}
}

func (r *RepoReport) countUnmoved(o *object) {
	if o.live != nil {
		r.Kept.add(o)
	} else {
		r.Waiting.add(o)
	}
}

func (p *plan) report(dryRun bool) Report {
	slices.SortStableFunc(p.steps, func(a, b *object) int { return cmp.Compare(a.key, b.key) })
	for _, o := range p.steps {
		// The second look can find a repo that the first did not.
		p.cover(o.dir, "")
		repo := p.repos[o.dir]
		repo.Changes = append(repo.Changes, Change{o.action, o.kind, o.key, o.size()})
		switch o.action {
		case Restore:
			repo.Restored.add(o)
		case Trash:
			repo.Trashed.add(o)
		case Purge:
			repo.Purged.add(o)
		}
	}
	report := Report{DryRun: dryRun, Repos: []RepoReport{}}
	for _, dir := range slices.Sorted(maps.Keys(p.repos)) {
		report.Repos = append(report.Repos, *p.repos[dir])
	}
	return report
}

// String presents the report for a terminal. It is here, not in package report, to keep the indexer
// small. It shows repos by their folders, whose names are safe to print.
func (r Report) String() string {
	var out strings.Builder
	trashed := false
	for _, repo := range r.Repos {
		repo.writeTo(&out, r.DryRun)
		trashed = trashed || repo.Trashed != Tally{}
	}
	switch {
	case len(r.Repos) == 0:
		out.WriteString("The store has no repos.\n")
	case r.DryRun:
		out.WriteString("This is the plan: nothing was changed.\n")
	case trashed:
		out.WriteString("A run a day or more from now purges the trash. Until then, one with higher limits restores from it.\n")
	}
	return out.String()
}

func (r *RepoReport) writeTo(out *strings.Builder, listed bool) {
	for _, change := range r.Changes {
		if listed && (change.Kind == Build || change.Kind == Result) && change.Action != Tidy {
			fmt.Fprintf(out, "%-7s  %s\n", change.Action, change.Key)
		}
	}
	const row = "%-*s  %7v  %7v  %7v  %10v\n"
	width := max(len(r.Dir), len("  restored"))
	fmt.Fprintf(out, row, width, r.Dir, "builds", "results", "blobs", "size")
	for i, line := range []struct {
		name string
		Tally
	}{{"kept", r.Kept}, {"restored", r.Restored}, {"trashed", r.Trashed}, {"waiting", r.Waiting}, {"purged", r.Purged}} {
		if i == 0 || line.Tally != (Tally{}) {
			fmt.Fprintf(out, row, width, "  "+line.name, line.Builds, line.Results, line.Blobs, size(line.Bytes))
		}
	}
	if len(r.Unhosted) > 0 {
		fmt.Fprintf(out, "  hosted Storybooks removed: %d\n", len(r.Unhosted))
	}
	out.WriteByte('\n')
}

func size(bytes int64) string {
	value, units := float64(bytes)/1000, []string{"kB", "MB", "GB", "TB"}
	for value >= 1000 && len(units) > 1 {
		value, units = value/1000, units[1:]
	}
	return fmt.Sprintf("%.1f %s", value, units[0])
}
