package diff

import (
	"math"
	"math/big"
	"net/url"
	"slices"
	"strings"

	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
	"github.com/mcpgen/mcpgen/internal/jsondoc/schemadoc"
)

// keywordKinds gives, for each keyword, the kind of value that it constrains and the kind of its own
// value. Absent means any kind.
var keywordKinds = map[string]struct{ of, operand jsontree.Kind }{
	"minimum": {jsontree.Number, jsontree.Number}, "maximum": {jsontree.Number, jsontree.Number},
	"exclusiveMinimum": {jsontree.Number, jsontree.Number}, "exclusiveMaximum": {jsontree.Number, jsontree.Number},
	"multipleOf": {jsontree.Number, jsontree.Number},

	"minLength": {jsontree.String, jsontree.Number}, "maxLength": {jsontree.String, jsontree.Number},
	"pattern": {jsontree.String, jsontree.String}, "format": {jsontree.String, jsontree.String},
	"contentEncoding": {jsontree.String, jsontree.String}, "contentMediaType": {jsontree.String, jsontree.String},

	"minItems": {jsontree.Array, jsontree.Number}, "maxItems": {jsontree.Array, jsontree.Number},
	"uniqueItems": {jsontree.Array, jsontree.Bool}, "prefixItems": {jsontree.Array, jsontree.Array},
	"items": {of: jsontree.Array}, "additionalItems": {of: jsontree.Array}, "unevaluatedItems": {of: jsontree.Array},
	"contains": {of: jsontree.Array}, "minContains": {of: jsontree.Array}, "maxContains": {of: jsontree.Array},

	"minProperties": {jsontree.Object, jsontree.Number}, "maxProperties": {jsontree.Object, jsontree.Number},
	"properties": {jsontree.Object, jsontree.Object}, "required": {jsontree.Object, jsontree.Array},
	"patternProperties": {jsontree.Object, jsontree.Object}, "dependentSchemas": {jsontree.Object, jsontree.Object},
	"additionalProperties": {of: jsontree.Object}, "propertyNames": {of: jsontree.Object},
	"unevaluatedProperties": {of: jsontree.Object}, "dependentRequired": {of: jsontree.Object},
	"dependencies": {of: jsontree.Object},

	"type": {}, "const": {}, "enum": {operand: jsontree.Array}, "nullable": {operand: jsontree.Bool},
	"anyOf": {operand: jsontree.Array}, "oneOf": {operand: jsontree.Array},
	"not": {}, "if": {}, "then": {}, "else": {}, "$ref": {}, "$dynamicRef": {}, "$recursiveRef": {},
}

func allowsKind(types []string, kind jsontree.Kind) bool {
	return types == nil || slices.Contains(types, kind.String()) || kind == jsontree.Number && slices.Contains(types, "integer")
}

// literalsOf returns the values that a part's "enum" and "const" allow.
func literalsOf(part *jsontree.Value) valueSet {
	var values valueSet
	if enum := part.Get("enum"); enum.Kind() == jsontree.Array {
		values = newValueSet(enum.Items()...)
	}
	if part.Has("const") {
		values = values.intersect(newValueSet(part.Get("const")))
	}
	return values
}

// readPart returns the values of one kind that a part allows, ignoring its anyOf and oneOf. It returns
// nil if the part's type excludes the kind.
func (d *document) readPart(part *jsontree.Value, kind jsontree.Kind) *shape {
	types := schemadoc.NullableTypes(part)
	if !allowsKind(types, kind) {
		return nil
	}
	s := d.anyShape(kind)
	s.notes = map[string][]*jsontree.Value{}
	if part.Kind() != jsontree.Object {
		s.notes["schema"] = []*jsontree.Value{part}
	}
	part = schemadoc.Modern(part)
	if kind == jsontree.Number && types != nil && !slices.Contains(types, "number") {
		s.step = big.NewRat(1, 1)
	}
	if literals := literalsOf(part); literals != nil {
		s.values = valueSet{}
		for key, value := range literals {
			if value.Kind() == kind {
				s.values[key] = value
			}
		}
	}
	for _, member := range schemadoc.SortedMembers(part) {
		owner, known := keywordKinds[member.Key]
		switch {
		case isStructural(member):
		case member.Key == "format" && kind == jsontree.Number && types != nil && !slices.Contains(types, "string"):
			s.notes["format"] = []*jsontree.Value{member.Value}
			if member.Value.Text() == "int32" { // Validators check this format, and servers decode into an int32.
				s.lower = s.lower.tighter(bound{value: big.NewRat(math.MinInt32, 1)}, lowerSide)
				s.upper = s.upper.tighter(bound{value: big.NewRat(math.MaxInt32, 1)}, upperSide)
			}
		case known && owner.of != jsontree.Absent && owner.of != kind:
		case !known, owner.operand != jsontree.Absent && owner.operand != member.Value.Kind(), !d.readKeyword(s, part, member):
			s.notes[member.Key] = []*jsontree.Value{member.Value}
		}
	}
	return s
}

// readKeyword adds a keyword's constraint to s, and reports whether its value was valid.
func (d *document) readKeyword(s *shape, part *jsontree.Value, m jsontree.Member) (ok bool) {
	switch number := m.Value.Rat(); m.Key {
	case "minimum", "exclusiveMinimum":
		s.lower = s.lower.tighter(bound{number, m.Key != "minimum"}, lowerSide)
		return number != nil
	case "maximum", "exclusiveMaximum":
		s.upper = s.upper.tighter(bound{number, m.Key != "maximum"}, upperSide)
		return number != nil
	case "multipleOf":
		if number == nil || number.Sign() <= 0 {
			return false
		}
		s.step = commonMultiple(s.step, number)
	case "minLength", "minItems", "minProperties":
		return readCount(&s.count.min, m.Value)
	case "maxLength", "maxItems", "maxProperties":
		return readCount(&s.count.max, m.Value)
	case "pattern", "format", "contentEncoding", "contentMediaType":
		s.tags = append(s.tags, tag{m.Key, m.Value.Text()})
	case "type":
		return schemadoc.Types(part) != nil
	default:
		d.readContainer(s, part, m)
		d.readRule(s, part, m)
	}
	return true
}

func readCount(count *int, v *jsontree.Value) bool {
	n, ok := v.Int()
	if !ok || n < 0 {
		return false
	}
	*count = n
	return true
}

func (d *document) readContainer(s *shape, part *jsontree.Value, m jsontree.Member) {
	switch m.Key {
	case "uniqueItems":
		s.unique = m.Value.IsTrue()
	case "prefixItems":
		s.prefix = d.each(m.Value.Items()...)
	case "items":
		s.rest = d.schema(m.Value)
	case "properties":
		s.listsProperties, s.properties = true, map[string]*schema{}
		for _, property := range m.Value.Members() {
			s.properties[property.Key] = d.schema(property.Value)
		}
	case "required":
		s.required = schemadoc.SetOf(m.Value.Strings())
	case "propertyNames":
		s.names, s.mentionsOtherKeys = d.strings.and(d.schema(m.Value)), true
	case "additionalProperties":
		s.mentionsOtherKeys = true
		if len(part.Get("patternProperties").Members()) == 0 {
			s.rest = d.schema(m.Value)
		}
	}
}

// readRule adds the keywords that are only compared for equality. Each rule includes every keyword
// that its meaning depends on, so it keeps that meaning when shapes are intersected.
func (d *document) readRule(s *shape, part *jsontree.Value, m jsontree.Member) {
	r := rule{keyword: m.Key}
	switch m.Key {
	case "not":
		r.schemas = d.each(m.Value)
	case "if":
		r.schemas = d.each(m.Value, part.Get("then"), part.Get("else"))
	case "contains":
		r.schemas = d.each(m.Value)
		r.signature = part.Get("minContains").String() + " " + part.Get("maxContains").String()
	case "dependentRequired":
		r.signature = schemadoc.Canonical(m.Value)
	case "dependentSchemas", "patternProperties":
		for _, member := range schemadoc.SortedMembers(m.Value) {
			r.signature += jsontree.Quote(member.Key)
			r.schemas = append(r.schemas, d.schema(member.Value))
		}
		if others := d.schema(part.Get("additionalProperties")); m.Key == "patternProperties" && !others.isAnything() {
			r.signature += jsontree.NewStrings(keysOf(part.Get("properties"))...).String()
			r.schemas = append(r.schemas, others)
		}
	case "$ref":
		if d.target(part) != nil {
			return
		}
		r.signature = d.absolute(m.Value)
		if d.refs.Scoped && d.work.spend(len(d.text)/16) {
			r.signature += d.text
		}
	case "unevaluatedItems", "unevaluatedProperties", "dependencies", "$dynamicRef", "$recursiveRef":
		r.signature = d.verbatim(part)
	default:
		return
	}
	s.rules = append(s.rules, r)
	s.mentionsOtherKeys = s.mentionsOtherKeys || m.Key != "not" && m.Key != "dependentRequired"
}

// absolute returns a reference as the root's $id resolves it.
func (d *document) absolute(ref *jsontree.Value) string {
	if base, err := url.Parse(d.root.Get("$id").Text()); err == nil && base.IsAbs() && ref.Text() != "" {
		if target, err := base.Parse(ref.Text()); err == nil {
			return jsontree.Quote(target.String())
		}
	}
	return ref.String()
}

// verbatim returns a string that changes whenever the part, or anything that it may refer to, changes.
func (d *document) verbatim(part *jsontree.Value) string {
	text := schemadoc.Canonical(schemadoc.Without(part, "$schema"))
	d.work.spend(len(text) / 16)
	if strings.Contains(text, `ref"`) || strings.Contains(text, `Ref"`) {
		d.work.spend(len(d.text) / 16)
		return text + d.text
	}
	return text
}

func (d *document) each(values ...*jsontree.Value) []*schema {
	schemas := make([]*schema, len(values))
	for i, v := range values {
		schemas[i] = d.schema(v)
	}
	return schemas
}
