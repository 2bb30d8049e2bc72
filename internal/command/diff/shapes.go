package diff

import (
	"maps"
	"math/big"
	"slices"
	"strconv"

	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
	"github.com/mcpgen/mcpgen/internal/jsondoc/schemadoc"
	"github.com/mcpgen/mcpgen/internal/sorted"
)

// shapes compares two shapes of one kind, assertion by assertion.
func (c *comparison) shapes(p *pair, before, after *shape, isRoot bool) {
	if !c.work.spend(before.weight() + after.weight()) {
		return
	}
	c.values(p, before, after)
	// An enum of scalars has had its bounds applied to its values.
	if !before.isScalar() || (before.values == nil) == (after.values == nil) {
		c.counts(p, before, after)
		c.numbers(p, before, after)
	}
	c.tags(p, before.tags, after.tags)
	switch before.kind {
	case jsontree.Array:
		c.arrays(p, before, after)
	case jsontree.Object:
		c.objects(p, before, after, isRoot)
	default:
	}
	c.rules(p, before.rules, after.rules)
	c.notes(p, before.notes, after.notes)
}

func (c *comparison) values(p *pair, before, after *shape) {
	if before.values == nil && after.values != nil {
		p.add(c.narrower(), enumNarrowed, "", "now limited to %s", listValues(after.values))
	} else if lost := outside(before.values, after); len(lost) > 0 {
		p.add(c.narrower(), enumNarrowed, "", "no longer allows %s", listValues(lost))
	}
	if before.values != nil && after.values == nil {
		p.add(c.wider(), enumWidened, "", "no longer limited to %s", listValues(before.values))
	} else if gained := outside(after.values, before); len(gained) > 0 {
		p.add(c.wider(), enumWidened, "", "now allows %s", listValues(gained))
	}
}

// outside returns the values that the enum or the bounds of s may refuse.
func outside(values valueSet, s *shape) valueSet {
	refused := valueSet{}
	for key, value := range values {
		bounded := s.kind == jsontree.String || s.kind == jsontree.Number
		if s.values != nil && s.values[key] == nil || s.values == nil && bounded && !s.withinBounds(value) {
			refused[key] = value
		}
	}
	return refused
}

func (c *comparison) counts(p *pair, before, after *shape) {
	nouns := map[jsontree.Kind]string{jsontree.String: "Length", jsontree.Array: "Items", jsontree.Object: "Properties"}
	noun := nouns[before.kind]
	asBound := func(n int) bound {
		if n == unlimited {
			return bound{}
		}
		return bound{value: big.NewRat(int64(n), 1)}
	}
	if before.count != after.count {
		c.bounds(p, "min"+noun, asBound(before.count.min), asBound(after.count.min), lowerSide)
		c.bounds(p, "max"+noun, asBound(before.count.max), asBound(after.count.max), upperSide)
	}
}

func (c *comparison) bounds(p *pair, keyword string, before, after bound, s side) {
	const message = "%s changed from %v to %v"
	switch order := after.compare(before, s); {
	case order > 0:
		p.add(c.narrower(), boundTightened, "", message, code(keyword), before, after)
	case order < 0:
		p.add(c.wider(), boundLoosened, "", message, code(keyword), before, after)
	}
}

func (c *comparison) numbers(p *pair, before, after *shape) {
	c.bounds(p, "minimum", before.lower, after.lower, lowerSide)
	c.bounds(p, "maximum", before.upper, after.upper, upperSide)
	isInteger := func(s *shape) bool { return s.step != nil && s.step.RatString() == "1" }
	const message = "`multipleOf` changed from %v to %v"
	switch narrower, wider := !divides(after.step, before.step), !divides(before.step, after.step); {
	case before.step == nil && isInteger(after):
		p.add(c.narrower(), typeNarrowed, "", "type changed from number to integer")
	case isInteger(before) && after.step == nil:
		p.add(c.wider(), typeWidened, "", "type changed from integer to number")
	case narrower && (!wider || c.direction == input):
		p.add(c.narrower(), boundTightened, "", message, bound{value: before.step}, bound{value: after.step})
	case wider:
		p.add(c.wider(), boundLoosened, "", message, bound{value: before.step}, bound{value: after.step})
	}
}

func (c *comparison) tags(p *pair, before, after []tag) {
	for _, t := range after {
		if !slices.Contains(before, t) {
			p.add(c.narrower(), constraintAdded, "", "%s %s added", t.keyword, code(t.text))
		}
	}
	for _, t := range before {
		if !slices.Contains(after, t) {
			p.add(c.wider(), constraintRemoved, "", "%s %s removed", t.keyword, code(t.text))
		}
	}
}

func (c *comparison) arrays(p *pair, before, after *shape) {
	switch {
	case after.unique && !before.unique && before.count.max > 1:
		p.add(c.narrower(), constraintAdded, "", "items must now be unique")
	case before.unique && !after.unique && after.count.max > 1:
		p.add(c.wider(), constraintRemoved, "", "items need no longer be unique")
	}
	positions, shared := max(len(before.prefix), len(after.prefix)), min(before.count.max, after.count.max)
	for i := range min(positions, shared) {
		c.link(p, "["+strconv.Itoa(i)+"]", before.item(i), after.item(i))
	}
	if shared > positions {
		c.link(p, "[]", before.rest, after.rest)
	}
}

func (c *comparison) link(p *pair, step string, before, after *schema) {
	p.links = append(p.links, link{step: step, to: c.pairOf(before, after)})
}

func (c *comparison) objects(p *pair, before, after *shape, isRoot bool) {
	var names []string
	for _, s := range []*shape{before, after} {
		names = slices.AppendSeq(slices.AppendSeq(names, maps.Keys(s.properties)), maps.Keys(s.required))
	}
	for _, name := range sortedSet(names) {
		was, is := before.properties[name], after.properties[name]
		switch {
		case was != nil && is == nil:
			p.add(Breaking, propertyRemoved, step(name), "removed")
			continue
		case was != nil:
			c.link(p, step(name), was, is)
		case is != nil && before.required[name]:
			c.link(p, step(name), before.rest, is)
		case is != nil:
			c.newProperty(p, name, before, after, isRoot)
			continue
		}
		switch {
		case after.required[name] && !before.required[name]:
			p.add(c.narrower(), requiredAdded, step(name), "now required")
		case before.required[name] && !after.required[name]:
			p.add(c.wider(), requiredRemoved, step(name), "no longer required")
		}
	}
	switch {
	case after.rest.never && !before.rest.never:
		p.add(c.narrower(), objectClosed, "", "no longer allows other keys")
	case before.rest.never && !after.rest.never:
		p.add(c.wider(), objectOpened, "", "now allows other keys")
	default:
		c.link(p, ".*", before.rest, after.rest)
	}
	if len(before.names.parts)+len(after.names.parts) > 2 {
		c.link(p, ".(keys)", before.names, after.names)
	}
}

// newProperty classifies a property that the old object did not declare.
//
// Strictly, any new property narrows an open object. But if an object lists its properties and says
// nothing about other keys, callers send only the listed ones. If it is a map, or free-form, the key
// may already be in use.
func (c *comparison) newProperty(p *pair, name string, before, after *shape, isRoot bool) {
	class, kind, message := Additive, propertyAdded, "added"
	if after.required[name] {
		class, kind, message = c.narrower(), requiredAdded, "added, and required"
	}
	onlyListed := (before.listsProperties || isRoot) && !before.mentionsOtherKeys &&
		before.values == nil && !before.mayRequire(name)
	switch {
	case c.direction == output && before.rest.never:
		class, message = Breaking, "added to an object that allowed no other keys"
	case c.direction == output && before.rest.isAnything():
	case c.direction == input && (class == Breaking || before.rest.never || onlyListed):
	default:
		p.links = append(p.links, link{
			step: step(name), to: c.pairOf(before.rest, after.properties[name]), threshold: Breaking,
			summary: &Change{Class: Breaking, Kind: propertyAdded,
				Message: "is now a property, though the key was free for other values"},
			otherwise: &Change{Class: class, Kind: kind, Message: message},
		})
		return
	}
	p.add(class, kind, step(name), "%s", message)
}

// rules pairs the old and new rules by keyword, in order, and compares them for equality.
func (c *comparison) rules(p *pair, before, after []rule) {
	after = slices.Clone(after)
	for _, was := range before {
		i := slices.IndexFunc(after, func(r rule) bool { return r.keyword == was.keyword })
		if i < 0 {
			p.add(c.wider(), constraintRemoved, "", "%s removed", was.name())
			continue
		}
		is := after[i]
		after = slices.Delete(after, i, i+1)
		changed := Change{Class: Breaking, Kind: unclassified, Message: was.name() + " changed; the effect is unknown"}
		if was.signature != is.signature || len(was.schemas) != len(is.schemas) || !c.work.spend(len(was.schemas)) {
			p.findings = append(p.findings, changed)
			continue
		}
		for j := range was.schemas {
			p.links = append(p.links, link{to: c.pairOf(was.schemas[j], is.schemas[j]), summary: &changed, threshold: Additive})
		}
	}
	for _, is := range after {
		p.add(c.narrower(), constraintAdded, "", "%s added", is.name())
	}
}

func (r rule) name() string {
	if r.keyword == "oneOf" {
		return "`oneOf` of branches that may overlap"
	}
	return code(r.keyword)
}

// isWording reports whether a keyword is only documentation. It includes "format", which is in notes
// only for numbers.
func isWording(keyword string) bool {
	switch keyword {
	case "title", "description", "examples", "example", "deprecated", "readOnly", "writeOnly",
		"enumNames", "enumDescriptions", "markdownDescription", "discriminator", "format":
		return true
	}
	return false
}

func (c *comparison) notes(p *pair, before, after map[string][]*jsontree.Value) {
	for _, keyword := range sortedSet(slices.Collect(maps.Keys(before)), slices.Collect(maps.Keys(after))) {
		was, is := oneNote(keyword, before[keyword]), oneNote(keyword, after[keyword])
		class, kind := Breaking, unclassified
		switch {
		case schemadoc.Same(was, is):
			continue
		case isWording(keyword), keyword == "default" && (c.direction == output || max(was.Kind(), is.Kind()) == jsontree.Null):
			class, kind = Wording, textChanged
		case keyword == "default" && was == nil:
			class, kind = Additive, defaultAdded
		case keyword == "default":
			kind = defaultChanged
		}
		p.findings = append(p.findings, replaced(class, kind, keyword, was, is))
	}
}

// oneNote joins the values that a keyword has in a union and in its branches.
func oneNote(keyword string, values []*jsontree.Value) *jsontree.Value {
	set := valueSet{}
	for _, v := range values {
		if isWording(keyword) {
			if v = trimmed(v); v == nil || v.IsFalse() {
				continue
			}
		}
		set[schemadoc.Canonical(v)] = v
	}
	var list []*jsontree.Value
	for _, key := range sorted.Keys(set) {
		list = append(list, set[key])
	}
	switch len(list) {
	case 0:
		return nil
	case 1:
		return list[0]
	}
	return jsontree.NewArray(list...)
}
