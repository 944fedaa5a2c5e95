package affected

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// A bundler puts a hash of a file's content, and of the names in it, into the file's name. So one
// edit renames most of a build. The graph undoes that: it blanks those names, and follows them.
var hashedName = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(-[\w-]{8}|[.-][0-9a-f]{8,32})((\.[a-z]+)*\.[a-z0-9]+)$`)
})

// graph reads a built folder. It is not safe for concurrent use.
type graph struct {
	files fs.FS
	// hashed maps a hashed base name to the files that have it.
	hashed map[string][]string
	code   []string
	nodes  map[string]*node
	// storyFiles are the keys to look for in the bundler's table of importers, and importers what it says of each.
	storyFiles map[string]bool
	importers  map[string]*node
	chunks     chunkTable
}

// node is a file, or an entry of a table, with its references blanked.
type node struct {
	name  string
	shape [sha256.Size]byte
	// refs are the files that it names, in order, and chunkIDs the webpack chunks.
	refs, chunkIDs []string
}

func newGraph(files fs.FS, storyFiles map[string]bool) (*graph, error) {
	g := &graph{files: files, hashed: map[string][]string{}, nodes: map[string]*node{}, storyFiles: storyFiles, importers: map[string]*node{}, chunks: chunkTable{}}
	return g, fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		// A link to a page is no part of the page that has it.
		if extension := path.Ext(name); extension != ".html" && hashedName().MatchString(entry.Name()) {
			g.hashed[entry.Name()] = append(g.hashed[entry.Name()], name)
		}
		if isCode(name) {
			g.code = append(g.code, name)
		}
		return nil
	})
}

var codeExtensions = []string{".js", ".mjs", ".css"}

func isCode(name string) bool { return slices.Contains(codeExtensions, path.Ext(name)) }

func (g *graph) node(name string) *node {
	if n, known := g.nodes[name]; known {
		return n
	}
	// An unreadable file is answered as an empty one would be: with nothing to show.
	text, _ := fs.ReadFile(g.files, name)
	var n *node
	switch path.Ext(name) {
	case ".js", ".mjs":
		n = g.parse(name, g.takeImporters(g.chunks.take(inlineViteDeps(text))))
	case ".css", ".html", ".htm":
		n = g.parse(name, text)
	default:
		n = &node{name: name, shape: sha256.Sum256(append([]byte(path.Dir(name)+path.Ext(name)), text...))}
	}
	g.nodes[name] = n
	return n
}

var isNameByte = func() (table [256]bool) {
	for _, c := range "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.@~+-" {
		table[c] = true
	}
	return table
}()

// The shortest hashed name is like "-12345678.js".
const shortestName = 12

func (g *graph) parse(name string, text []byte) *node {
	n := &node{name: name}
	if bytes.Contains(text, []byte("webpack")) {
		n.chunkIDs = requestedChunks(text)
	}
	hash := sha256.New()
	hash.Write([]byte(path.Dir(name) + "\x00"))
	written := 0
	for start, end := 0, 0; start < len(text); start = end + 1 {
		for end = start; end < len(text) && isNameByte[text[end]]; {
			end++
		}
		word := text[start:end]
		if len(word) < shortestName {
			continue
		}
		targets := g.hashed[string(word)]
		if namesCompanion(text[:start]) {
			targets = nil
		} else if n.refs = append(n.refs, targets...); targets == nil || !isCodeAddress(text[:start], word) {
			continue
		}
		hash.Write(text[written:start])
		fmt.Fprintf(hash, "\x00%d", len(targets))
		written = end
	}
	hash.Write(text[written:])
	hash.Sum(n.shape[:0])
	return n
}

// namesCompanion holds before the name of a source map or a licence file. A browser loads neither,
// and their names carry the hash of the file that they describe.
func namesCompanion(before []byte) bool {
	return bytes.HasSuffix(before, []byte("# sourceMappingURL=")) || bytes.HasSuffix(before, []byte("For license information please see "))
}

// isCodeAddress picks the names that change although their files do not. Any other is kept, since
// a page may show it: an image's name has a hash of the image alone, and prose can name a script.
func isCodeAddress(before, name []byte) bool {
	return isCode(string(name)) && len(before) > 0 && strings.IndexByte("/\"'`=(", before[len(before)-1]) >= 0
}

// closure is all that can be reached from one node.
type closure struct {
	// signature changes with the content of any of its files, and with which refers to which.
	signature string
	// order numbers its files as they were first met.
	order map[string]int
	// shapes name its files without their hashes, to say afterwards what changed.
	shapes map[string]string
}

// walk leaves out the files of a closure that is checked separately.
func (g *graph) walk(root *node, shared *closure) *closure {
	c := &closure{order: map[string]int{root.name: 0}, shapes: map[string]string{}}
	hash := sha256.New()
	for queue := []*node{root}; len(queue) > 0; queue = queue[1:] {
		n := queue[0]
		hash.Write(n.shape[:])
		stem := hashedName().ReplaceAllString(path.Base(n.name), "$2")
		c.shapes[stem] += fmt.Sprintf("%.3x", n.shape)
		for _, ref := range slices.Concat(n.refs, g.chunks.files(n.chunkIDs, g.code)) {
			if place, isShared := cmp.Or(shared, &closure{}).order[ref]; isShared {
				fmt.Fprintf(hash, "s%d,", place)
				continue
			}
			if _, met := c.order[ref]; !met {
				c.order[ref] = len(c.order)
				queue = append(queue, g.node(ref))
			}
			fmt.Fprintf(hash, "%d,", c.order[ref])
		}
	}
	c.signature = fmt.Sprintf("%.16x", hash.Sum(nil))
	return c
}

// start walks from a page. The first walk finds webpack's table of chunks, which the second needs.
func (g *graph) start(page string) *closure {
	known := len(g.chunks)
	if c := g.walk(g.node(page), nil); len(g.chunks) == known {
		return c
	}
	return g.walk(g.node(page), nil)
}
