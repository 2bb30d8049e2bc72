package importer

import (
	"slices"
	"strconv"
	"strings"

	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
	"github.com/mcpgen/mcpgen/internal/jsondoc/schemadoc"
	"github.com/mcpgen/mcpgen/internal/model"
)

func (c *converter) planArray(s *jsontree.Value, at place) (builder, []string) {
	if s.Has("prefixItems") {
		return c.planTuple(s, at)
	}
	if !boundsFit(model.Slice, s) {
		return nil, nil
	}
	keywords, used := constraintArgs(s, arrayKeywords...)
	return func() goType {
		expr, inner := c.element(s.Get("items"), at.child("[]", singular(at.name)))
		return goType{expr: "[]" + expr, zeroIsAbsent: true, keywords: append(keywords, inner...)}
	}, append(used, "items")
}

func (c *converter) planTuple(s *jsontree.Value, at place) (builder, []string) {
	positions := s.Get("prefixItems").Items()
	least, _ := s.Get("minItems").Int()
	most, limited := s.Get("maxItems").Int()
	if len(positions) == 0 || least > len(positions) {
		return nil, nil
	}
	used := []string{"prefixItems", "items", "minItems"}
	closed := s.Get("items").IsFalse() || limited && most == len(positions)
	if closed && most >= len(positions) {
		used = append(used, "maxItems")
	}
	return func() goType {
		d := c.declare(at)
		d.isStruct, d.directives = true, []string{"//mcp:tuple"}
		if !closed {
			d.directives[0] += " rest"
		}
		c.pending = append(c.pending, func() { c.positions(d, s, closed, at) })
		return goType{expr: d.name, decl: d}
	}, used
}

var ordinals = strings.Fields("First Second Third Fourth Fifth Sixth")

func (c *converter) positions(d *decl, s *jsontree.Value, closed bool, at place) {
	least, _ := s.Get("minItems").Int()
	names := newNamespace([]string{"Rest"})
	for i, schema := range s.Get("prefixItems").Items() {
		name := "Item" + strconv.Itoa(i+1)
		if title := schema.Get("title").Text(); title != "" {
			name = exported(title, "X")
		} else if i < len(ordinals) {
			name = ordinals[i]
		}
		name = names.claim(name)
		here := at.child("["+strconv.Itoa(i)+"]", d.name+name)
		f := c.field(name, c.typeOf(schema, here), here, "title", "examples", "deprecated")
		f.pointer, f.nullable = f.nullable, false
		if i >= least {
			f.json = ",omitempty"
		}
		d.fields = append(d.fields, f)
	}
	if !closed {
		expr, keywords := c.element(s.Get("items"), at.child("[]", d.name+"Item"))
		d.fields = append(d.fields, &field{name: "Rest", goType: goType{expr: "[]" + expr, keywords: keywords}})
	}
}

func (c *converter) planObject(s *jsontree.Value, at place) (builder, []string) {
	names := propertyNames(s)
	if len(names) > 0 || isClosed(s) {
		used := usedByStruct(s)
		if slices.ContainsFunc(names, isNoTagName) {
			if _, lost := c.enforceable(s); !constrains(lost) {
				return nil, nil
			}
		}
		return func() goType { return c.structure(s, at, "") }, used
	}
	used, values := []string{"properties", "required"}, s.Get("additionalProperties")
	if s.Has("patternProperties") {
		values = nil
	} else {
		used = append(used, "additionalProperties")
	}
	return func() goType {
		expr, keywords := c.element(values, at.child(".*", at.name+"Value"))
		return goType{expr: "map[string]" + expr, zeroIsAbsent: true, keywords: keywords}
	}, used
}

// propertyNames returns the keys that an object declares or requires.
func propertyNames(s *jsontree.Value) []string {
	var names []string
	for _, property := range s.Get("properties").Members() {
		names = append(names, property.Key)
	}
	declared := newNamespace(names)
	for _, name := range s.Get("required").Strings() {
		declared[name]++
		if declared[name] == 1 {
			names = append(names, name)
		}
	}
	return names
}

func isClosed(s *jsontree.Value) bool {
	return s.Get("additionalProperties").IsFalse() && !s.Has("patternProperties")
}

func usedByStruct(s *jsontree.Value) []string {
	others := s.Get("additionalProperties")
	if isClosed(s) || len(propertyNames(s)) > 0 && !others.IsFalse() && !constrains(others) {
		return []string{"properties", "required", "additionalProperties"}
	}
	return []string{"properties", "required"}
}

// structure declares a struct. The names of its fields' types start with stem, or with the struct's
// name if stem is "".
func (c *converter) structure(s *jsontree.Value, at place, stem string) goType {
	d := c.declare(at)
	if stem == "" {
		stem = d.name
	}
	d.isStruct = true
	if isClosed(s) {
		d.keywords = append(d.keywords, "closed")
	} else if others := s.Get("additionalProperties"); others != nil && !others.IsFalse() && !constrains(others) {
		c.notef(at.path, "still accepts other keys, but its struct has no place for them")
	}
	c.pending = append(c.pending, func() {
		schemas := map[string]*jsontree.Value{}
		for _, name := range s.Get("required").Strings() {
			if isClosed(s) { // A closed object refuses a required key that it does not declare.
				schemas[name] = jsontree.NewBool(false)
			}
		}
		for _, property := range s.Get("properties").Members() {
			schemas[property.Key] = property.Value
		}
		fieldNames, required := namespace{}, newNamespace(s.Get("required").Strings())
		for _, name := range propertyNames(s) {
			goName := fieldNames.claim(exported(name, "X"))
			here := at.child("."+quoteIfNeeded(name), stem+goName)
			here.property = name
			if isTagName(name) {
				d.fields = append(d.fields, c.property(goName, schemas[name], required[name] > 0, here))
			} else {
				c.notef(here.path, "left out, since a json tag cannot hold its name")
			}
		}
	})
	return goType{expr: d.name, decl: d}
}

func (c *converter) property(goName string, schema *jsontree.Value, required bool, at place) *field {
	t := c.typeOf(schema, at)
	f := c.field(goName, t, at, "title", "default", "examples", "deprecated", "x-mcp-header")
	f.json, f.required = at.property, required
	switch {
	case required, t.annotations.Has("default") && !t.nullable:
	case t.nullable, t.zeroIsAbsent && t.decl == nil, t.decl != nil && t.zeroIsAbsent && t.decl.constants == nil:
		// omitempty would drop an empty list, which is not the same as an absent one.
		f.json += ",omitzero"
	default:
		f.json += ",omitempty"
		f.pointer = !t.zeroIsAbsent
	}
	if f.json == "-" {
		f.json = "-,"
	}
	return f
}

// field returns a struct field with the type's description and the annotations named by keys. It
// reports the other annotations as left out.
func (c *converter) field(name string, t goType, at place, keys ...string) *field {
	f := &field{name: name, goType: t}
	f.keywords = slices.Concat(t.keywords, annotationArgs(t.annotations, keys...))
	c.leftOut(at, schemadoc.Without(t.annotations, append([]string{"description"}, keys...)...))

	description := t.annotations.Get("description").Text()
	comment, exact := commentFor(description, name, onField)
	switch {
	case exact:
		f.comment = comment
	case fitsTag(description):
		f.prose = description
	default:
		f.comment = comment
		c.notef(at.path, reflowed)
	}
	return f
}

// withBranchProperties adds to a root the properties that only the branches of its union declare. The
// union is left out, and they would otherwise be lost with it.
func (c *converter) withBranchProperties(s *jsontree.Value) *jsontree.Value {
	own := s.Get("properties")
	ownNames, lists := schemadoc.Keys(own), []*jsontree.Value{own}
	for _, branch := range slices.Concat(s.Get("anyOf").Items(), s.Get("oneOf").Items(), s.Get("allOf").Items()) {
		lists = append(lists, schemadoc.Without(c.flat(branch).Get("properties"), ownNames...))
	}
	return s.Set("properties", schemadoc.MergeProperties(under("anyOf"), lists...))
}
