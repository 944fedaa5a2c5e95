package compare

import (
	"github.com/onionskin/onionskin/backend/cause"
	"github.com/onionskin/onionskin/backend/pixel"
)

// HasRecords reports whether both shots have a record of their elements, by which a change can be explained.
func (p *Pair) HasRecords() bool {
	return p.Base != nil && p.Head != nil && p.Base.Elements != "" && p.Head.Elements != ""
}

// Side is what was fetched of one of a pair's shots. Elements is nil if it could not be read.
type Side struct {
	pixel.Input
	Elements []byte
}

// Judge compares a pair's images under its rules and, if they differ, finds out why.
func (p *Pair) Judge(base, head Side) (pixel.Diff, error) {
	p.Finding = cause.Finding{Causes: []cause.Cause{}}
	if !p.HasRecords() {
		return pixel.Compare(base.Input, head.Input, p.Rules, nil)
	}
	var mask pixel.Mask
	diff, err := pixel.Compare(base.Input, head.Input, p.Rules, &mask)
	if err == nil && diff.Changed {
		common := pixel.Box{Width: min(p.Base.Width, p.Head.Width), Height: min(p.Base.Height, p.Head.Height)}
		p.Finding = cause.Explain(base.Elements, head.Elements, &mask, common, func() ([]*pixel.Image, error) { return pixel.DecodeAll(base.Input, head.Input) })
	}
	return diff, err
}

// FindGroups sets Groups, from the pairs that are settled.
func (c *Comparison) FindGroups() {
	var grouper cause.Grouper
	for _, pair := range c.Shots {
		if pair.Status == Changed {
			grouper.Add(pair.Key, &pair.Finding)
		}
	}
	c.Groups = grouper.Groups()
}
