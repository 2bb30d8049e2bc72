package importer

import (
	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
	"github.com/mcpgen/mcpgen/internal/jsondoc/schemadoc"
	"github.com/mcpgen/mcpgen/internal/model"
	"github.com/mcpgen/mcpgen/internal/schema"
)

// The functions in this file ask the generator's checker, so that import never writes a keyword that
// the generator would refuse.

func passes(kind model.Kind, keywords model.Keywords) bool {
	var checker schema.Checker
	checker.Type(&model.Type{Kind: kind, Bits: 64, Go: &model.GoType{}, Keywords: keywords})
	checker.Finish()
	return !checker.Diagnostics.HasErrors()
}

// isEnforced reports whether json= accepts a schema.
func isEnforced(s *jsontree.Value) bool { return passes(model.Raw, model.Keywords{JSON: s}) }

// isValidKeyword reports whether a keyword with this value can be written in //mcp:schema.
func isValidKeyword(keyword string, value *jsontree.Value) bool {
	return value != nil && value.String() != `""` && isEnforced(jsontree.NewObject().Set(keyword, value))
}

// boundsFit reports whether a schema's bounds are valid for a kind of type, and allow at least one value.
func boundsFit(kind model.Kind, s *jsontree.Value) bool {
	count := func(keyword string) *int {
		if n, ok := s.Get(keyword).Int(); ok {
			return &n
		}
		return nil
	}
	switch kind {
	case model.Int, model.Float:
		return passes(kind, model.Keywords{
			Minimum: s.Get("minimum"), ExclusiveMinimum: s.Get("exclusiveMinimum"),
			Maximum: s.Get("maximum"), ExclusiveMaximum: s.Get("exclusiveMaximum"),
		})
	case model.String:
		return passes(kind, model.Keywords{MinLength: count("minLength"), MaxLength: count("maxLength")})
	default:
		return passes(model.Raw, model.Keywords{MinItems: count("minItems"), MaxItems: count("maxItems")})
	}
}

// accepts reports whether the imported schema is known to accept all of the values.
func (c *converter) accepts(s *jsontree.Value, values ...*jsontree.Value) bool {
	if len(values) == 1 && values[0].Kind() == jsontree.Null && withoutNull(s) != nil {
		return true
	}
	kept, lost := c.enforceable(schemadoc.Without(s, annotationKeywords...))
	for _, value := range values {
		// The Go type may check more than kept does, for example in a recursive list or object.
		nested := len(value.Items())+len(value.Members()) > 0
		if constrains(lost) && (nested || !kept.Has("type") || schemadoc.HasAny(lost, "anyOf", "oneOf", "allOf")) {
			return false
		}
	}
	return passes(model.Raw, model.Keywords{JSON: kept, Examples: values})
}
