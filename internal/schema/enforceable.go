package schema

import (
	"slices"
	"strings"

	"github.com/mcpgen/mcpgen/internal/diag"
	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
	"github.com/mcpgen/mcpgen/internal/jsondoc/pattern"
	"github.com/mcpgen/mcpgen/internal/shared/format"
)

// Enforced lists the keywords for which checks are generated.
var Enforced = []string{
	"type", "enum", "const", "minimum", "exclusiveMinimum", "maximum", "exclusiveMaximum", "multipleOf",
	"minLength", "maxLength", "format", "pattern", "minItems", "maxItems", "uniqueItems", "prefixItems", "items",
	"required", "properties", "additionalProperties", "propertyNames", "minProperties", "maxProperties",
	"allOf", "anyOf", "oneOf", "not",
}

var annotations = []string{
	"title", "description", "default", "examples", "deprecated", "readOnly", "writeOnly", "$comment",
	"contentEncoding", "contentMediaType",
}

// maxStepDigits is the most significant digits of a multipleOf that the runtime divides by.
const maxStepDigits = 19

// given checks a schema from json=.
func (c *Checker) given(schema *jsontree.Value, pos diag.Position) {
	before := len(c.Diagnostics)
	if schema.IsFalse() {
		c.Diagnostics.Errorf(pos, "json=false allows no value; give the schema of what the type reads and writes")
	}
	if c.enforceable(schema, pos, "json=: "); c.Diagnostics[before:].HasErrors() {
		return
	}
	if _, err := compile(schema); err != nil {
		c.Diagnostics.Errorf(pos, "json= is not a valid JSON Schema (%s); correct that keyword", cause(err))
	}
}

// enforceable reports what the server could not hold a value to.
func (c *Checker) enforceable(schema *jsontree.Value, pos diag.Position, context string) {
	for _, member := range schema.Members() {
		var inner []*jsontree.Value
		switch keyword, value := member.Key, member.Value; keyword {
		case "pattern":
			if _, err := pattern.ToGo(value.Text()); err != nil {
				c.Diagnostics.Errorf(pos, "%spattern %s: %v", context, value, err)
			}
		case "format":
			c.format(value.Text(), pos)
		case "multipleOf":
			mantissa, _, _ := strings.Cut(strings.ToLower(value.String()), "e")
			digits := strings.Trim(strings.ReplaceAll(mantissa, ".", ""), "0")
			if step := value.Rat(); step == nil || step.Sign() <= 0 || len(digits) > maxStepDigits {
				c.Diagnostics.Errorf(pos, "%smultipleOf %s cannot be checked; use a positive number of at most %d significant digits", context, value, maxStepDigits)
			}
		case "items", "additionalProperties", "propertyNames", "not":
			inner = append(inner, value)
		case "prefixItems", "allOf", "anyOf", "oneOf":
			inner = value.Items()
		case "properties":
			for _, property := range value.Members() {
				inner = append(inner, property.Value)
			}
		default:
			c.otherKeyword(keyword, pos, context)
		}
		for _, subschema := range inner {
			c.enforceable(subschema, pos, context)
		}
	}
}

func (c *Checker) otherKeyword(keyword string, pos diag.Position, context string) {
	known := slices.Concat(Enforced, annotations)
	if slices.Contains(known, keyword) || strings.HasPrefix(keyword, "x-") && keyword != "x-mcp-header" {
		return
	}
	fix := "remove it, and check that in a Validate method"
	if closest := diag.Closest(keyword, known); closest != "" {
		fix = "did you mean " + closest + "?"
	}
	c.Diagnostics.Errorf(pos, "%smcpgen cannot enforce the keyword %q; %s", context, keyword, fix)
}

func (c *Checker) format(name string, pos diag.Position) {
	if slices.Contains(format.Names(), name) {
		return
	}
	// Real formats, of JSON Schema and OpenAPI, that are a letter or two from an enforced one.
	standard := []string{"iri", "idn-email", "idn-hostname", "byte"}
	if closest := diag.Closest(name, format.Names()); closest != "" && !slices.Contains(standard, name) {
		c.Diagnostics.Errorf(pos, "unknown format %q; did you mean %s?", name, closest)
		return
	}
	c.Diagnostics.Warnf(pos, "the format %q is advertised but not enforced; add a pattern, or use one of %s", name, strings.Join(format.Names(), ", "))
}
