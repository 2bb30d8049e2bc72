package parse

import "github.com/mcpgen/mcpgen/internal/model"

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

// kindName says what t is, for use in a sentence.
func kindName(t *model.Type) string { return t.Noun() }

func (p *parser) nameOf(t *model.Type) string { return p.typeName(p.facts[t].typ) }
