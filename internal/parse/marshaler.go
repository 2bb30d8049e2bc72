package parse

import (
	"go/types"
	"slices"

	"github.com/mcpgen/mcpgen/internal/model"
)

// The methods that generated code calls, itself or through encoding/json.
const (
	marshalJSONTo     = "MarshalJSONTo"
	marshalJSON       = "MarshalJSON"
	appendText        = "AppendText"
	marshalText       = "MarshalText"
	unmarshalJSONFrom = "UnmarshalJSONFrom"
	unmarshalJSON     = "UnmarshalJSON"
	unmarshalText     = "UnmarshalText"
	validate          = "Validate"
	isZero            = "IsZero"
)

// signatures gives the parameters and results that each method must have to count.
var signatures = map[string]struct{ params, results []string }{
	marshalJSONTo:     {[]string{"*encoding/json/jsontext.Encoder"}, []string{"error"}},
	marshalJSON:       {nil, []string{"[]byte", "error"}},
	appendText:        {[]string{"[]byte"}, []string{"[]byte", "error"}},
	marshalText:       {nil, []string{"[]byte", "error"}},
	unmarshalJSONFrom: {[]string{"*encoding/json/jsontext.Decoder"}, []string{"error"}},
	unmarshalJSON:     {[]string{"[]byte"}, []string{"error"}},
	unmarshalText:     {[]string{"[]byte"}, []string{"error"}},
	validate:          {nil, []string{"error"}},
	isZero:            {nil, []string{"bool"}},
}

// methodPath returns the indexes that lead to a method of an addressable t: one
// for each embedded field, then the method's own. It is nil if t has no such method.
func methodPath(t types.Type, name string) []int {
	obj, index, _ := types.LookupFieldOrMethod(t, true, nil, name)
	method, ok := obj.(*types.Func)
	if !ok {
		return nil
	}
	got, want := method.Signature(), signatures[name]
	if got.Variadic() || !hasTypes(got.Params(), want.params) || !hasTypes(got.Results(), want.results) {
		return nil
	}
	return index
}

func hasTypes(tuple *types.Tuple, want []string) bool {
	return slices.EqualFunc(slices.Collect(tuple.Variables()), want, func(v *types.Var, name string) bool {
		if name == "[]byte" { // which can also be written []uint8
			return types.Identical(v.Type(), types.NewSlice(types.Typ[types.Byte]))
		}
		return types.Unalias(v.Type()).String() == name
	})
}

func hasMethod(t types.Type, name string) bool { return methodPath(t, name) != nil }

// declaresValidate reports whether t itself, and not a type that it embeds, has Validate() error.
func declaresValidate(t types.Type) bool {
	return len(methodPath(t, validate)) == 1 && !types.IsInterface(t)
}

func hasJSONMethod(t types.Type) bool {
	return firstMethod(t, marshalJSONTo, marshalJSON, unmarshalJSONFrom, unmarshalJSON) != ""
}

// firstMethod returns the first of the methods that t has, or "".
func firstMethod(t types.Type, names ...string) string {
	for _, name := range names {
		if hasMethod(t, name) {
			return name
		}
	}
	return ""
}

// textWriter returns the method by which encoding/json writes t as text, or "".
func (p *parser) textWriter(t types.Type) string {
	appends, marshals := methodPath(t, appendText), methodPath(t, marshalText)
	// If one type declares both, they give the same text, and MarshalText can be called directly.
	differs := appends != nil && (marshals == nil || !slices.Equal(appends[:len(appends)-1], marshals[:len(marshals)-1]))
	if differs && p.program.HasJSONv2() {
		return appendText
	}
	return firstMethod(t, marshalText)
}

// fillMarshaler gives node the kind that the marshal methods of t imply. It returns
// false if the structure of t decides its kind instead. hasSchema says that json=
// is about to be added.
func (p *parser) fillMarshaler(node *model.Type, t types.Type, hasSchema bool) bool {
	switch t.Underlying().(type) {
	case *types.Pointer, *types.Interface:
		return false
	}
	if !hasJSONMethod(t) {
		return p.fillText(node, t)
	}
	known := p.facts[node]
	writer, reader := firstMethod(t, marshalJSONTo, marshalJSON), firstMethod(t, unmarshalJSONFrom, unmarshalJSON)
	cannotRead := need{"has marshal methods but no UnmarshalJSON, so it cannot be an argument", needsFunction}
	if reader != "" || hasMethod(t, unmarshalText) {
		cannotRead = need{}
	}
	if hasSchema {
		p.fillCustom(node, t, writer, reader)
		known.needs[input] = cannotRead
		return true
	}

	// With no schema, the type can still be a result, and then only the method that writes it matters.
	filled := true
	switch {
	case writer == "":
		filled = p.textWriter(t) != "" && p.fillText(node, t)
	case !p.fillPromoted(node, t, writer):
		p.fillCustom(node, t, writer, reader)
	case reader != "" && isPromotedFrom(t, reader, methodPath(t, writer)[0]):
		known.original = node
		return true
	}
	known.original, known.needs[input] = node, cannotRead
	if cannotRead.cause == "" {
		known.needs[input] = need{"reads its own JSON, and mcpgen does not guess its shape", needsSchema}
	}
	return filled
}

// standardCodec is the codec of package wire that goes through encoding/json.
const standardCodec = "Standard"

func (p *parser) fillCustom(node *model.Type, t types.Type, writer, reader string) {
	node.Kind = model.Custom
	node.Validate = hasMethod(t, validate) // with no Body, a promoted method counts too
	if writer != marshalJSON {
		node.Encoder = standardCodec
	}
	if reader != unmarshalJSON {
		node.Decoder = standardCodec
	}
	if writer == "" && p.textWriter(t) == "" && isOpaque(t) {
		p.facts[node].needs[output] = need{"has marshal methods but no MarshalJSON, so it cannot be a result", needsFunction}
	}
}

// isOpaque reports whether t is a struct of which encoding/json would write nothing.
func isOpaque(t types.Type) bool {
	body, ok := t.Underlying().(*types.Struct)
	return ok && !slices.ContainsFunc(slices.Collect(body.Fields()), func(v *types.Var) bool {
		return v.Exported() || v.Embedded()
	})
}

// fillText gives node the kind Text, if t has a method that reads or writes text.
func (p *parser) fillText(node *model.Type, t types.Type) bool {
	writer, reads := p.textWriter(t), hasMethod(t, unmarshalText)
	if writer == "" && !reads {
		return false
	}
	node.Kind, node.Validate = model.Text, hasMethod(t, validate)
	known := p.facts[node]
	switch {
	case writer == appendText:
		node.Encoder = standardCodec
	case writer == "" && isStringBased(t):
		node.Encoder = model.String.Info().Codec
	case writer == "":
		known.needs[output] = need{"has marshal methods but no MarshalText, so it cannot be a result", needsFunction}
	}
	if !reads {
		known.needs[input] = need{"has marshal methods but no UnmarshalText, so it cannot be an argument", needsFunction}
	}
	return true
}

// fillPromoted encodes t as its embedded field, if the method that writes t comes from that field.
func (p *parser) fillPromoted(node *model.Type, t types.Type, writer string) bool {
	path := methodPath(t, writer)
	if len(path) == 1 || node.Go.Hidden {
		return false
	}
	embedded := t.Underlying().(*types.Struct).Field(path[0])
	if !p.canSelect(embedded) || p.goType(embedded.Type()).Hidden {
		return false
	}
	node.Kind, node.Conversion = model.Mapped, &model.Conversion{Field: embedded.Name()}
	node.Elem, node.Validate = p.resolve(embedded.Type()), declaresValidate(t)
	node.Optional = canBeAbsent(node.Elem)
	return true
}

func isPromotedFrom(t types.Type, method string, field int) bool {
	path := methodPath(t, method)
	return len(path) > 1 && path[0] == field
}
