package hosting

import (
	"context"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/onionskin/onionskin/backend/manifest"
	"github.com/onionskin/onionskin/backend/store"
)

// Pruning says which of a repo's copies may go.
type Pruning struct {
	// Project, unless empty, is the only one to prune.
	Repo, Project string
	// Builds are those that the repo retains. Each keeps its commit's copy and its branch's.
	Builds []manifest.BuildInfo
	// Before spares the copies that were published since.
	Before time.Time
	DryRun bool
}

// Prune removes the copies that nothing keeps, and returns their folders.
func (h *Host) Prune(ctx context.Context, options Pruning) (removed []string, err error) {
	listed, err := h.store.List(ctx, path.Join(manifest.RepoDir(options.Repo), markersFolder))
	if err != nil {
		return nil, err
	}
	for _, info := range listed {
		s, ok := siteOf(info.Key)
		if !ok || !info.Modified.Before(options.Before) || options.Project != "" && s.project != manifest.Segment(options.Project) {
			continue
		}
		m, err := h.readMarker(ctx, s)
		if err != nil {
			return removed, err
		}
		if m.version != info.Version || slices.ContainsFunc(options.Builds, m.isKeptBy) {
			continue
		}
		if !options.DryRun {
			if err := h.remove(ctx, m); err != nil {
				return removed, err
			}
		}
		removed = append(removed, s.key(""))
	}
	return removed, nil
}

func (m marker) isKeptBy(build manifest.BuildInfo) bool {
	if manifest.Segment(build.Project) != m.site.project {
		return false
	}
	if m.site.kind == branchKind {
		return build.Branch == m.Branch
	}
	return build.Commit == m.Commit || strings.HasSuffix(build.LiveURL, "/"+m.site.key(homePage))
}

// remove empties the marker first and deletes it last, so that what an interruption leaves is
// trusted by no one, and found again.
func (h *Host) remove(ctx context.Context, m marker) error {
	m.Whole, m.Files, m.Writer = false, nil, ""
	if err := h.writeMarker(ctx, m); err != nil {
		return err
	}
	listed, err := h.store.List(ctx, m.site.key(""))
	if err == nil {
		err = store.Each(ctx, listed, nil, func(ctx context.Context, info store.Info) error { return h.store.Delete(ctx, info.Key) })
	}
	if err != nil {
		return err
	}
	return h.store.Delete(ctx, m.site.markerKey())
}
