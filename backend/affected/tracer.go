// Package affected decides which shots a change can have touched, by comparing built output. A shot
// is inherited only if all that its page could load, and all that it did load, is as it was.
package affected

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"net/url"
	"slices"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"github.com/onionskin/onionskin/backend/catalog"
	"github.com/onionskin/onionskin/backend/outside"
	"github.com/onionskin/onionskin/backend/source"
)

const (
	previewPage = "iframe.html"
	indexFile   = "index.json"
	missing     = "missing"
)

// inputs is the blob that the shots of a build name. Each subject rests on a few parts.
type inputs struct {
	// Options is a digest of the settings and scripts that the shots were made with.
	Options  string                   `json:"options"`
	Parts    []*part                  `json:"parts"`
	Subjects map[string]subjectInputs `json:"subjects"`
}

type subjectInputs struct {
	Parts []int `json:"parts"`
	// Entry is a digest of a story's entry in the index, or a page's address.
	Entry string `json:"entry,omitempty"`
}

// part is what starting the preview, or one stories file, or one page, depends on.
type part struct {
	// Root is the page or the stories file whose closure has Signature.
	Root      string            `json:"root,omitempty"`
	Signature string            `json:"signature,omitempty"`
	Shapes    map[string]string `json:"shapes,omitempty"`
	// Loaded has a digest for each path that was requested and is not in the closure.
	Loaded map[string]string `json:"loaded,omitempty"`
	// Live is a URL on another origin whose content can change at any time.
	Live string `json:"live,omitempty"`
	// Blocked are digests of URLs that got no answer, and would get one if they were frozen.
	Blocked []string `json:"blocked,omitempty"`
}

// Tracer follows one capture of a folder. It is safe for concurrent use.
type Tracer struct {
	source  *source.Source
	outside func(url string) outside.Origin
	options string

	mu       sync.Mutex
	graph    *graph
	entries  map[string]string
	closures map[string]*closure
	digests  map[string]string
	// preview is what every story needs, and background what no one page can be credited with.
	preview, background *part
	subjects            map[string][]*part
}

// NewTracer reads a source's folder. options stands for all settings that can move a pixel, and
// outside says what became of a request to another origin.
func NewTracer(src *source.Source, options string, outside func(url string) outside.Origin) (*Tracer, error) {
	t := &Tracer{
		source: src, outside: outside, options: options, background: &part{},
		entries: map[string]string{}, closures: map[string]*closure{}, digests: map[string]string{}, subjects: map[string][]*part{},
	}
	var storyFiles map[string]bool
	if src.Kind == source.Storybook {
		storyFiles = map[string]bool{}
		index, _ := fs.ReadFile(src.Files, indexFile)
		for id, entry := range gjson.GetBytes(index, "entries").ForEach {
			storyFiles[entry.Get("importPath").Str] = true
			t.entries[id.Str] = fmt.Sprintf("%.8x", sha256.Sum256([]byte(entry.Raw)))
		}
	}
	if src.Kind == source.Site {
		// The home page decides under which path all pages are served.
		for _, page := range src.Subjects {
			t.entries[page.ID] = strings.TrimPrefix(page.URL, src.Origin)
		}
	}
	var err error
	if t.graph, err = newGraph(src.Files, storyFiles); err != nil {
		return nil, err
	}
	if src.Kind == source.Storybook {
		t.closures[previewPage] = t.graph.start(previewPage)
		// A table that the preview does not reach is just text.
		t.graph.storyFiles = nil
		t.preview = t.newPart(previewPage)
	}
	return t, nil
}

// closure is empty for a stories file that no known table imports. It is then either part of the
// preview's, or found by what the page loads.
func (t *Tracer) closure(root string) *closure {
	c, known := t.closures[root]
	switch {
	case known:
	case t.source.Kind == source.Site && root != "":
		c = t.graph.start(root)
	case t.graph.importers[root] != nil:
		c = t.graph.walk(t.graph.importers[root], t.closures[previewPage])
	default:
		c = &closure{}
	}
	t.closures[root] = c
	return c
}

func (t *Tracer) newPart(root string) *part {
	c := t.closure(root)
	return &part{Root: root, Signature: c.signature, Shapes: c.shapes}
}

// digest describes the answer to a request for a path.
func (t *Tracer) digest(path string) string {
	if known, ok := t.digests[path]; ok {
		return known
	}
	t.digests[path] = missing
	if info, name, addSlash := t.source.Lookup(path); info != nil {
		data, err := fs.ReadFile(t.source.Files, name)
		t.digests[path] = fmt.Sprintf("%.16x", sha256.Sum256(fmt.Append(data, name, addSlash, t.graph.chunks.mentions(name), err != nil)))
	}
	return t.digests[path]
}

// record adds requests to a part. It reports whether any lay outside the closures.
func (t *Tracer) record(p *part, urls []string) (beyond bool) {
	for _, requested := range urls {
		address, err := url.Parse(requested)
		if err != nil || address.Host == "" {
			continue
		}
		if source.OriginOf(address) != t.source.Origin {
			switch t.outside(requested) {
			case outside.Live:
				p.Live, beyond = cmp.Or(p.Live, catalog.ScrubURL(requested)), true
			case outside.Unfrozen:
				p.Blocked = slices.Compact(slices.Sorted(slices.Values(append(p.Blocked, catalog.URLDigest(requested)))))
				beyond = true
			}
			continue
		}
		_, name, _ := t.source.Lookup(address.Path)
		_, own := t.closure(p.Root).order[name]
		_, shared := cmp.Or(t.closures[previewPage], &closure{}).order[name]
		shared = shared && t.preview != nil
		// A story depends on its own entry in the index, not on the others.
		if own || shared || p == t.preview && name == indexFile {
			continue
		}
		// A mock's service worker passes on every request, and a chunk still concerns only its importers.
		if p == t.background && t.isImported(name) {
			continue
		}
		if p.Loaded == nil {
			p.Loaded = map[string]string{}
		}
		p.Loaded[address.Path], beyond = t.digest(address.Path), true
	}
	return beyond
}

// isImported reports whether a file is in the closure of any stories file.
func (t *Tracer) isImported(name string) bool {
	for root := range t.graph.importers {
		if _, found := t.closure(root).order[name]; found {
			return true
		}
	}
	return false
}

// SawPreview takes the requests of a Storybook that was starting.
func (t *Tracer) SawPreview(urls []string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.record(t.preview, urls)
}

// SawBackground takes a request of a service worker or a shared one, which any page may depend on.
func (t *Tracer) SawBackground(url string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.record(t.background, []string{url})
}

// Saw takes the requests made for a page, or for stories of one file. It reports whether the tab
// now holds something that another file's stories could use without asking for it, and so unseen.
func (t *Tracer) Saw(subjects []source.Subject, urls []string) (needsNewPage bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	own := t.newPart(subjects[0].File)
	parts := slices.DeleteFunc([]*part{t.preview, own, t.background}, func(p *part) bool { return p == nil })
	for _, subject := range subjects {
		t.subjects[subject.ID] = parts
	}
	return t.record(own, urls)
}

// Encode returns the inputs of every subject that was shot or inherited.
func (t *Tracer) Encode() ([]byte, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	all := inputs{Options: t.options, Subjects: map[string]subjectInputs{}}
	// Parts come from several builds, and equal ones are written once.
	places, byContent := map[*part]int{}, map[string]int{}
	for _, id := range slices.Sorted(maps.Keys(t.subjects)) {
		subject := subjectInputs{Entry: t.entries[id]}
		for _, p := range t.subjects[id] {
			if _, known := places[p]; !known {
				text, err := json.Marshal(p)
				if err != nil {
					return nil, err
				}
				if _, known := byContent[string(text)]; !known {
					byContent[string(text)], all.Parts = len(all.Parts), append(all.Parts, p)
				}
				places[p] = byContent[string(text)]
			}
			subject.Parts = append(subject.Parts, places[p])
		}
		all.Subjects[id] = subject
	}
	return json.Marshal(all)
}
