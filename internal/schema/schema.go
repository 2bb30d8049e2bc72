// Package schema turns the model's types into exact JSON Schema 2020-12, and
// checks that their keywords, defaults and examples make sense together.
package schema

import (
	"github.com/mcpgen/mcpgen/internal/diag"
	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
	"github.com/mcpgen/mcpgen/internal/model"
)

// Schema is a root schema, with the source position of its parts.
type Schema struct {
	JSON *jsontree.Value
	// Places maps the schema of each property and tuple position to its Go field's position.
	Places map[*jsontree.Value]diag.Position
}

// use is what a schema is for.
type use uint8

const (
	forInput use = iota
	forOutput
	forForm
	// forExample is like forInput, but also states the range of each integer type. Defaults are checked against it.
	forExample
)

type builder struct {
	use    use
	defs   *definitions
	places map[*jsontree.Value]diag.Position
}

func newBuilder(u use, root *model.Type) *builder {
	return &builder{use: u, defs: planDefinitions(root), places: map[*jsontree.Value]diag.Position{}}
}

// Input returns the schema of a handler's arguments, which may be nil.
func Input(args *model.Type) Schema {
	if args == nil {
		return Schema{JSON: asRoot(typed("object"))}
	}
	b := newBuilder(forInput, args)
	root := asRoot(b.inline(args.Encoded()))
	// The tool's own description says what its arguments are for.
	root.Delete("description")
	return b.finish(root)
}

// Output returns the schema of a tool's structured result.
func Output(h *model.Handler) Schema {
	result := h.Value.NonNil()
	b := newBuilder(forOutput, result)
	if !h.WrapsResult() {
		return b.finish(addTruncated(asRoot(b.inline(result.Encoded())), &h.View))
	}
	root := typed("object").
		Set("properties", jsontree.NewObject().Set(model.ResultKey, b.schema(result))).
		Set("required", jsontree.NewStrings(model.ResultKey))
	return b.finish(addTruncated(root, &h.View))
}

// Form returns the requestedSchema of an elicitation.
func Form(form *model.Type) *jsontree.Value {
	root := asRoot(newBuilder(forForm, form).inline(form))
	root.Delete("description", "additionalProperties", "deprecated")
	return root
}

func asRoot(schema *jsontree.Value) *jsontree.Value {
	schema.Delete("title", "default", "examples")
	root := typed("object").Set("description", schema.Get("description")).Set("properties", jsontree.NewObject())
	for _, member := range schema.Members() {
		root.Set(member.Key, member.Value)
	}
	return root
}

func (b *builder) finish(root *jsontree.Value) Schema {
	defs := jsontree.NewObject()
	for t := b.defs.next(); t != nil; t = b.defs.next() {
		defs.Set(b.defs.names[t], b.inline(t))
	}
	if len(defs.Members()) > 0 {
		root.Set("$defs", defs)
	}
	return Schema{JSON: root, Places: b.places}
}

// schema returns the schema of t, or a reference to it.
func (b *builder) schema(t *model.Type) *jsontree.Value {
	name := b.defs.use(t.Shared())
	if name == "" {
		return b.inline(t)
	}
	reference := jsontree.NewObject().Set("$ref", jsontree.NewString("#/$defs/"+name))
	b.annotate(reference, t)
	if t.Keywords.Description == t.Shared().Keywords.Description {
		reference.Delete("description")
	}
	return reference
}

// inline returns the schema of t itself, never a reference to it.
func (b *builder) inline(t *model.Type) *jsontree.Value {
	if b.use == forOutput {
		t = t.InResult()
	}
	switch {
	case t.Is(model.Wrapper):
		return b.shape(t)
	case t.Keywords.JSON != nil:
		given := t.Keywords.JSON.Clone()
		if given.Kind() != jsontree.Object {
			given = jsontree.NewObject()
		}
		return b.annotate(given, t)
	case b.use == forOutput && t.AllowsNumbers():
		either := jsontree.NewArray(b.constrain(b.shape(t), t), typed("integer"))
		return b.annotate(jsontree.NewObject().Set("anyOf", either), t)
	}
	return b.annotate(b.constrain(b.shape(t), t), t)
}

func typed(name string) *jsontree.Value {
	return jsontree.NewObject().Set("type", jsontree.NewString(name))
}

// orNull widens a schema to take null as well.
func orNull(schema *jsontree.Value) *jsontree.Value {
	bare, annotations := jsontree.NewObject(), jsontree.NewObject()
	combines := false
	for _, member := range schema.Members() {
		if keyword := model.KeywordNamed(member.Key); keyword.Stored() && keyword.Role == model.Annotation {
			annotations.Set(member.Key, member.Value)
			continue
		}
		switch member.Key {
		case "$ref", "anyOf", "oneOf", "not", "const", "allOf":
			combines = true
		}
		bare.Set(member.Key, member.Value)
	}
	name := schema.Get("type").Text()
	switch {
	case len(bare.Members()) == 0:
		return schema
	case name != "" && name != "null" && !combines:
		if values := schema.Get("enum"); values != nil {
			values.Append(jsontree.NewNull())
		}
		return schema.Set("type", jsontree.NewStrings(name, "null"))
	}
	either := jsontree.Member{Key: "anyOf", Value: jsontree.NewArray(bare, typed("null"))}
	return jsontree.NewObject(append([]jsontree.Member{either}, annotations.Members()...)...)
}
