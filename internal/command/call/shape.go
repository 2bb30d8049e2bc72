package call

import (
	"slices"

	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
	"github.com/mcpgen/mcpgen/internal/jsondoc/schemadoc"
)

// input reads values by a tool's input schema or a form's schema.
type input struct {
	root *jsontree.Value
	refs *schemadoc.Resolver
}

func newInput(root *jsontree.Value) input {
	if root == nil {
		root = jsontree.NewObject()
	}
	return input{root: root, refs: schemadoc.NewResolver(root)}
}

// shape is the schemas that may describe one value: its own, those that it
// refers to, and the branches of its unions.
type shape []*jsontree.Value

func (in input) shapeOf(schemas ...*jsontree.Value) shape {
	var s shape
	for seen := map[*jsontree.Value]bool{nil: true}; len(schemas) > 0; {
		next := schemas[0]
		schemas = schemas[1:]
		if !seen[next] {
			s, seen[next] = append(s, next), true
			schemas = append(slices.Clip(schemas), in.refs.Target(next))
			schemas = slices.Concat(schemas, next.Get("allOf").Items(), next.Get("anyOf").Items(), next.Get("oneOf").Items())
		}
	}
	return s
}

// all returns the values of a keyword.
func (s shape) all(keyword string) []*jsontree.Value {
	var values []*jsontree.Value
	for _, part := range s {
		if part.Has(keyword) {
			values = append(values, part.Get(keyword))
		}
	}
	return values
}

// types returns the JSON Schema types that the value may have. It is empty if the schemas do not say.
func (s shape) types() []string {
	var types []string
	for _, part := range s {
		own := schemadoc.NullableTypes(part)
		if len(own) == 0 {
			for _, value := range schemadoc.AllowedValues(part) {
				own = append(own, value.Kind().String())
			}
		}
		types = appendNew(types, own...)
	}
	return types
}

func (s shape) propertyNames() []string {
	var names []string
	for _, properties := range s.all("properties") {
		names = appendNew(names, schemadoc.Keys(properties)...)
	}
	return names
}

func appendNew(list []string, more ...string) []string {
	for _, item := range more {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}

// property returns the shape of one key of an object.
func (in input) property(object shape, key string) shape {
	var schemas []*jsontree.Value
	for _, properties := range object.all("properties") {
		schemas = append(schemas, properties.Get(key))
	}
	if named := in.shapeOf(schemas...); len(named) > 0 {
		return named
	}
	return in.shapeOf(object.all("additionalProperties")...)
}

func (in input) element(array shape) shape { return in.shapeOf(array.all("items")...) }
