package schema

import (
	"slices"
	"strings"

	"github.com/mcpgen/mcpgen/internal/diag"
	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
	"github.com/mcpgen/mcpgen/internal/jsondoc/pattern"
	"github.com/mcpgen/mcpgen/internal/jsondoc/schemadoc"
	"github.com/mcpgen/mcpgen/internal/model"
	"github.com/mcpgen/mcpgen/internal/shared/format"
)

// maxStepDigits is how many significant digits a multipleOf may have for the runtime to divide by it.
const maxStepDigits = 19

// given checks a schema from json=.
func (c *Checker) given(schema *jsontree.Value, pos diag.Position) {
	before := len(c.Diagnostics)
	if schema.IsFalse() {
		c.Diagnostics.Errorf(pos, "json=false allows no value; give the schema of what the type reads and writes")
	}
	c.enforceable(schema, pos, "json=: ")
	if c.Diagnostics[before:].HasErrors() {
		return
	}
	if _, err := compile(schema); err != nil {
		c.Diagnostics.Errorf(pos, "json= is not a valid JSON Schema (%s); correct that keyword", cause(err))
	}
}

// enforceable reports the keywords of a schema that generated code cannot check.
func (c *Checker) enforceable(schema *jsontree.Value, pos diag.Position, context string) {
	for _, member := range schema.Members() {
		keyword := model.KeywordNamed(member.Key)
		if keyword == nil || keyword.Role == model.Extension {
			c.unknownKeyword(member.Key, pos, context)
			continue
		}
		switch value := member.Value; keyword.Name {
		case "pattern":
			if _, err := pattern.ToGo(value.Text()); err != nil {
				c.Diagnostics.Errorf(pos, "%spattern %s: %v", context, value, err)
			}
		case "format":
			// A number's format, such as int64, only says how the number is stored.
			if !isOnlyNumeric(schema) {
				c.format(value.Text(), pos)
			}
		case "multipleOf":
			c.step(value, pos, context)
		}
		for _, subschema := range schemasIn(member.Value, keyword.Takes) {
			c.enforceable(subschema, pos, context)
		}
	}
}

func isOnlyNumeric(schema *jsontree.Value) bool {
	return (schemadoc.HasType(schema, "integer") || schemadoc.HasType(schema, "number")) &&
		!schemadoc.HasType(schema, "string")
}

// schemasIn returns the schemas that a keyword's value contains.
func schemasIn(value *jsontree.Value, operand model.Operand) []*jsontree.Value {
	switch operand {
	case model.SchemaOperand:
		return []*jsontree.Value{value}
	case model.SchemasOperand:
		return value.Items()
	case model.SchemaMapOperand:
		var schemas []*jsontree.Value
		for _, member := range value.Members() {
			schemas = append(schemas, member.Value)
		}
		return schemas
	default:
		return nil
	}
}

func (c *Checker) step(value *jsontree.Value, pos diag.Position, context string) {
	mantissa, _, _ := strings.Cut(strings.ToLower(value.String()), "e")
	digits := strings.Trim(strings.ReplaceAll(mantissa, ".", ""), "0")
	if step := value.Rat(); step == nil || step.Sign() <= 0 || len(digits) > maxStepDigits {
		c.Diagnostics.Errorf(pos, "%smultipleOf %s cannot be checked; use a positive number of at most %d significant digits",
			context, value, maxStepDigits)
	}
}

func (c *Checker) unknownKeyword(name string, pos diag.Position, context string) {
	if strings.HasPrefix(name, "x-") && name != "x-mcp-header" {
		return
	}
	known := model.KeywordNames(model.Assertion, model.Annotation)
	fix := diag.SuggestOr(name, known, "remove it, and check that in a Validate method")
	c.Diagnostics.Errorf(pos, "%smcpgen cannot enforce the keyword %q; %s", context, name, fix)
}

func (c *Checker) format(name string, pos diag.Position) {
	if slices.Contains(format.Names(), name) {
		return
	}
	// These are real formats of JSON Schema and OpenAPI, although they look like misspellings of enforced ones.
	standard := []string{"iri", "idn-email", "idn-hostname", "byte"}
	if closest := diag.Closest(name, format.Names()); closest != "" && !slices.Contains(standard, name) {
		c.Diagnostics.Errorf(pos, "unknown format %q; %s", name, diag.DidYouMean(closest))
		return
	}
	c.Diagnostics.Warnf(pos, "the format %q is advertised but not enforced; add a pattern, or use one of %s",
		name, strings.Join(format.Names(), ", "))
}
