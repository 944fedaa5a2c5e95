package cause

import (
	"bytes"
	"errors"
	"io"
	"strconv"
	"strings"

	"github.com/klauspost/compress/flate"
	"github.com/zeebo/xxh3"

	"github.com/onionskin/onionskin/backend/codec"
)

const (
	// maxRecord bounds a record once it is inflated.
	maxRecord = 64 << 20
	// maxDepth is past what a browser's parser nests.
	maxDepth = 1024
	textTag  = "#text"
)

// Image is a picture that a page loaded. Without a Hash, its content is not known.
type Image struct {
	Name string `json:"name"`
	Hash string `json:"hash"`
}

// record lists what a shot shows, in document order. docs/causes.md describes it.
type record struct {
	Scale    float64  `json:"scale"`
	Images   []Image  `json:"images" limit:"100000"`
	Styles   []string `json:"styles" limit:"100000"`
	Elements []*node  `json:"elements" limit:"100000"`
}

// node is an element, a pseudo-element or a run of text.
type node struct {
	Parent int       `json:"parent"`
	Host   int       `json:"host"`
	Tag    string    `json:"tag"`
	ID     string    `json:"id"`
	Class  string    `json:"class"`
	Box    []float64 `json:"box" limit:"4"`
	Style  *int      `json:"style"`
	Text   string    `json:"text"`
	Image  string    `json:"image"`
	Opaque bool      `json:"opaque"`
	Hidden bool      `json:"hidden"`

	// host is the element whose shadow tree it is in.
	parent, host *node
	children     []*node
	// before and after are its siblings, and index its place among them.
	before, after *node
	index, depth  int
	box           rect
	style         *style
	// name is the element's own part of a selector.
	name string
	// content digests the names, text and images of the subtree, and not its looks.
	content uint64
	// twin is the same element in the other record.
	twin *node
	// edits are how its style differs from its twin's. Only the head's nodes have them.
	edits []*edit
}

// style holds an element's computed values. Equal ones have equal text.
type style struct {
	text   string
	names  []string
	values map[string]string
}

var noStyle = &style{}

func (n *node) get(property string) string { return n.style.values[property] }

func (n *node) isPseudo() bool { return strings.HasPrefix(n.Tag, "::") }

// each visits a subtree, parents first.
func (n *node) each(visit func(*node)) {
	visit(n)
	for _, child := range n.children {
		child.each(visit)
	}
}

var errMalformed = errors.New("the record of elements is malformed")

func decode(stored []byte) (*record, error) {
	text, err := io.ReadAll(io.LimitReader(flate.NewReader(bytes.NewReader(stored)), maxRecord))
	if err != nil {
		return nil, err
	}
	r := new(record)
	if err := codec.Unmarshal(text, r); err != nil {
		return nil, err
	}
	if len(r.Elements) == 0 || !(r.Scale > 0) {
		return nil, errMalformed
	}
	return r, nil
}

// link builds the tree. Names has the name to show for each image's hash, so that a file which was
// only renamed reads the same on both sides.
func (r *record) link(names map[string]string) error {
	styles := make([]*style, len(r.Styles))
	for i, text := range r.Styles {
		s := &style{text: r.expand(text, names), values: map[string]string{}}
		for line := range strings.SplitSeq(s.text, "\n") {
			if name, value, ok := strings.Cut(line, ":"); ok {
				s.names, s.values[name] = append(s.names, name), value
			}
		}
		styles[i] = s
	}
	for i, n := range r.Elements {
		if n == nil || len(n.Box) != 4 || n.Parent >= i || (n.Parent < 0) != (i == 0) || i == 0 && n.Tag != "html" && n.Tag != "svg" || n.Style != nil && (*n.Style < 0 || *n.Style >= len(styles)) {
			return errMalformed
		}
		n.box, n.style, n.name = rect{n.Box[0], n.Box[1], n.Box[0] + n.Box[2], n.Box[1] + n.Box[3]}, noStyle, ownName(n)
		if n.Style != nil {
			n.style = styles[*n.Style]
		}
		n.Image = r.expand(n.Image, names)
		n.Opaque = n.Opaque || strings.Contains(n.Image+n.get("background-image"), unknownHash)
		if n.Host > 0 && n.Host < i {
			n.host = r.Elements[n.Host]
		}
		if i > 0 {
			n.parent = r.Elements[n.Parent]
			if n.index = len(n.parent.children); n.index > 0 {
				n.before = n.parent.children[n.index-1]
				n.before.after = n
			}
			n.parent.children = append(n.parent.children, n)
			if n.depth = n.parent.depth + 1; n.depth > maxDepth {
				return errMalformed
			}
		}
	}
	for i := len(r.Elements) - 1; i >= 0; i-- {
		n := r.Elements[i]
		n.content = xxh3.HashString(n.name + "\x00" + n.Text + "\x00" + n.Image)
		for _, child := range n.children {
			n.content = mix(n.content, child.content)
		}
	}
	return nil
}

func mix(a, b uint64) uint64 { return (a<<5 | a>>59 ^ b) * 0x9e3779b97f4a7c15 }

const unknownHash = "#?)"

// expand replaces each url(N) with url(NAME#HASH).
func (r *record) expand(text string, names map[string]string) string {
	var out strings.Builder
	for {
		before, rest, found := strings.Cut(text, "url(")
		if !found {
			return out.String() + text
		}
		number, after, _ := strings.Cut(rest, ")")
		out.WriteString(before + "url(")
		switch i, err := strconv.Atoi(number); {
		case err != nil || i < 0 || i >= len(r.Images):
			out.WriteString(number + ")")
		case r.Images[i].Hash == "":
			out.WriteString(r.Images[i].Name + unknownHash)
		default:
			image := r.Images[i]
			if names[image.Hash] == "" {
				names[image.Hash] = image.Name
			}
			out.WriteString(names[image.Hash] + "#" + image.Hash + ")")
		}
		text = after
	}
}
