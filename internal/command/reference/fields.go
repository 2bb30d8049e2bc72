package reference

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
	"github.com/mcpgen/mcpgen/internal/jsondoc/schemadoc"
)

// maxNesting bounds how far references and lists are followed to name one type.
const maxNesting = 4

// fields lays a schema out as a table, with a row for each field at any depth.
type fields struct {
	refs *schemadoc.Resolver
	rows [][]string
	// shown maps the target of a reference to the path where its fields are listed. Listing them only
	// once stops recursion, and keeps the table no larger than the schema.
	shown map[*jsontree.Value]string
}

// place is the part of a value that a schema applies to.
type place struct {
	path string
	when string // the variant of a union that it belongs to
}

func fieldRows(root *jsontree.Value) [][]string {
	f := &fields{refs: schemadoc.NewResolver(root), shown: map[*jsontree.Value]string{root: ""}}
	f.children(root, place{})
	return f.rows
}

func (f *fields) row(schema *jsontree.Value, at place, required bool) {
	index := len(f.rows)
	f.rows = append(f.rows, nil)
	repeats := f.children(schema, at)
	description := cmp.Or(schema.Get("description").Text(),
		f.refs.Target(schema).Get("description").Text(), schema.Get("title").Text())
	notes := slices.Concat([]string{at.when}, f.constraints(schema, 0), slices.Compact(repeats))
	parts := []string{cell(description), strings.Join(nonEmpty(notes), " ")}
	f.rows[index] = []string{code(at.path), f.typeName(schema, 0), yesNo(required), strings.Join(nonEmpty(parts), "<br>")}
}

// children adds the rows below a schema, and returns notes for those that are listed elsewhere.
func (f *fields) children(schema *jsontree.Value, at place) (repeats []string) {
	if schema.Kind() != jsontree.Object {
		return nil
	}
	required := schemadoc.SetOf(schema.Get("required").Strings())
	for _, property := range schema.Get("properties").Members() {
		f.row(property.Value, place{join(at.path, property.Key), at.when}, required[property.Key])
	}
	positions, rest := elements(schema)
	minItems, _ := schema.Get("minItems").Int()
	for i, position := range positions {
		f.row(position, place{fmt.Sprintf("%s[%d]", at.path, i), at.when}, i < minItems)
	}
	repeats = slices.Concat(
		f.children(rest, place{at.path + "[]", at.when}),
		f.children(schema.Get("additionalProperties"), place{join(at.path, "*"), at.when}),
		f.referenced(schema, at),
	)
	for _, part := range schema.Get("allOf").Items() {
		repeats = append(repeats, f.children(part, at)...)
	}
	variants := branches(schema)
	labels := f.variantLabels(variants)
	for i, variant := range variants {
		repeats = append(repeats, f.children(variant, place{at.path, cmp.Or(labels[i], at.when)})...)
	}
	return repeats
}

func (f *fields) referenced(schema *jsontree.Value, at place) []string {
	target := f.refs.Target(schema)
	switch path, shown := f.shown[target]; {
	case target == nil:
		return nil
	case !shown:
		f.shown[target] = at.path
		return f.children(target, at)
	case !target.Has("properties") && len(branches(target)) == 0:
		return nil
	case path == "":
		return []string{"Has the fields of the top level."}
	default:
		return []string{"Has the fields of " + code(path) + "."}
	}
}

// variantLabels says for each branch of a union when its fields apply.
func (f *fields) variantLabels(variants []*jsontree.Value) []string {
	labels := make([]string, len(variants))
	var objects []*jsontree.Value
	var indexes []int // of objects in variants
	for i, variant := range variants {
		variant = cmp.Or(f.refs.Target(variant), variant)
		if len(variant.Get("properties").Members()) > 0 || schemadoc.HasType(variant, "object") {
			objects, indexes = append(objects, variant), append(indexes, i)
		}
	}
	if len(objects) < 2 {
		return labels
	}
	shared := discriminator(objects...)
	for i, object := range objects {
		label := fmt.Sprintf("In variant %d.", i+1)
		// If no one property tells all the variants apart, any constant of this one still helps a reader.
		if name := cmp.Or(shared, discriminator(object)); name != "" {
			value := schemadoc.OnlyValue(object.Get("properties").Get(name))
			label = "When " + code(name) + " is " + code(value.String()) + "."
		}
		labels[indexes[i]] = label
	}
	return labels
}

// discriminator returns a property, required or not, whose value tells the objects apart, or "".
func discriminator(objects ...*jsontree.Value) string {
	return schemadoc.Discriminator(objects, schemadoc.Keys(objects[0].Get("properties")), schemadoc.OnlyValue)
}

func (f *fields) typeName(schema *jsontree.Value, depth int) string {
	names := schemadoc.NullableTypes(schema)
	for i, name := range names {
		names[i] = f.containerName(name, schema, depth)
	}
	if len(names) == 0 && depth < maxNesting {
		names = f.impliedNames(schema, depth+1)
	}
	return cmp.Or(strings.Join(names, " or "), "any")
}

// impliedNames names the type of a schema that has no "type".
func (f *fields) impliedNames(schema *jsontree.Value, depth int) []string {
	var names []string
	add := func(name string) {
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	if target := f.refs.Target(schema); target != nil {
		add(f.typeName(target, depth))
	}
	for _, branch := range slices.Concat(branches(schema), schema.Get("allOf").Items()) {
		add(f.typeName(branch, depth))
	}
	for _, value := range schemadoc.AllowedValues(schema) {
		add(value.Kind().String())
	}
	return names
}

func (f *fields) containerName(name string, schema *jsontree.Value, depth int) string {
	positions, element := elements(schema)
	container := "array"
	switch {
	case name == "array" && len(positions) > 0:
		return "tuple"
	case name == "object" && len(schema.Get("properties").Members()) == 0:
		container, element = "map", schema.Get("additionalProperties")
	case name != "array":
		return escape(name)
	}
	if element.Kind() != jsontree.Object || depth >= maxNesting {
		return name
	}
	inner := f.typeName(element, depth+1)
	if strings.Contains(inner, " or ") {
		inner = "(" + inner + ")"
	}
	return container + " of " + inner
}

// keywords are the constraints that a row shows, each with the label that goes before its value.
var keywords = []struct{ key, label string }{
	{"default", "Default"},
	{"minimum", "At least"}, {"exclusiveMinimum", "More than"},
	{"maximum", "At most"}, {"exclusiveMaximum", "Less than"},
	{"multipleOf", "Multiple of"},
	{"minLength", "Minimum length"}, {"maxLength", "Maximum length"},
	{"minItems", "Minimum items"}, {"maxItems", "Maximum items"},
	{"format", "Format"}, {"contentEncoding", "Encoding"}, {"pattern", "Pattern"},
}

func (f *fields) constraints(schema *jsontree.Value, depth int) []string {
	if schema.Kind() != jsontree.Object || depth > maxNesting {
		return nil
	}
	notes := ownConstraints(schema)
	for _, part := range slices.Concat([]*jsontree.Value{f.refs.Target(schema)}, schema.Get("allOf").Items()) {
		notes = append(notes, f.constraints(part, depth+1)...)
	}
	notes = append(notes, f.alternatives(branches(schema), depth+1)...)
	_, rest := elements(schema)
	for _, part := range []struct {
		label  string
		schema *jsontree.Value
	}{{"Each item", rest}, {"Each key", schema.Get("propertyNames")}, {"Each value", schema.Get("additionalProperties")}} {
		if inner := f.constraints(part.schema, depth+1); len(inner) > 0 {
			notes = append(notes, part.label+": "+strings.Join(inner, " "))
		}
	}
	return notes
}

// alternatives describes the constraints of a union's branches, and says which branch each applies to.
func (f *fields) alternatives(variants []*jsontree.Value, depth int) []string {
	variants = slices.DeleteFunc(variants, func(v *jsontree.Value) bool { return v.Get("type").Text() == "null" })
	switch len(variants) {
	case 0:
		return nil
	case 1:
		return f.constraints(variants[0], depth)
	}
	var notes []string
	var values []*jsontree.Value
	enums := true
	for _, variant := range variants {
		allowed := schemadoc.AllowedValues(cmp.Or(f.refs.Target(variant), variant))
		values, enums = append(values, allowed...), enums && len(allowed) > 0
		if own := f.constraints(variant, depth); len(own) > 0 {
			notes = append(notes, "As "+f.typeName(variant, depth)+": "+strings.Join(own, " "))
		}
	}
	if enums {
		return []string{"One of " + literals(values) + "."}
	}
	return notes
}

func ownConstraints(schema *jsontree.Value) []string {
	schema = schemadoc.Modern(schema)
	var notes []string
	if schema.Get("deprecated").IsTrue() {
		notes = append(notes, "Deprecated.")
	}
	if values := schemadoc.AllowedValues(schema); len(values) == 1 {
		notes = append(notes, "Always "+literals(values)+".")
	} else if len(values) > 1 {
		notes = append(notes, "One of "+literals(values)+".")
	}
	for _, keyword := range keywords {
		switch value := schema.Get(keyword.key); {
		case value == nil:
		case value.Kind() == jsontree.String && keyword.key != "default":
			notes = append(notes, keyword.label+" "+code(value.Text())+".")
		default:
			notes = append(notes, keyword.label+" "+code(value.String())+".")
		}
	}
	if schema.Get("uniqueItems").IsTrue() {
		notes = append(notes, "No duplicates.")
	}
	if examples := schema.Get("examples").Items(); len(examples) > 0 {
		notes = append(notes, "For example "+literals(examples)+".")
	}
	return notes
}

// elements returns the schemas of a tuple's positions and of all other items, in either dialect.
func elements(schema *jsontree.Value) (positions []*jsontree.Value, rest *jsontree.Value) {
	schema = schemadoc.Modern(schema)
	return schema.Get("prefixItems").Items(), schema.Get("items")
}

func branches(schema *jsontree.Value) []*jsontree.Value {
	return schemadoc.Possible(slices.Concat(schema.Get("oneOf").Items(), schema.Get("anyOf").Items()))
}

func literals(values []*jsontree.Value) string {
	texts := make([]string, len(values))
	for i, value := range values {
		texts[i] = value.String()
	}
	return codeList(texts)
}

func join(path, name string) string {
	if path == "" {
		return name
	}
	return path + "." + name
}

func nonEmpty(texts []string) []string {
	return slices.DeleteFunc(texts, func(text string) bool { return text == "" })
}
