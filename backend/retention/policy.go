package retention

import (
	"cmp"
	"slices"
	"time"

	"github.com/onionskin/onionskin/backend/manifest"
)

func (s *sweep) isRecent(at time.Time) bool { return s.start.Sub(at) <= time.Duration(s.Days)*day }

func (s *sweep) coversRepo(dir string) bool { return s.Repo == "" || dir == manifest.RepoDir(s.Repo) }

// claimByAge keeps a build or result that is recent, and leaves one that the sweep does not cover where it is.
func (s *sweep) claimByAge(o *object, project string, createdAt time.Time) {
	covered := s.coversRepo(o.dir) && (s.Project == "" || s.Project == project)
	switch {
	case covered && s.isRecent(createdAt), !covered && o.live != nil:
		o.claim(kept)
	case !covered:
		o.claim(held)
	}
}

// pointedAt returns the builds that a repo's pointers keep. Those of an idle checkout lapse: nothing
// says when a checkout is deleted, each CI machine is a new one, and the next check writes them again.
// A baseline cannot be made again, and a quiet branch looks like a dead one, so the others never lapse.
func (s *sweep) pointedAt(pointers []*manifest.Pointer) (ids []string) {
	checkout := func(p *manifest.Pointer) manifest.PointerName {
		name := p.PointerName
		name.Kind = ""
		return name
	}
	active := map[manifest.PointerName]bool{}
	for _, p := range pointers {
		if s.isRecent(p.MovedAt) {
			active[checkout(p)] = true
		}
	}
	for _, p := range pointers {
		if p.Kind != manifest.Checked && p.Kind != manifest.Imported || active[checkout(p)] {
			ids = append(ids, p.Build)
			// A check can be approved only while the baseline that it compared with is there.
			if p.Base != "" {
				ids = append(ids, p.Base)
			}
		}
	}
	return ids
}

// claimBuilds keeps the builds of one repo that are wanted for their own sake.
func (s *sweep) claimBuilds(builds []*build) {
	slices.SortFunc(builds, func(a, b *build) int {
		return cmp.Or(b.info.CreatedAt.Compare(a.info.CreatedAt), cmp.Compare(b.info.ID, a.info.ID))
	})
	// A shallow clone may not know the default branch, so another build's word is taken for it.
	var defaultBranch string
	for _, b := range builds {
		if !b.info.Fork {
			defaultBranch = cmp.Or(defaultBranch, b.info.DefaultBranch)
		}
	}

	type series struct{ project, branch string }
	counts := map[series]int{}
	for _, b := range builds {
		info := &b.info
		s.claimByAge(b.object, info.Project, info.CreatedAt)
		if s.Project != "" && s.Project != info.Project {
			continue
		}
		// A fork chooses its own labels, and no ref finds them.
		if info.Label != "" && !info.Fork {
			b.claim(kept)
		}
		line := series{project: info.Project}
		if defaultBranch == "" {
			// Any branch may be the default one, so each is kept as if it were.
			line.branch = info.Branch
		} else if info.Branch != cmp.Or(info.DefaultBranch, defaultBranch) {
			continue
		}
		if info.Stands() && counts[line] < s.Builds {
			counts[line]++
			b.claim(kept)
		}
	}
}
