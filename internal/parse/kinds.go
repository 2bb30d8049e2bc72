package parse

import "github.com/mcpgen/mcpgen/internal/model"

// pointee returns what t's pointers lead to.
func pointee(t *model.Type) *model.Type {
	for t.Kind == model.Pointer {
		t = t.Elem
	}
	return t
}

// isWrapper reports whether t only says that its Elem may be missing.
func isWrapper(t *model.Type) bool { return t.Kind == model.Pointer || t.Kind == model.Nullable }

func hasItems(t *model.Type) bool {
	return t.Kind == model.Slice || t.Kind == model.Array || t.Kind == model.Map
}

func isInteger(t *model.Type) bool { return t.Kind == model.Int || t.Kind == model.Uint }

// isNumber reports whether t travels as a JSON number.
func isNumber(t *model.Type) bool {
	return isInteger(t) && !t.ByName() || t.Kind == model.Float || t.Kind == model.Number || t.Kind == model.BigInt
}

// isText reports whether t travels as a JSON string that people can read.
func isText(t *model.Type) bool {
	switch t.Kind {
	case model.String, model.Time, model.Duration:
		return true
	case model.Text:
		return t.Keywords.JSON == nil || t.Keywords.JSON.Get("type").Text() == "string"
	default:
		return t.ByName()
	}
}

func isScalar(t *model.Type) bool { return t.Kind == model.Bool || isNumber(t) || isText(t) }

var kindNames = map[model.Kind]string{
	model.Bool:     "a boolean",
	model.Int:      "an integer",
	model.Uint:     "an integer",
	model.Float:    "a number",
	model.String:   "a string",
	model.Bytes:    "base64 text",
	model.Time:     "a time",
	model.Duration: "a duration",
	model.Number:   "a number",
	model.BigInt:   "an integer",
	model.Any:      "any JSON value",
	model.Raw:      "any JSON value",
	model.Text:     "a string",
	model.Custom:   "a type with its own JSON methods",
	model.Pointer:  "a pointer",
	model.Nullable: "a Nullable",
	model.Slice:    "a list",
	model.Array:    "an array of fixed length",
	model.Map:      "a map",
	model.Struct:   "a struct",
	model.Tuple:    "a tuple",
	model.Union:    "a union",
}

// kindName says what t is, for a sentence.
func kindName(t *model.Type) string {
	switch {
	case t.ByName():
		return "an enum that travels by name"
	case t.Kind == model.Union && t.Body.Discriminator == "":
		return "a union with no discriminator"
	}
	return kindNames[t.Kind]
}

func (p *parser) nameOf(t *model.Type) string { return p.typeName(p.facts[t].typ) }
