package emit

import (
	"slices"
	"strconv"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
	"github.com/mcpgen/mcpgen/internal/jsondoc/schemadoc"
	"github.com/mcpgen/mcpgen/internal/model"
)

func mapped[T any](items []T, code func(T) *jen.Statement) []jen.Code {
	codes := make([]jen.Code, len(items))
	for i, item := range items {
		codes[i] = code(item)
	}
	return codes
}

// stringLiteral uses backquotes where they spare escapes and can hold the text as it is.
func stringLiteral(text string) *jen.Statement {
	invisible := func(r rune) bool { return !strconv.IsPrint(r) }
	if strings.ContainsAny(text, `"\`) && strconv.CanBackquote(text) && !strings.ContainsFunc(text, invisible) {
		return jen.Id("`" + text + "`")
	}
	return jen.Lit(text)
}

func jsonLiteral(value *jsontree.Value) *jen.Statement { return stringLiteral(value.String()) }

func (n *names) stringList(texts []string) *jen.Statement {
	return jen.Index().Add(n.predeclared("string")).Values(mapped(texts, stringLiteral)...)
}

// onLines is the braces of a composite literal, with an element to a line.
func onLines(elements ...jen.Code) *jen.Statement {
	return jen.Custom(jen.Options{Open: "{", Close: "}", Separator: ",", Multi: true}, elements...)
}

// fields are the keyed elements of a struct literal, in order.
type fields []jen.Code

func (f *fields) add(name string, value jen.Code) { *f = append(*f, jen.Id(name).Op(":").Add(value)) }

// text adds a string, unless it is empty.
func (f *fields) text(name, value string) {
	if value != "" {
		f.add(name, stringLiteral(value))
	}
}

// flag adds a boolean, unless it is false.
func (n *names) flag(f *fields, name string, value bool) {
	if value {
		f.add(name, n.predeclared("true"))
	}
}

// literalKey lets a schema be shared only by uses of one type. Equal schemas of
// two types stay apart, so that editing one does not rearrange the file.
type literalKey struct {
	of   *model.Type
	text string
}

// schemaConstant refers to the constant that holds a schema.
func (g *generator) schemaConstant(baseName string, of *model.Type, schema *jsontree.Value) *jen.Statement {
	key := literalKey{of, schema.String()}
	name, declared := g.literals[key]
	if !declared {
		name = g.global(baseName)
		g.literals[key] = name
		g.declareLater(func() { g.declare(jen.Const().Id(name).Op("=").Add(schemaLiteral(schema))) })
	}
	return jen.Id(name)
}

// schemaLiteral is compact JSON, cut into one string for each property.
func schemaLiteral(schema *jsontree.Value) *jen.Statement {
	cutter := lineCutter{startsLine: map[*jsontree.Value]bool{}}
	schemadoc.Walk(schema, func(node *schemadoc.Node) {
		isVariant := node.Key != "" && node.Schema.Has("properties")
		cutter.startsLine[node.Schema] = node.Keyword == "properties" || node.Keyword == "$defs" || isVariant
	})
	cutter.value(schema)
	cutter.cut()
	return concatenation(mapped(cutter.lines, stringLiteral))
}

// concatenation adds up one or more strings, each on a line. Many go in
// parenthesised groups: gofmt's time is the square of a chain's length, and the
// parser limits its depth.
func concatenation(operands []jen.Code) *jen.Statement {
	const maxChain = 500
	if len(operands) > maxChain {
		groups := slices.Collect(slices.Chunk(operands, maxChain))
		return concatenation(mapped(groups, func(group []jen.Code) *jen.Statement { return jen.Parens(concatenation(group)) }))
	}
	sum := jen.Add(operands[0])
	for _, operand := range operands[1:] {
		sum.Op("+").Line().Add(operand)
	}
	return sum
}

type lineCutter struct {
	startsLine map[*jsontree.Value]bool
	lines      []string
	line       strings.Builder
}

func (c *lineCutter) cut() {
	c.lines = append(c.lines, c.line.String())
	c.line.Reset()
}

func (c *lineCutter) value(v *jsontree.Value) {
	switch v.Kind() {
	case jsontree.Object:
		c.line.WriteByte('{')
		entry := c.entries()
		for _, member := range v.Members() {
			entry(jsontree.Quote(member.Key)+":", member.Value)
		}
		c.line.WriteByte('}')
	case jsontree.Array:
		c.line.WriteByte('[')
		entry := c.entries()
		for _, item := range v.Items() {
			entry("", item)
		}
		c.line.WriteByte(']')
	default:
		c.line.WriteString(v.String())
	}
}

// entries returns a function that writes each entry of one object or array.
// What follows an entry that took several lines starts a line too.
func (c *lineCutter) entries() func(key string, v *jsontree.Value) {
	first, lastWasCut := true, false
	return func(key string, v *jsontree.Value) {
		if !first {
			c.line.WriteByte(',')
		}
		if lastWasCut || c.startsLine[v] {
			c.cut()
		}
		before := len(c.lines)
		c.line.WriteString(key)
		c.value(v)
		first, lastWasCut = false, len(c.lines) > before
	}
}
