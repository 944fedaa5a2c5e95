package hosting

import (
	"context"
	"crypto/rand"
	"errors"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/onionskin/onionskin/backend/store"
)

const (
	// patience is how long a run that was overtaken waits for the other, before it takes that for dead.
	patience = 2 * time.Minute
	poll     = 200 * time.Millisecond
)

// publication is one call of Publish.
type publication struct {
	*Host
	at     Place
	source fs.FS
	// files has the digest of each file to publish.
	files map[string]string

	mu sync.Mutex
	Published
}

// write brings a copy up to date, and returns its marker. Of two runs that overlap, each can spoil
// the other's files, so the one that finds its marker replaced waits, and then mends the copy.
func (p *publication) write(ctx context.Context, to site, donor marker) (m marker, err error) {
	err = store.RetryConflicts(ctx, func() error {
		var touched []string
		if m, touched, err = p.attempt(ctx, to, donor); !errors.Is(err, store.ErrConflict) {
			return err
		}
		if m, err = p.await(ctx, to); err != nil {
			return err
		}
		if !m.Whole || m.Commit == p.at.Commit {
			return store.ErrConflict
		}
		// The branch has gone to a run that started later, whose commit's copy has the right files.
		theirs := p.at.site(commitKind, m.Commit)
		return store.Each(ctx, touched, nil, func(ctx context.Context, name string) error {
			if m.Files[name] == "" {
				return p.store.Delete(ctx, to.key(name))
			}
			return p.store.Copy(ctx, theirs.key(name), to.key(name))
		})
	})
	return m, err
}

func (p *publication) await(ctx context.Context, s site) (marker, error) {
	for start := time.Now(); ; time.Sleep(poll) {
		if m, err := p.readMarker(ctx, s); err != nil || m.Whole || time.Since(start) > patience {
			return m, err
		}
	}
}

// attempt returns the names that it may have written or deleted. Wherever it stops, the marker
// lists only files that are as it says.
func (p *publication) attempt(ctx context.Context, to site, donor marker) (m marker, touched []string, err error) {
	old, err := p.readMarker(ctx, to)
	if err != nil {
		return m, nil, err
	}
	listed, err := p.store.List(ctx, to.key(""))
	if err != nil {
		return m, nil, err
	}
	m = marker{Commit: p.at.Commit, Branch: p.at.Branch, Writer: rand.Text(), Files: map[string]string{}, site: to, version: old.version}
	var stale []string
	for _, info := range listed {
		switch name := strings.TrimPrefix(info.Key, to.key("")+"/"); p.files[name] {
		case "":
			stale = append(stale, name)
		case old.Files[name]:
			m.Files[name] = p.files[name]
		}
	}
	p.Kept += len(m.Files)
	due := slices.DeleteFunc(slices.Sorted(maps.Keys(p.files)), func(name string) bool { return m.Files[name] != "" })
	touched = slices.Concat(due, stale)
	if len(touched) > 0 {
		if err := p.claim(ctx, &m); err != nil {
			return m, nil, err
		}
	}
	for stage := range lastStage + 1 {
		names := slices.DeleteFunc(slices.Clone(due), func(name string) bool { return stageOf(name) != stage })
		if err := p.transfer(ctx, names, to, donor); err != nil {
			return m, touched, err
		}
	}
	m.Whole, m.Files = true, p.files
	if err := p.writeMarker(ctx, m); err != nil {
		return m, touched, err
	}
	if err := store.Each(ctx, stale, nil, func(ctx context.Context, name string) error { return p.store.Delete(ctx, to.key(name)) }); err != nil {
		return m, touched, err
	}
	return m, touched, p.confirm(ctx, &m)
}

func (p *publication) claim(ctx context.Context, m *marker) error {
	if err := p.writeMarker(ctx, *m); err != nil {
		return err
	}
	return p.confirm(ctx, m)
}

// confirm learns the version of a marker that was just written, unless another run has replaced it.
func (p *publication) confirm(ctx context.Context, m *marker) error {
	stored, err := p.readMarker(ctx, m.site)
	if m.version = stored.version; err == nil && stored.Writer != m.Writer {
		return store.ErrConflict
	}
	return err
}

const lastStage = 2

// stageOf puts each file after those that it leads to.
func stageOf(name string) int {
	switch {
	case name == homePage || name == "index.json":
		return lastStage
	case path.Ext(name) == ".html":
		return 1
	}
	return 0
}

// transfer copies what the donor has, and sends the rest.
func (p *publication) transfer(ctx context.Context, names []string, to site, donor marker) error {
	var copied []string
	err := store.Each(ctx, names, p.size, func(ctx context.Context, name string) error {
		// A copy only saves time: if the file has gone, or the service cannot copy, it is sent.
		if donor.Files[name] != p.files[name] || p.store.Copy(ctx, donor.site.key(name), to.key(name)) != nil {
			return p.send(ctx, name, to)
		}
		p.mu.Lock()
		defer p.mu.Unlock()
		copied = append(copied, name)
		return nil
	})
	if err != nil || len(copied) == 0 {
		return err
	}
	if now, err := p.readMarker(ctx, donor.site); err != nil || now.version == donor.version {
		p.Copied += len(copied)
		return err
	}
	// The donor was rewritten meanwhile.
	return store.Each(ctx, copied, p.size, func(ctx context.Context, name string) error { return p.send(ctx, name, to) })
}

func (p *publication) send(ctx context.Context, name string, to site) error {
	data, err := fs.ReadFile(p.source, name)
	if err == nil {
		err = p.store.Put(ctx, to.key(name), data, headers(name))
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.Sent++
	return err
}
