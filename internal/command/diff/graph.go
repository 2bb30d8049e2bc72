package diff

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
)

// direction says who writes the values that a schema describes.
type direction string

const (
	input  direction = "input"  // old callers write, so the new schema must allow all that the old did
	output direction = "output" // old callers read, so the old schema must allow all that the new does
)

// narrower is the class of a change that allows fewer values.
func (d direction) narrower() Class {
	if d == input {
		return Breaking
	}
	return Additive
}

// wider is the class of a change that allows more values.
func (d direction) wider() Class {
	if d == input {
		return Additive
	}
	return Breaking
}

// pair is the comparison of an old schema or shape with a new one.
type pair struct {
	findings []Change // each Path is relative to the pair
	links    []link
	choices  []choice

	class   Class // the most severe class found in it or below it
	parents []*pair
	queued  bool
}

// link connects a pair to the pair for one of its parts, such as a property.
type link struct {
	step string
	to   *pair
	// If the part's class is at least threshold, summary is reported in place of its changes. Below
	// threshold, otherwise is reported. Where that field is nil, the changes themselves are reported.
	summary, otherwise *Change
	threshold          Class
}

func (l link) verdict() *Change {
	if l.to.class >= l.threshold {
		return l.summary
	}
	return l.otherwise
}

func (l link) class() Class {
	if verdict := l.verdict(); verdict != nil {
		return verdict.Class
	}
	return l.to.class
}

// choice compares one branch of a union with each branch of the other version that could correspond to it.
type choice struct {
	options []*pair
	// unmatched is reported unless an option has a less severe class.
	unmatched Change
}

func (c choice) best() (option *pair, class Class) {
	class = c.unmatched.Class
	for _, candidate := range c.options {
		if candidate.class < class {
			option, class = candidate, candidate.class
		}
	}
	return option, class
}

func (p *pair) add(class Class, kind Kind, path, format string, args ...any) {
	p.findings = append(p.findings, Change{Class: class, Kind: kind, Path: path, Message: fmt.Sprintf(format, args...)})
}

// comparison is the graph of pairs for two versions of a schema.
type comparison struct {
	direction
	work    *budget
	root    *pair
	pairs   []*pair
	known   map[[2]*schema]*pair
	pending [][2]*schema
}

func compareSchemas(dir direction, before, after *jsontree.Value) []Change {
	c := &comparison{direction: dir, work: new(budget), known: map[[2]*schema]*pair{}}
	older, newer := newDocument(before, c.work), newDocument(after, c.work)
	if older.text == newer.text {
		return nil
	}
	c.root = c.pairOf(older.schema(before), newer.schema(after))
	for i := 0; i < len(c.pending) && !c.work.exhausted(); i++ {
		c.unions(c.known[c.pending[i]], c.pending[i][0].expand(), c.pending[i][1].expand())
	}
	if c.work.exhausted() {
		return []Change{{Class: Breaking, Kind: unclassified, Path: string(dir),
			Message: "changed, and is too intricate to compare"}}
	}
	c.settle()
	r := reporter{visited: map[*pair]bool{}, said: map[[2]string]bool{}}
	r.visit(c.root, []string{string(dir)})
	return r.changes
}

func (c *comparison) newPair() *pair {
	c.pairs = append(c.pairs, &pair{})
	return c.pairs[len(c.pairs)-1]
}

// pairOf returns the one pair of two schemas, which is filled in later.
func (c *comparison) pairOf(before, after *schema) *pair {
	key := [2]*schema{before, after}
	if c.known[key] == nil {
		c.known[key] = c.newPair()
		if !before.isAnything() || !after.isAnything() {
			c.pending = append(c.pending, key)
		}
	}
	return c.known[key]
}

// settle raises the class of each pair until none changes. Every pair starts as unchanged, so two
// recursive schemas are equal unless a difference is found.
func (c *comparison) settle() {
	for _, p := range c.pairs {
		p.queued = true
		for _, l := range p.links {
			l.to.parents = append(l.to.parents, p)
		}
		for _, choice := range p.choices {
			for _, option := range choice.options {
				option.parents = append(option.parents, p)
			}
		}
	}
	queue := slices.Clone(c.pairs)
	slices.Reverse(queue)
	for ; len(queue) > 0; queue = queue[1:] {
		p := queue[0]
		p.queued = false
		if !p.rise() {
			continue
		}
		for _, parent := range p.parents {
			if !parent.queued {
				parent.queued = true
				queue = append(queue, parent)
			}
		}
	}
}

func (p *pair) rise() bool {
	was := p.class
	for _, finding := range p.findings {
		p.class = max(p.class, finding.Class)
	}
	for _, l := range p.links {
		p.class = max(p.class, l.class())
	}
	for _, choice := range p.choices {
		_, class := choice.best()
		p.class = max(p.class, class)
	}
	return p.class != was
}

// reporter lists each pair's findings once, at the first path that reaches it.
type reporter struct {
	visited map[*pair]bool
	said    map[[2]string]bool
	changes []Change
}

func (r *reporter) visit(p *pair, path []string) {
	if p.class == unchanged || r.visited[p] {
		return
	}
	r.visited[p] = true
	for _, finding := range p.findings {
		r.say(finding, path)
	}
	for _, l := range p.links {
		if verdict := l.verdict(); verdict != nil {
			r.say(*verdict, append(path, l.step))
		} else {
			r.visit(l.to, append(path, l.step))
		}
	}
	r.choices(p.choices, path)
}

// choices reports each branch through its best match. If all matches are breaking and there is only
// one, it reports that one.
func (r *reporter) choices(choices []choice, path []string) {
	explained := map[*pair]bool{}
	for _, choice := range choices {
		option, class := choice.best()
		if option == nil && class == Breaking && len(choice.options) == 1 {
			option = choice.options[0]
		}
		switch {
		case option != nil:
			explained[option] = true
			r.visit(option, path)
		case class == Breaking || !slices.ContainsFunc(choice.options, func(p *pair) bool { return explained[p] }):
			r.say(choice.unmatched, path)
		}
	}
}

func (r *reporter) say(change Change, path []string) {
	change.Path = strings.Join(path, "") + change.Path
	if key := [2]string{change.Path, change.Message}; !r.said[key] {
		r.said[key] = true
		r.changes = append(r.changes, change)
	}
}
