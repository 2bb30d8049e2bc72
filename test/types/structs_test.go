package types

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"pgregory.net/rapid"

	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
)

// A field is a property of an object.
type field struct {
	*shape
	name     string // in JSON
	optional bool
	omitsNil bool // an optional union with no omit option, which is left out where encoding/json writes null
	nullable bool // a runtime.Nullable, for which null is not the same as absent
}

// field draws a field, and returns its source too.
func (b *builder) field(depth int) (field, string) {
	goName := b.name("F")
	f := field{shape: b.shape(depth), name: pick(b.t, goName, strings.ToLower(goName)+"_x")}
	f.optional = f.isPointer
	expr, keywords, options := f.expr, slices.Clone(f.keywords), ""
	switch choice := below(b.t, 14); {
	case choice < 4:
		f.optional, options = true, pick(b.t, ",omitempty", ",omitzero")
		if b.hasOddArray {
			options = ",omitempty"
		}
		b.omittable[f.name] = true
	case choice < 6 && f.defaulted:
		v := f.draw(b.t, 0).clean
		f.optional, keywords = true, append(keywords, "default="+v.String())
	case choice == 6 && !f.nilable:
		f.optional, f.nullable, expr, options = true, true, "runtime.Nullable["+expr+"]", ",omitzero"
	case choice == 7 && !f.optional:
		f.optional, f.omitsNil, keywords = true, f.isUnion, append(keywords, "optional")
	case choice == 8:
		f.shape = pick(b.t, integerText("int64", "0", "-9007199254740995"),
			integerText("uint16", "65535"), literals("bool", "", `"true"`, `"false"`))
		f.optional, expr, keywords, options = false, f.expr, nil, ",string"
	}
	return f, fmt.Sprintf("%s%s %s `json:\"%s%s\"`\n", directive(keywords), goName, expr, f.name, options)
}

// fields draws the body of a struct, which may embed another.
func (b *builder) fields(depth, most int) (fields []field, body string) {
	for range 1 + below(b.t, most) {
		f, source := b.field(depth)
		fields, body = append(fields, f), body+source
	}
	if depth == 0 || !oneIn(b.t, 4) {
		return fields, body
	}
	name, star := b.name("Base"), pick(b.t, "", "*")
	promoted, promotedBody := b.fields(depth-1, 2)
	// The field that is shallower hides this one.
	b.declare("type %s struct {\n%sHidden complex64 `json:%q`\n}", name, promotedBody, fields[0].name)
	for _, f := range promoted {
		if star != "" && !f.optional {
			f.optional, f.omitsNil = true, f.isUnion
		}
		fields = append(fields, f)
	}
	return fields, body + star + name + "\n"
}

// object draws a struct, named or not.
func (b *builder) object(depth int) *shape {
	if oneIn(b.t, 4) {
		fields, body := b.fields(depth, 2)
		return objectOf("struct {\n"+body+"}", fields, false)
	}
	return b.namedObject(depth)
}

// namedObject declares a struct, which may hold itself.
func (b *builder) namedObject(depth int) *shape {
	name, closed, self := b.name("Struct"), oneIn(b.t, 4), &shape{}
	fields, body := b.fields(depth, 2)
	if oneIn(b.t, 6) {
		again := &shape{
			expr: name, kind: jsontree.Object, draw: func(t *rapid.T, depth int) sample { return self.draw(t, depth) },
			adapt: self.adapted, excuse: self.excused,
		}
		link := field{shape: pick(b.t, pointerTo(again), list("[]"+name, again, 0, 2)), name: b.name("Link"), optional: true}
		fields, body = append(fields, link), body+link.name+" "+link.expr+" `json:\",omitempty\"`\n"
		b.omittable[link.name] = true
	}
	b.declare("%stype %s struct {\n%s}", closedDirective(closed), name, body)
	*self = *objectOf(name, fields, closed)
	return self
}

func closedDirective(closed bool) string {
	if closed {
		return directive([]string{"closed"})
	}
	return ""
}

func (b *builder) generic(depth int) *shape {
	elem := b.element(depth, b.bare)
	return objectOf("Box["+elem.expr+"]", []field{
		{shape: elem, name: "item", optional: elem.isPointer},
		{shape: list("", elem, 0, 2), name: "more"},
	}, false)
}

func objectOf(expr string, fields []field, closed bool) *shape {
	return &shape{
		expr: expr, kind: jsontree.Object, fields: fields,
		draw: func(t *rapid.T, depth int) sample { return asText(t, drawObject(t, fields, depth)) },
		adapt: func(standard value) value {
			adapted := standard.Clone()
			for _, f := range fields {
				switch v := standard.Get(f.name); {
				case v == nil, isNull(v) && f.nullable:
				case isNull(v) && f.omitsNil:
					adapted.Delete(f.name)
				default:
					adapted.Set(f.name, f.adapted(v))
				}
			}
			return adapted
		},
		excuse: func(v value) (e exception) {
			for _, member := range v.Members() {
				e = cmp.Or(e, excuseMember(fields, closed, member))
			}
			return e
		},
	}
}

func drawObject(t *rapid.T, fields []field, depth int) sample {
	clean, sloppy := jsontree.NewObject(), jsontree.NewObject()
	for _, f := range fields {
		var drawn sample
		switch {
		case f.nullable && oneIn(t, 3):
			drawn = sample{jsontree.NewNull(), jsontree.NewNull()}
		case !f.optional || depth > 0 && !oneIn(t, 4):
			drawn = orLone(t, f.shape, f.draw(t, depth-1))
		default:
			if !f.nullable && f.kind != jsontree.Absent && oneIn(t, 2) {
				sloppy.Set(f.name, jsontree.NewNull())
			}
			continue
		}
		clean.Set(f.name, drawn.clean)
		sloppy.Set(f.name, drawn.sloppy)
	}
	return sample{clean, sloppy}
}

var separators = strings.NewReplacer("_", "", "-", "")

func excuseMember(fields []field, closed bool, member jsontree.Member) exception {
	if i := slices.IndexFunc(fields, func(f field) bool { return f.name == member.Key }); i >= 0 {
		return fields[i].excused(member.Value)
	}
	if strings.HasPrefix(member.Key, "_") {
		if closed {
			return hostKey
		}
		return ""
	}
	if slices.ContainsFunc(fields, func(f field) bool {
		return strings.EqualFold(separators.Replace(f.name), separators.Replace(member.Key))
	}) {
		return nearMiss
	}
	return ""
}
