package emit

import (
	"math"

	"github.com/dave/jennifer/jen"

	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
	"github.com/mcpgen/mcpgen/internal/jsondoc/pattern"
	"github.com/mcpgen/mcpgen/internal/model"
	"github.com/mcpgen/mcpgen/internal/schema"
)

// checked chains onto value, a wire.Value, the checks of a schema's keywords.
func (g *generator) checked(value *jen.Statement, keywords *jsontree.Value) *jen.Statement {
	if keywords.IsFalse() {
		return g.wire("Never").Call(value)
	}
	for _, keyword := range schema.Enforced {
		if keywords.Has(keyword) {
			value = g.check(value, keyword, keywords)
		}
	}
	return value
}

func (g *generator) check(value *jen.Statement, keyword string, keywords *jsontree.Value) *jen.Statement {
	given := keywords.Get(keyword)
	call := func(arguments ...jen.Code) *jen.Statement { return value.Dot(camel(keyword)).Call(arguments...) }
	switch keyword {
	case "type", "format", "required":
		if given.Kind() == jsontree.String {
			return call(stringLiteral(given.Text()))
		}
		return call(mapped(given.Strings(), stringLiteral)...)
	case "enum":
		return call(mapped(given.Items(), jsonLiteral)...)
	case "const":
		return value.Dot("Enum").Call(jsonLiteral(given))
	case "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf":
		return call(jsonLiteral(given))
	case "minLength", "maxLength", "minItems", "maxItems", "minProperties", "maxProperties":
		// No request is this long, and the constant fits an int on every platform.
		if n, ok := given.Int(); ok && n < math.MaxInt32 {
			return call(jen.Lit(n))
		}
		return call(jen.Lit(math.MaxInt32))
	case "pattern":
		return call(jen.Op("&").Add(g.pattern(given.Text())))
	case "uniqueItems":
		if given.IsTrue() {
			return call()
		}
		return value
	case "propertyNames", "not":
		return call(g.checkValue(given))
	case "anyOf", "oneOf":
		return call(mapped(given.Items(), g.checkValue)...)
	}
	return g.checkParts(value, keyword, keywords)
}

// checkParts writes the keywords that depend on their neighbours, or take several calls.
func (g *generator) checkParts(value *jen.Statement, keyword string, keywords *jsontree.Value) *jen.Statement {
	given := keywords.Get(keyword)
	switch {
	case keyword == "allOf":
		for _, part := range given.Items() {
			value = g.checked(value, part)
		}
	case keyword == "properties":
		for _, property := range given.Members() {
			value.Dot("Property").Call(stringLiteral(property.Key), g.checkValue(property.Value))
		}
	case keyword == "additionalProperties":
		declared := mapped(keywords.Get("properties").Members(), func(m jsontree.Member) *jen.Statement { return stringLiteral(m.Key) })
		value.Dot("AdditionalProperties").Call(append([]jen.Code{g.checkValue(given)}, declared...)...)
	case keyword == "items":
		value.Dot("Items").Call(append([]jen.Code{g.checkValue(given)}, mapped(keywords.Get("prefixItems").Items(), g.checkValue)...)...)
	case keyword == "prefixItems" && !keywords.Has("items"):
		value.Dot("Items").Call(append([]jen.Code{g.predeclared("nil")}, mapped(given.Items(), g.checkValue)...)...)
	}
	return value
}

// checkValue returns a schema's checks as a wire.Check.
func (g *generator) checkValue(keywords *jsontree.Value) *jen.Statement {
	if keywords.IsFalse() {
		return g.wire("Never")
	}
	return jen.Func().Add(g.checkFunc(keywords))
}

func (g *generator) checkFunc(keywords *jsontree.Value) *jen.Statement {
	return jen.Params(g.local("v").Add(g.wire("Value"))).Add(g.wire("Value")).Block(jen.Return(g.checked(g.local("v"), keywords)))
}

// ownCheck refers to the function that checks t's json= schema.
func (g *generator) ownCheck(t *model.Type) *jen.Statement {
	source := t.Keywords.JSON.String()
	if g.checks[source] == "" {
		name := g.global("mcpCheck" + digest(source))
		g.checks[source] = name
		g.declareIn(checkSection, name, func() { g.declare(jen.Func().Id(name).Add(g.checkFunc(t.Keywords.JSON))) })
	}
	return jen.Id(g.checks[source])
}

// pattern refers to the wire.Pattern for a source that the schema stage has accepted.
func (g *generator) pattern(source string) *jen.Statement {
	if g.patterns[source] == "" {
		name := g.global("mcpPattern" + digest(source))
		g.patterns[source] = name
		var f fields
		f.text("Source", source)
		if goSyntax, _ := pattern.ToGo(source); goSyntax != source {
			f.text("Go", goSyntax)
		}
		g.declareIn(checkSection, name, func() { g.declare(jen.Var().Id(name).Op("=").Add(g.wire("Pattern")).Values(f...)) })
	}
	return jen.Id(g.patterns[source])
}
