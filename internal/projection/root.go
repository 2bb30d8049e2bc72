package projection

import (
	"slices"
	"strings"

	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
	"github.com/mcpgen/mcpgen/internal/jsondoc/schemadoc"
)

// RootCombinators returns the keywords that hosts refuse or delete at the root of an input.
func RootCombinators() []string {
	return []string{"oneOf", "anyOf", "allOf", "not", "if", "then", "else", "enum", "const"}
}

// flattenRoot makes the root a plain object with properties. Arguments are always an object, so adding
// "type": "object" refuses no valid call.
func flattenRoot(d *document) {
	flatten(d.root)
	d.root.Set("type", jsontree.NewString("object"))
	if d.root.Get("properties").Kind() != jsontree.Object {
		d.root.Set("properties", jsontree.NewObject())
	}
	if d.root.Get("required").Kind() != jsontree.Array {
		d.root.Delete("required")
	}
}

func flatten(schema *jsontree.Value) {
	absorbAllOf(&Node{Schema: schema})
	for _, keyword := range []string{"oneOf", "anyOf"} {
		branches := slices.DeleteFunc(schemadoc.Take(schema, keyword).Get(keyword).Items(), func(branch *jsontree.Value) bool {
			return branch.IsFalse() || branch.Has("type") && !schemadoc.HasType(branch, "object")
		})
		if len(branches) > 0 {
			schemadoc.Conjoin(schema, joinBranches(schema, keyword, branches))
			schemadoc.MergeAllOf(schema)
			absorbAllOf(&Node{Schema: schema})
		}
	}
	moveToDescription(schema, RootCombinators()...)
}

// joinBranches returns one object schema with the properties of every branch. It says which properties
// go together in their descriptions, or in the parent's.
func joinBranches(parent *jsontree.Value, keyword string, branches []*jsontree.Value) *jsontree.Value {
	for _, branch := range branches {
		flatten(branch)
	}
	tag := discriminator(branches)
	names, uses := propertyUses(branches, tag)
	var properties []jsontree.Member
	for _, name := range names {
		joined := joinSchemas(uses[name].schemas)
		if header := uses[name].schemas[0].Get(headerKeyword); header != nil && joined.Has("type") {
			joined.Set(headerKeyword, header)
		}
		if joined.Kind() == jsontree.Object && tag != "" {
			note(joined, uses[name].facts(tag, len(branches))...)
		}
		properties = append(properties, jsontree.Member{Key: name, Value: joined})
	}
	note(parent, branchFacts(keyword, tag, branches)...)

	joined := object("properties", jsontree.NewObject(properties...))
	if required := schemadoc.RequiredByAll(branches); len(required) > 0 {
		joined.Set("required", jsontree.NewStrings(required...))
	}
	if !slices.ContainsFunc(branches, func(b *jsontree.Value) bool {
		return !b.Get("additionalProperties").IsFalse() || b.Has("patternProperties")
	}) {
		joined.Set("additionalProperties", jsontree.NewBool(false))
	} else if slices.ContainsFunc(branches, declaresEntries) {
		joined.Set("additionalProperties", jsontree.NewObject())
	}
	return joined
}

// use records which branches declare a property.
type use struct {
	schemas            []*jsontree.Value
	required, optional []string // the branches' tags
}

func propertyUses(branches []*jsontree.Value, tag string) (names []string, uses map[string]*use) {
	uses = map[string]*use{}
	for _, branch := range branches {
		required, value := schemadoc.SetOf(branch.Get("required").Strings()), tagValue(branch, tag).String()
		for _, m := range branch.Get("properties").Members() {
			if uses[m.Key] == nil {
				names, uses[m.Key] = append(names, m.Key), &use{}
			}
			u := uses[m.Key]
			u.schemas = append(u.schemas, m.Value)
			if required[m.Key] {
				u.required = append(u.required, value)
			} else {
				u.optional = append(u.optional, value)
			}
		}
	}
	return names, uses
}

func (u *use) facts(tag string, branches int) []string {
	var list []string
	if len(u.required) > 0 && len(u.required) < branches {
		list = append(list, "required when "+tag+" is "+strings.Join(u.required, " or "))
	}
	if len(u.optional) > 0 && len(u.optional) < branches {
		list = append(list, "optional when "+tag+" is "+strings.Join(u.optional, " or "))
	}
	return list
}

// branchFacts describes in text whatever the branches have other than their properties.
func branchFacts(keyword, tag string, branches []*jsontree.Value) []string {
	var list []string
	for _, branch := range branches {
		rest := constraints(branch)
		rest.Delete("type", "properties", "required", "additionalProperties")
		if declaresEntries(branch) {
			rest.Set("additionalProperties", branch.Get("additionalProperties"))
		}
		said := facts(rest)
		if description := branch.Get("description").Text(); description != "" {
			said = slices.Insert(said, 0, strings.TrimSuffix(description, "."))
		}
		switch {
		case tag == "":
			names := branch.Get("required").Strings()
			for _, name := range schemadoc.Optional(branch) {
				names = append(names, name+"?")
			}
			list = append(list, strings.Join(slices.Insert(said, 0, "{"+strings.Join(names, ", ")+"}"), " "))
		case len(said) > 0:
			list = append(list, tag+" "+tagValue(branch, tag).String()+": "+strings.Join(said, ", "))
		}
	}
	switch {
	case len(list) == 0:
		return nil
	case tag != "":
		return []string{strings.Join(list, "; ")}
	case keyword == "oneOf":
		return []string{"give exactly one of: " + strings.Join(list, "; ")}
	}
	return []string{"give at least one of: " + strings.Join(list, "; ")}
}

// discriminator returns a required property whose value tells the branches apart, or "".
func discriminator(branches []*jsontree.Value) string {
	return schemadoc.Discriminator(branches, schemadoc.RequiredByAll(branches), schemadoc.OnlyValue)
}

// tagValue returns the only value that a property can have, or nil.
func tagValue(branch *jsontree.Value, name string) *jsontree.Value {
	return schemadoc.OnlyValue(branch.Get("properties").Get(name))
}

// joinSchemas returns a schema that accepts what any of the given ones does.
func joinSchemas(schemas []*jsontree.Value) *jsontree.Value {
	if schemas = schemadoc.Distinct(schemas); len(schemas) == 1 {
		return schemas[0]
	}
	var values, shapes, bare, descriptions, defaults []*jsontree.Value
	enums := true
	for _, s := range schemas {
		enums = enums && len(schemadoc.AllowedValues(s)) > 0
		values = append(values, schemadoc.AllowedValues(s)...)
		shape := constraints(s)
		shape.Delete("enum", "const")
		shapes, bare, defaults = append(shapes, shape), append(bare, constraints(s)), append(defaults, s.Get("default"))
		if s.Get("description").Text() != "" {
			descriptions = append(descriptions, s.Get("description"))
		}
	}
	var joined *jsontree.Value
	switch {
	case enums && len(schemadoc.Distinct(shapes)) == 1:
		joined = shapes[0].Set("enum", jsontree.NewArray(schemadoc.Distinct(values)...))
	case len(schemadoc.Distinct(bare)) == 1 && len(schemadoc.Distinct(defaults)) == 1 && bare[0].Kind() == jsontree.Object:
		joined = bare[0].Set("default", defaults[0])
	default:
		return union(schemas)
	}
	if len(descriptions) > 0 {
		texts := jsontree.NewArray(schemadoc.Distinct(descriptions)...).Strings()
		joined.Set("description", jsontree.NewString(strings.Join(texts, "\n")))
	}
	return joined
}
