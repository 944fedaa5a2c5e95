package cause

// Past this many pairs of children, a list is matched by content and then by position.
const maxAlignment = 40_000

func join(base, head *node) {
	base.twin, head.twin = head, base
	matchChildren(base.children, head.children)
}

// match pairs the elements of two records. What was moved or wrapped is found by its content.
func match(base, head *record) {
	join(base.Elements[0], head.Elements[0])
	left := map[uint64][]*node{}
	for _, n := range base.Elements {
		if n.twin == nil && n.Tag != textTag {
			left[n.content] = append(left[n.content], n)
		}
	}
	for _, n := range head.Elements {
		if n.twin != nil || len(n.children) == 0 && n.Image == "" {
			continue
		}
		if other := take(left, n.content); other != nil {
			join(other, n)
		}
	}
}

// take returns the first node with some content that has no twin yet.
func take(nodes map[uint64][]*node, content uint64) *node {
	for list := nodes[content]; len(list) > 0; list = list[1:] {
		if list[0].twin == nil {
			nodes[content] = list[1:]
			return list[0]
		}
	}
	return nil
}

func matchChildren(a, b []*node) {
	// Of several alike, the one that was added or removed is told by its looks, so those count here.
	same := func(x, y *node) bool {
		return x.content == y.content && (len(a) == len(b) || x.style.text == y.style.text)
	}
	for len(a) > 0 && len(b) > 0 && same(a[0], b[0]) {
		join(a[0], b[0])
		a, b = a[1:], b[1:]
	}
	for len(a) > 0 && len(b) > 0 && same(a[len(a)-1], b[len(b)-1]) {
		join(a[len(a)-1], b[len(b)-1])
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	if len(a)*len(b) > maxAlignment {
		matchMany(a, b)
	} else if len(a)*len(b) > 0 {
		align(a, b)
	}
}

func matchMany(a, b []*node) {
	byContent := map[uint64][]*node{}
	for _, n := range a {
		byContent[n.content] = append(byContent[n.content], n)
	}
	for _, n := range b {
		if other := take(byContent, n.content); other != nil {
			join(other, n)
		}
	}
	for _, n := range b {
		for len(a) > 0 && a[0].twin != nil {
			a = a[1:]
		}
		if n.twin == nil && len(a) > 0 && a[0].Tag == n.Tag {
			join(a[0], n)
		}
	}
}

// align finds the pairs, in order, that are most alike in sum.
func align(a, b []*node) {
	width := len(b) + 1
	best := make([]int, (len(a)+1)*width)
	for i := len(a) - 1; i >= 0; i-- {
		for j := len(b) - 1; j >= 0; j-- {
			at := i*width + j
			best[at] = max(best[at+width], best[at+1])
			if score := likeness(a[i], b[j]); score > 0 {
				best[at] = max(best[at], score+best[at+width+1])
			}
		}
	}
	for i, j := 0, 0; i < len(a) && j < len(b); {
		at := i*width + j
		switch score := likeness(a[i], b[j]); {
		case score > 0 && best[at] == score+best[at+width+1]:
			join(a[i], b[j])
			i, j = i+1, j+1
		case best[at] == best[at+width]:
			i++
		default:
			j++
		}
	}
}

// likeness is 0 for two nodes that cannot be one element.
func likeness(a, b *node) (score int) {
	const fewChildren = 16
	shared := 0
	for _, x := range a.children[:min(len(a.children), fewChildren)] {
		for _, y := range b.children[:min(len(b.children), fewChildren)] {
			if x.content == y.content {
				shared++
				break
			}
		}
	}
	// An element that now holds the other, or was held by it, is a wrapper.
	wraps := func(outer, inner *node) bool {
		return len(outer.children) == 1 && len(inner.children) > 0 && outer.children[0].content == inner.content
	}
	switch {
	case a.Hidden || b.Hidden:
		if a.Tag != b.Tag {
			return 0
		}
		score = 8
	case a.content == b.content:
		score = 32
	case wraps(a, b) || wraps(b, a), a.Tag != b.Tag && (shared == 0 || a.isPseudo() || b.isPseudo()):
		return 0
	case a.name == b.name:
		score = 8
	default:
		score = 1
	}
	if shared > 0 {
		score += 2 + 12*shared/min(max(len(a.children), len(b.children)), fewChildren)
	}
	if a.style.text == b.style.text {
		score += 4
	}
	if a.box.sameSize(b.box) {
		score += 2
	}
	return score
}
