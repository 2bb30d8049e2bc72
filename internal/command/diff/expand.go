package diff

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
	"github.com/mcpgen/mcpgen/internal/jsondoc/schemadoc"
	"github.com/mcpgen/mcpgen/internal/sorted"
)

// expand returns shapes whose union is the schema.
func (s *schema) expand() []*shape {
	d := s.doc
	switch {
	case s.expanded || s.never:
		return s.shapes
	case s.expanding:
		// A union that has itself as a branch has no meaning, so give up.
		d.work.spend(maxWork + 1)
		return nil
	}
	s.expanding = true
	var shapes []*shape
	for _, kind := range kinds {
		if own := s.ownShape(kind); own != nil {
			shapes = append(shapes, own)
		}
	}
	for _, part := range s.parts {
		for _, keyword := range []string{"anyOf", "oneOf"} {
			if branches := part.Get(keyword); branches.Kind() == jsontree.Array {
				shapes = d.union(shapes, d.each(branches.Items()...), keyword == "oneOf")
			}
		}
	}
	s.shapes, s.expanded = merged(shapes), true
	return s.shapes
}

// ownShape returns the intersection of the parts for one kind, ignoring their anyOf and oneOf.
func (s *schema) ownShape(kind jsontree.Kind) *shape {
	own := s.doc.anyShape(kind)
	for _, part := range s.parts {
		next := s.doc.readPart(part, kind)
		if next == nil || !s.doc.work.spend(own.weight()+next.weight()) {
			return nil
		}
		// A description or default beside a $ref overrides the one in its target.
		maps.DeleteFunc(next.notes, func(keyword string, _ []*jsontree.Value) bool {
			return own.notes[keyword] != nil && (isWording(keyword) || keyword == "default")
		})
		own = own.and(next)
	}
	own.whole = !slices.ContainsFunc(s.parts, func(part *jsontree.Value) bool {
		return part.Kind() != jsontree.Object || len(own.notes) > 0 ||
			slices.ContainsFunc(schemadoc.Without(part, "anyOf", "oneOf").Members(), func(m jsontree.Member) bool {
				return !isStructural(m)
			})
	})
	return own.simplified()
}

func (d *document) intersect(left, right []*shape) []*shape {
	var both []*shape
	for _, a := range left {
		for _, b := range right {
			if !d.work.spend(1) {
				return nil
			}
			if a.kind != b.kind || !d.work.spend(a.weight()+b.weight()) {
				continue
			}
			if a.whole {
				both = append(both, b)
			} else if s := a.and(b).simplified(); s != nil {
				both = append(both, s)
			}
		}
	}
	return both
}

// union intersects shapes with a union of branches. A oneOf whose branches cannot overlap is treated
// as an anyOf. Any other oneOf is also added to the shapes as a rule.
func (d *document) union(shapes []*shape, branches []*schema, exclusive bool) []*shape {
	var result []*shape
	overlaps := map[jsontree.Kind]bool{}
	for _, branch := range branches {
		next := d.intersect(shapes, branch.expand())
		for _, s := range next {
			if exclusive && !overlaps[s.kind] && d.work.spend(len(result)) {
				overlaps[s.kind] = slices.ContainsFunc(result, func(earlier *shape) bool { return !disjoint(s, earlier) })
			}
		}
		result = append(result, next...)
	}
	oneOf := sync.OnceValue(func() rule { return rule{keyword: "oneOf", schemas: sortedBranches(branches)} })
	for i, s := range result {
		if overlaps[s.kind] && !d.work.exhausted() {
			ruled := *s
			ruled.rules = append(slices.Clip(s.rules), oneOf())
			result[i] = &ruled
		}
	}
	return distinct(result)
}

func sortedBranches(branches []*schema) []*schema {
	keys := map[*schema]string{}
	for _, branch := range branches {
		keys[branch] = branch.sortKey()
	}
	return sorted.Copy(branches, func(a, b *schema) int { return cmp.Compare(keys[a], keys[b]) })
}

// sortKey returns a key that sorts the branches of the old and the new union in the same order.
func (s *schema) sortKey() string {
	var words []string
	for _, shape := range s.expand() {
		words = append(words, shape.typeName(), shape.lower.String(), shape.upper.String())
		words = slices.AppendSeq(words, maps.Keys(shape.values))
		words = slices.AppendSeq(words, maps.Keys(shape.properties))
		for name := range shape.required {
			words = append(words, "!"+name)
		}
		for _, t := range shape.tags {
			words = append(words, t.text)
		}
	}
	return strings.Join(sortedSet(words), ",")
}

// merged joins the enums of each kind into one. It drops a scalar shape if another allows every value
// of that kind.
func merged(shapes []*shape) []*shape {
	var result []*shape
	for _, kind := range kinds {
		group := ofKind(shapes, kind)
		whole := slices.ContainsFunc(group, func(s *shape) bool { return s.values == nil && s.isUnbounded() })
		var joined *shape
		for _, s := range group {
			switch {
			case len(group) == 1 || !whole && !s.isEnum():
				result = append(result, s)
				continue
			case joined == nil:
				joined = s.rest.doc.anyShape(kind)
				joined.notes = map[string][]*jsontree.Value{}
				if !whole {
					joined.values = valueSet{}
				}
				result = append(result, joined)
			}
			if !whole {
				maps.Copy(joined.values, s.values)
			}
			for keyword, values := range s.notes {
				joined.notes[keyword] = append(joined.notes[keyword], values...)
			}
		}
		if joined != nil {
			joined.notes = joinNotes(joined.notes, nil)
		}
	}
	return result
}

func ofKind(shapes []*shape, kind jsontree.Kind) []*shape {
	return slices.DeleteFunc(slices.Clone(shapes), func(s *shape) bool { return s.kind != kind })
}

// disjoint reports whether two shapes are known to have no value in common.
func disjoint(a, b *shape) bool {
	if a.kind != b.kind || a.values.intersect(b.values).isEmpty() || a.count.min > b.count.max || b.count.min > a.count.max {
		return true
	}
	for _, side := range []*shape{a, b} {
		for name := range side.required {
			if a.property(name).sketch().excludes(b.property(name).sketch()) {
				return true
			}
		}
	}
	return false
}

// outline is the kinds and values that a schema's "type", "enum" and "const" allow. It is computed
// without expanding the schema, which may itself be in the middle of being expanded.
type outline struct {
	kinds  uint8 // a bit for each jsontree.Kind
	values valueSet
}

func (s *schema) sketch() *outline {
	if s.outline != nil {
		return s.outline
	}
	s.outline = &outline{}
	for _, kind := range kinds {
		excludes := func(part *jsontree.Value) bool { return !allowsKind(schemadoc.NullableTypes(part), kind) }
		if !s.never && !slices.ContainsFunc(s.parts, excludes) {
			s.outline.kinds |= 1 << kind
		}
	}
	for _, part := range s.parts {
		s.outline.values = s.outline.values.intersect(literalsOf(part))
	}
	return s.outline
}

func (o *outline) excludes(other *outline) bool {
	return o.kinds&other.kinds == 0 || o.values.intersect(other.values).isEmpty()
}
