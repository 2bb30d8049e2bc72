package parse

import (
	"slices"

	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
	"github.com/mcpgen/mcpgen/internal/jsondoc/schemadoc"
	"github.com/mcpgen/mcpgen/internal/model"
)

// pointee returns the type that t is encoded as, behind any pointers.
func pointee(t *model.Type) *model.Type {
	for t.Kind == model.Pointer || t.Kind == model.Mapped {
		t = t.Elem
	}
	return t
}

func isWrapper(t *model.Type) bool { return t.Is(model.Wrapper) }

func hasItems(t *model.Type) bool { return t.Is(model.HasItems) }

func isList(t *model.Type) bool { return t.Is(model.List) }

func isInteger(t *model.Type) bool { return t.Kind == model.Int || t.Kind == model.Uint }

func isNumber(t *model.Type) bool { return t.Is(model.Numeric) }

func isText(t *model.Type) bool { return t.Is(model.Textual) }

func isScalar(t *model.Type) bool { return t.Is(model.Scalar) }

// canComeFromString reports whether a value of t can be decoded from a string. Besides
// scalars, that covers types such as sql.NullInt64 and decimal.Decimal.
func canComeFromString(t *model.Type) bool {
	if t.Kind == model.SQLNull {
		return canComeFromString(pointee(t.Elem))
	}
	return isScalar(t) || listsString(t.Keywords.JSON)
}

// listsString reports whether string is among the types of a json= schema, or of one of its alternatives.
func listsString(schema *jsontree.Value) bool {
	alternatives := slices.Concat(schema.Get("anyOf").Items(), schema.Get("oneOf").Items())
	return schemadoc.HasType(schema, "string") || slices.ContainsFunc(alternatives, listsString)
}

// kindName says what t is, for use in a sentence.
func kindName(t *model.Type) string { return t.Noun() }

func (p *parser) nameOf(t *model.Type) string { return p.typeName(p.facts[t].typ) }
