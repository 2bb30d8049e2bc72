package schema

import (
	"errors"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"

	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
	"github.com/mcpgen/mcpgen/internal/jsondoc/pattern"
	"github.com/mcpgen/mcpgen/internal/jsondoc/schemadoc"
	"github.com/mcpgen/mcpgen/internal/sorted"
)

// Mismatches validates a value against a schema from any server, and returns a
// line such as "a.b: the maximum is 5" for each failure. It skips what it cannot
// check: a pattern that Go does not support, a whole schema that is
// invalid, or a value with a vast number.
func Mismatches(schema, value *jsontree.Value) []string {
	if !schemadoc.IsSchema(schema) {
		return nil
	}
	schema = schema.Clone()
	schemadoc.Walk(schema, func(n *schemadoc.Node) {
		if _, err := pattern.ToGo(n.Schema.Get("pattern").Text()); err != nil {
			n.Schema.Delete("pattern")
		}
	})
	compiled, err := compile(schema)
	if err != nil {
		return nil
	}
	failure, ok := errors.AsType[*jsonschema.ValidationError](validate(compiled, value))
	if !ok {
		return nil
	}
	return sorted.Distinct(mismatches(failure))
}

func mismatches(failure *jsonschema.ValidationError) []string {
	var lines []string
	for _, inner := range failure.Causes {
		lines = append(lines, mismatches(inner)...)
	}
	switch failure.ErrorKind.(type) {
	case *kind.AnyOf, *kind.OneOf:
		if len(lines) > 0 {
			return []string{strings.Join(slices.Compact(lines), "; or ")}
		}
	}
	if len(lines) > 0 {
		return lines
	}
	line := cause(&jsonschema.ValidationError{ErrorKind: failure.ErrorKind})
	if len(failure.InstanceLocation) > 0 {
		line = strings.Join(failure.InstanceLocation, ".") + ": " + line
	}
	return []string{line}
}
