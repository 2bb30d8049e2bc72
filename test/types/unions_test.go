package types

import (
	"pgregory.net/rapid"

	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
)

const discriminator = "kind"

func (b *builder) union(words string, members []*shape) *shape {
	name := b.name("Union")
	b.declare("//mcp:union%s\ntype %s interface{ is%[2]s() }", words, name)
	for _, member := range members {
		b.declare("func (%s%s) is%s() {}", pick(b.t, "", "*"), member.expr, name)
	}
	return &shape{expr: name, kind: jsontree.Object, nilable: true, isUnion: true}
}

func (b *builder) taggedUnion(depth int) *shape {
	names, marks := []string{"first", "second"}, map[string]string{}
	variants := map[string]*shape{}
	for _, name := range names {
		// encoding/json writes no discriminator, so a field tells adapt which variant it has.
		marks[name] = b.name("Mark")
		fields, body := b.fields(depth, 1)
		fields = append(fields, field{shape: b.boolean(), name: marks[name]},
			field{shape: literals("", "", `"`+name+`"`), name: discriminator})
		closed := oneIn(b.t, 3)
		variants[name] = objectOf(b.name("Variant"), fields, closed)
		b.declare("%s//mcp:variant name=%s\ntype %s struct {\n%s%s bool\n}",
			closedDirective(closed), name, variants[name].expr, body, marks[name])
	}
	s := b.union(" discriminator="+discriminator, []*shape{variants[names[0]], variants[names[1]]})
	s.draw = func(t *rapid.T, depth int) sample { return variants[pick(t, names...)].draw(t, depth) }
	s.adapt = func(standard value) value {
		for _, name := range names {
			if standard.Has(marks[name]) {
				tag := jsontree.Member{Key: discriminator, Value: jsontree.NewString(name)}
				return jsontree.NewObject(append([]jsontree.Member{tag}, variants[name].adapted(standard).Members()...)...)
			}
		}
		return standard
	}
	s.excuse = func(v value) exception {
		if variant := variants[v.Get(discriminator).Text()]; variant != nil {
			return variant.excused(v)
		}
		return ""
	}
	return s
}

func (b *builder) kindUnion(depth int) *shape {
	elem := b.element(depth, b.bare)
	members := []*shape{b.named(b.text()), b.named(pick(b.t, b.integer, b.float, b.boolean)())}
	if oneIn(b.t, 2) {
		members = append(members, b.named(list("[]"+elem.expr, elem, 0, 2)))
	} else {
		members = append(members, b.namedObject(depth))
	}
	memberFor := func(v value) *shape {
		for _, member := range members {
			if member.kind == v.Kind() {
				return member
			}
		}
		return &shape{}
	}
	s := b.union("", members)
	s.draw = func(t *rapid.T, depth int) sample {
		// In any other form it would be another member.
		v := pick(t, members...).draw(t, depth).clean
		return sample{v, v}
	}
	s.adapt = func(standard value) value { return memberFor(standard).adapted(standard) }
	s.excuse = func(v value) exception { return memberFor(v).excused(v) }
	return s
}
