package emit

import (
	"math"

	"github.com/dave/jennifer/jen"

	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
	"github.com/mcpgen/mcpgen/internal/jsondoc/pattern"
	"github.com/mcpgen/mcpgen/internal/model"
)

// checked appends a method call to value, a wire.Value, for each assertion in a schema.
func (g *generator) checked(value *jen.Statement, keywords *jsontree.Value) *jen.Statement {
	if keywords.IsFalse() {
		return g.wire("Never").Call(value)
	}
	for _, keyword := range model.KeywordTable {
		if keyword.Role == model.Assertion && keywords.Has(keyword.Name) {
			value = g.check(value, keyword, keywords)
		}
	}
	return value
}

// check writes the check of one keyword. Unless it is listed here, that is a
// call of the method of wire.Value with the keyword's name.
func (g *generator) check(value *jen.Statement, keyword *model.Keyword, keywords *jsontree.Value) *jen.Statement {
	given := keywords.Get(keyword.Name)
	switch keyword.Name {
	case "const":
		return value.Dot("Enum").Call(jsonLiteral(given))
	case "pattern":
		return value.Dot("Pattern").Call(jen.Op("&").Add(g.pattern(given.Text())))
	case "allOf":
		for _, part := range given.Items() {
			value = g.checked(value, part)
		}
		return value
	case "properties":
		for _, property := range given.Members() {
			value.Dot("Property").Call(stringLiteral(property.Key), g.checkValue(property.Value))
		}
		return value
	case "additionalProperties":
		arguments := []jen.Code{g.checkValue(given)}
		for _, declared := range keywords.Get("properties").Members() {
			arguments = append(arguments, stringLiteral(declared.Key))
		}
		return value.Dot("AdditionalProperties").Call(arguments...)
	case "items":
		return g.checkItems(value, g.checkValue(given), keywords)
	case "prefixItems":
		if keywords.Has("items") {
			return value // the call for items covers both
		}
		return g.checkItems(value, g.predeclared("nil"), keywords)
	}
	if keyword.Takes == model.FlagOperand && !given.IsTrue() {
		return value
	}
	return value.Dot(camel(keyword.Name)).Call(g.operands(keyword.Takes, given)...)
}

func (g *generator) checkItems(value, rest *jen.Statement, keywords *jsontree.Value) *jen.Statement {
	prefix := mapped(keywords.Get("prefixItems").Items(), g.checkValue)
	return value.Dot("Items").Call(append([]jen.Code{rest}, prefix...)...)
}

// operands turns a keyword's value into the arguments of its method.
func (g *generator) operands(operand model.Operand, given *jsontree.Value) []jen.Code {
	//exhaustive:enforce
	switch operand {
	case model.TextOperand, model.NamesOperand:
		if given.Kind() == jsontree.String {
			return []jen.Code{stringLiteral(given.Text())}
		}
		return mapped(given.Strings(), stringLiteral)
	case model.NumberOperand, model.ValueOperand:
		return []jen.Code{jsonLiteral(given)}
	case model.ValuesOperand:
		return mapped(given.Items(), jsonLiteral)
	case model.CountOperand:
		// The cap makes the constant fit an int on every platform. No request is that long.
		if n, ok := given.Int(); ok && n < math.MaxInt32 {
			return []jen.Code{jen.Lit(n)}
		}
		return []jen.Code{jen.Lit(math.MaxInt32)}
	case model.SchemaOperand:
		return []jen.Code{g.checkValue(given)}
	case model.SchemasOperand:
		return mapped(given.Items(), g.checkValue)
	case model.FlagOperand, model.SchemaMapOperand:
	}
	return nil
}

// checkValue returns a schema's checks as a wire.Check.
func (g *generator) checkValue(keywords *jsontree.Value) *jen.Statement {
	if keywords.IsFalse() {
		return g.wire("Never")
	}
	return jen.Func().Add(g.checkFunc(keywords))
}

func (g *generator) checkFunc(keywords *jsontree.Value) *jen.Statement {
	signature := jen.Params(g.local("v").Add(g.wire("Value"))).Add(g.wire("Value"))
	return signature.Block(jen.Return(g.checked(g.local("v"), keywords)))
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
