package emit

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
	"github.com/mcpgen/mcpgen/internal/jsondoc/schemadoc"
)

//go:noinline
func mapped[T any](items []T, code func(T) *jen.Statement) []jen.Code {
	codes := make([]jen.Code, len(items))
	for i, item := range items {
		codes[i] = code(item)
	}
	return codes
}

// stringLiteral uses backquotes if that avoids escapes and they can hold the text unchanged.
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

// onLines writes the braces of a composite literal, with each element on its own line.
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

// schemaConstants returns a function that declares a constant for a schema of
// one tool, and refers to it. Profiles that give the same schema share a
// constant. Tools never do, since it would be named after one of them.
func (g *generator) schemaConstants() func(baseName string, schema *jsontree.Value) *jen.Statement {
	declared := map[string]string{}
	return func(baseName string, schema *jsontree.Value) *jen.Statement {
		text := schema.String()
		if declared[text] == "" {
			name := g.global(baseName)
			declared[text] = name
			g.declareLater(func() { g.declare(jen.Const().Id(name).Op("=").Add(schemaLiteral(schema))) })
		}
		return jen.Id(declared[text])
	}
}

// lineWidth is the most bytes of text on a line, where spaces allow.
const lineWidth = 100

// sentence matches up to the end of a sentence or of a line, in plain text or inside a JSON string.
var sentence = regexp.MustCompile(`(?s).+?(?:\. |\n+|(?:\\n)+|$)`)

// splitLong cuts a text that is too long for a line. Each sentence starts a
// line, so that editing one leaves the lines of the others as they are.
func splitLong(text string) []string {
	if len(text) <= lineWidth {
		return []string{text}
	}
	var lines []string
	for _, rest := range sentence.FindAllString(text, -1) {
		line := ""
		for word := range strings.SplitAfterSeq(rest, " ") {
			if line != "" && word != "" && len(line)+len(word) > lineWidth {
				lines, line = append(lines, line), ""
			}
			line += word
		}
		lines = append(lines, line)
	}
	return lines
}

// proseLiteral is a string literal that takes several lines if the text is long.
func proseLiteral(text string) *jen.Statement {
	return concatenation(mapped(splitLong(text), stringLiteral))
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

// concatenation joins one or more strings with +, each on its own line. A long
// chain is split into groups in parentheses, because gofmt takes quadratic time on
// it and the parser limits its depth.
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
	c.lines = append(c.lines, splitLong(c.line.String())...)
	c.line.Reset()
}

func (c *lineCutter) value(v *jsontree.Value) {
	switch v.Kind() {
	case jsontree.Object:
		c.container('{', v.Members(), '}')
	case jsontree.Array:
		items := make([]jsontree.Member, len(v.Items()))
		for i, item := range v.Items() {
			items[i].Value = item
		}
		c.container('[', items, ']')
	default:
		c.line.WriteString(v.String())
	}
}

// container writes an object or an array. If its entries start lines, so does
// its closing bracket, as in indented JSON.
func (c *lineCutter) container(open byte, entries []jsontree.Member, end byte) {
	c.line.WriteByte(open)
	onLines := false
	for i, entry := range entries {
		if i > 0 {
			c.line.WriteByte(',')
		}
		onLines = onLines || c.startsLine[entry.Value]
		if onLines {
			c.cut()
		}
		if open == '{' {
			c.line.WriteString(jsontree.Quote(entry.Key) + ":")
		}
		c.value(entry.Value)
	}
	if onLines {
		c.cut()
	}
	c.line.WriteByte(end)
}
