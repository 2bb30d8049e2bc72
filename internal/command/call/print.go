package call

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/mcpgen/mcpgen/internal/contract"
	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
	"github.com/mcpgen/mcpgen/internal/jsondoc/schemadoc"
	"github.com/mcpgen/mcpgen/internal/text"
)

// formatResult returns a result's blocks, and its structured content unless a text block repeats that.
func formatResult(result *jsontree.Value, asJSON bool) string {
	if asJSON {
		return string(result.Indented())
	}
	var b strings.Builder
	structured := result.Get("structuredContent")
	// SDKs wrap a result that is not an object as {"result": …}, and send the bare value as text.
	wrapped := len(structured.Members()) == 1 && structured.Has("result")
	shown := structured == nil
	for _, block := range result.Get("content").Items() {
		content := formatBlock(block)
		if block.Get("type").Text() == "text" && structured != nil {
			value, err := jsontree.Parse([]byte(content))
			repeats := err == nil && schemadoc.Same(value, structured)
			if repeats {
				content = string(structured.Indented())
			}
			shown = shown || repeats || wrapped
		}
		b.WriteString(strings.TrimSuffix(content, "\n") + "\n")
	}
	if !shown {
		b.Write(structured.Indented())
	}
	return b.String()
}

// formatBlock returns the text of a content block, or a one-line summary if it is binary.
func formatBlock(block *jsontree.Value) string {
	kind := block.Get("type").Text()
	if kind == "text" {
		return block.Get("text").Text()
	}
	body := cmp.Or(block.Get("resource"), block)
	facts := []string{kind, body.Get("uri").Text(), body.Get("mimeType").Text()}
	if data := cmp.Or(body.Get("data"), body.Get("blob")); data != nil {
		size := base64.RawStdEncoding.DecodedLen(len(strings.TrimRight(data.Text(), "=")))
		facts = append(facts, fmt.Sprintf("%d bytes", size))
	}
	facts = slices.DeleteFunc(facts, func(fact string) bool { return fact == "" })
	// The length is limited because a data: URI holds the content itself.
	return fmt.Sprintf("[%.300s]\n%s", text.Printable(strings.Join(facts, ", ")), body.Get("text").Text())
}

func formatTools(tools []contract.Entry, asJSON bool) string {
	if asJSON {
		list := jsontree.NewArray()
		for _, tool := range tools {
			list.Append(tool.JSON)
		}
		return string(jsontree.NewObject().Set("tools", list).Indented())
	}
	if len(tools) == 0 {
		return "The server has no tools.\n"
	}
	var b strings.Builder
	table := tabwriter.NewWriter(&b, 0, 0, 2, ' ', 0)
	for _, tool := range tools {
		fmt.Fprintf(table, "%s\t%s\n", text.Printable(tool.Name()), summary(tool.JSON.Get("description").Text()))
	}
	_ = table.Flush() // A strings.Builder never fails.
	return b.String()
}

// summary returns the first sentence of a description, on one line.
func summary(description string) string {
	paragraph, _, _ := strings.Cut(strings.TrimSpace(text.ForTerminal(description)), "\n\n")
	return strings.TrimSpace(strings.SplitAfterN(strings.Join(strings.Fields(paragraph), " "), ". ", 2)[0])
}

// formatTool returns a tool's description and parameters.
func formatTool(tool *jsontree.Value, asJSON bool) string {
	if asJSON {
		return string(tool.Indented())
	}
	var b strings.Builder
	b.WriteString(tool.Get("name").Text() + "\n" + indent(tool.Get("description").Text(), "  "))
	in := newInput(tool.Get("inputSchema"))
	root := in.shapeOf(in.root)
	if len(root.propertyNames()) == 0 {
		return b.String() + "\nNo parameters.\n"
	}
	b.WriteString("\nParameters:\n")
	in.writeParameters(&b, root, "", map[*jsontree.Value]bool{})
	return b.String()
}

// writeParameters lists an object's properties at any depth. listed holds the
// properties keywords that are done, so that a shared or recursive type is listed once.
func (in input) writeParameters(b *strings.Builder, object shape, prefix string, listed map[*jsontree.Value]bool) {
	isNew := false
	for _, properties := range object.all("properties") {
		isNew, listed[properties] = isNew || !listed[properties], true
	}
	if !isNew {
		return
	}
	for _, name := range object.propertyNames() {
		property := in.property(object, name)
		required := slices.Contains(object[0].Get("required").Strings(), name) ||
			slices.Contains(in.refs.Target(object[0]).Get("required").Strings(), name)
		fmt.Fprintf(b, "  %s%s (%s)\n%s", prefix, name, in.describe(property, required), indent(property.description(), "      "))
		in.writeParameters(b, property, prefix+name+".", listed)
		in.writeParameters(b, in.element(property), prefix+name+"[].", listed)
	}
}

// shownKeywords are the constraints that describe shows, by their JSON Schema names.
var shownKeywords = []string{
	"default", "format", "pattern", "minimum", "exclusiveMinimum", "maximum", "exclusiveMaximum",
	"multipleOf", "minLength", "maxLength", "minItems", "maxItems",
}

// describe returns a value's type and constraints, such as "integer, required, maximum 5".
func (in input) describe(s shape, required bool) string {
	types, element := s.types(), in.element(s)
	if i := slices.Index(types, "array"); i >= 0 && len(element.types()) > 0 {
		types[i] += " of " + strings.Join(element.types(), "/")
	}
	facts := []string{cmp.Or(strings.Join(types, " or "), "any JSON")}
	if required {
		facts = append(facts, "required")
	}
	if choices := slices.Concat(s, element).choices(); len(choices) > 0 {
		facts = append(facts, "one of "+strings.Join(choices, " | "))
	}
	for _, keyword := range shownKeywords {
		for _, value := range s.all(keyword) {
			facts = appendNew(facts, keyword+" "+asWord(value))
		}
	}
	return strings.Join(facts, ", ")
}

// choices returns the allowed values, each with its title if it has one.
func (s shape) choices() []string {
	var choices []string
	for _, part := range s {
		titles := part.Get("enumNames").Strings()
		if part.Has("const") && part.Has("title") {
			titles = []string{part.Get("title").Text()}
		}
		for i, value := range schemadoc.AllowedValues(part) {
			choice := asWord(value)
			if i < len(titles) {
				choice += " (" + titles[i] + ")"
			}
			choices = append(choices, choice)
		}
	}
	return choices
}

func (s shape) description() string {
	return cmp.Or(slices.Concat(s.all("description"), s.all("title"))...).Text()
}

// asWord returns a value as the user would type it after key=.
func asWord(value *jsontree.Value) string { return cmp.Or(value.Text(), value.String()) }

// indent returns text with a margin before each line and a newline at its end, or "" for empty text.
func indent(text, margin string) string {
	var b strings.Builder
	for line := range strings.Lines(strings.TrimSpace(text)) {
		b.WriteString(strings.TrimRight(margin+line, " \r\n") + "\n")
	}
	return b.String()
}
