package diff

import (
	"slices"
	"strings"

	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
	"github.com/mcpgen/mcpgen/internal/sorted"
)

// unions compares two lists of shapes, kind by kind.
func (c *comparison) unions(p *pair, before, after []*shape) {
	var lost, gained bool
	for _, kind := range kinds {
		switch older, newer := ofKind(before, kind), ofKind(after, kind); {
		case len(older) == 0 || len(newer) == 0:
			lost, gained = lost || len(older) > 0, gained || len(newer) > 0
		case kind == jsontree.Null && len(before) > 1 && len(after) > 1 && isPlainNull(older) && isPlainNull(newer):
			// A description may be on the other branches or on the whole union, so ignore the null branch's.
		case len(older) == 1 && len(newer) == 1:
			c.shapes(p, older[0], newer[0], p == c.root)
		default:
			c.branches(p, older, newer)
		}
	}
	const message = "type changed from %s to %s"
	switch {
	case lost && gained:
		p.add(Breaking, typeChanged, "", message, typeNames(before), typeNames(after))
	case lost:
		p.add(c.narrower(), typeNarrowed, "", message, typeNames(before), typeNames(after))
	case gained:
		p.add(c.wider(), typeWidened, "", message, typeNames(before), typeNames(after))
	}
}

func isPlainNull(nulls []*shape) bool {
	for keyword := range nulls[0].notes {
		if !isWording(keyword) && keyword != "default" {
			return false
		}
	}
	return len(nulls) == 1 && nulls[0].isUnbounded()
}

func typeNames(shapes []*shape) string {
	var names []string
	for _, s := range shapes {
		names = append(names, s.typeName())
	}
	switch names = slices.Compact(names); {
	case len(names) == 0:
		return "nothing"
	case !slices.ContainsFunc(kinds, func(kind jsontree.Kind) bool { return !slices.Contains(names, kind.String()) }):
		return "anything"
	}
	return strings.Join(names, " or ")
}

// branches compares each old branch with each new one. A change is safe if every branch that clients
// rely on fits inside a single branch of the other version.
func (c *comparison) branches(p *pair, before, after []*shape) {
	removed, added := make([]choice, len(before)), make([]choice, len(after))
	for j, newer := range after {
		added[j].unmatched = Change{Class: c.wider(), Kind: variantAdded, Message: "variant added: " + newer.label()}
	}
	for i, older := range before {
		removed[i].unmatched = Change{Class: c.narrower(), Kind: variantRemoved,
			Message: "variant removed or narrowed: " + older.label()}
		if !c.work.spend(len(after)) {
			return
		}
		for j, newer := range after {
			if disjoint(older, newer) {
				continue
			}
			option := c.newPair()
			c.shapes(option, older, newer, p == c.root)
			removed[i].options = append(removed[i].options, option)
			added[j].options = append(added[j].options, option)
		}
	}
	if c.direction == input {
		p.choices = slices.Concat(p.choices, removed, added)
	} else {
		p.choices = slices.Concat(p.choices, added, removed)
	}
}

// label describes a branch in a way that sets it apart from the others in its union.
func (s *shape) label() string {
	required := sorted.Keys(s.required)
	for _, name := range required {
		if values := s.property(name).sketch().values; len(values) == 1 {
			return "object whose " + code(name) + " is " + listValues(values)
		}
	}
	switch {
	case s.values != nil:
		return listValues(s.values)
	case len(required) > 0:
		return "object with " + list(required)
	case len(s.rules) > 0:
		return s.typeName() + " under " + s.rules[0].name()
	case len(s.tags) > 0:
		return "string with " + s.tags[0].keyword + " " + code(s.tags[0].text)
	}
	return s.typeName()
}

func listValues(values valueSet) string {
	var texts []string
	for _, value := range values {
		texts = append(texts, value.String())
	}
	return list(sortedSet(texts))
}
