package openapi

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/mcpgen/mcpgen/cmd/mcpserve/internal/draft"
	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
	"github.com/mcpgen/mcpgen/internal/jsondoc/schemadoc"
	"github.com/mcpgen/mcpgen/internal/shared/format"
)

// The values of a parameter's "in".
const (
	inPath   = "path"
	inQuery  = "query"
	inHeader = "header"
	inCookie = "cookie"
	inBody   = "body"
)

// wholeBody is the name of the parameter that holds a request's whole body.
const wholeBody = "body"

// param is one parameter of a tool.
type param struct {
	// wireName is its name in the request. It is empty for the whole body.
	wireName, in      string
	description       string
	required, explode bool
	schema            schema
}

// acceptedName matches the names that every host accepts for a property.
var acceptedName = regexp.MustCompile(`^[A-Za-z0-9_.-]{1,64}$`)

var comparisons = strings.NewReplacer("<=", "_lte", ">=", "_gte", "<", "_lt", ">", "_gt")

// name returns what the model calls the parameter.
func (p *param) name(taken draft.Names) string {
	name := cmp.Or(p.wireName, wholeBody)
	if !acceptedName.MatchString(name) {
		name = cmp.Or(draft.Identifier(comparisons.Replace(name)), "parameter")
	}
	if taken[name] > 0 {
		name += "_" + p.in
	}
	return taken.Take(name)
}

// write adds the parameters to the tool.
func (o *operation) write(tool *draft.Tool) error {
	names := draft.Names{}
	if slices.ContainsFunc(o.params, func(p *param) bool { return p.wireName == "" }) {
		names.Take(wholeBody)
	}
	for _, p := range o.params {
		name := wholeBody
		if p.wireName != "" {
			name = p.name(names)
		}
		table := tool.AddParam(name).Text("in", p.in)
		// Without a wire name, a parameter called "body" would be the whole body.
		if p.wireName != name || name == wholeBody && p.in == inBody {
			table.Text("wire_name", p.wireName)
		}
		p.writeValue(table)
		if err := o.spend(len(table.String())); err != nil {
			return err
		}
	}
	return nil
}

func (p *param) writeValue(table *draft.Table) {
	description := cmp.Or(p.description, p.schema.Get("description").Text(), p.schema.Get("title").Text())
	if p.schema.Get("deprecated").IsTrue() {
		description = joinSentences("Deprecated.", description)
	}
	// A config's default would be sent, and in an update it would overwrite the stored value.
	if value := p.schema.Get("default"); value != nil && value.Kind() != jsontree.Null {
		description = joinSentences(description, "The default is "+value.String()+".")
	}
	s := p.schema.inner(schemadoc.Without(p.schema.Value, annotations...))
	kind, formatName := s.Get("type").Text(), s.Get("format").Text()
	// OpenAPI escapes a slash in a path value. With a constraint, the value is an ID that has none.
	isFreeText := kind == "string" && !schemadoc.HasAny(s.Value, "pattern", "enum")
	// A format that is not enforced, such as phone-number, would get a warning at every start.
	if kind == "string" && formatName != "" && !slices.Contains(format.Names(), formatName) {
		s.Delete("format")
		if isFreeText {
			description = joinSentences(description, "The format is "+formatName+".")
		}
	}
	table.Text("description", description).Flag("required", p.required).Flag("explode", p.explode)
	table.Flag("encode_slash", p.in == inPath && isFreeText && formatName != "uuid")

	// Only a schema makes a string, a number or a boolean the whole body.
	needsSchema := p.wireName == "" && kind != "object" && kind != "array"
	if needsSchema || !hasPlainKeys(s.Value, plainKeys) {
		table.Text("schema", formatSchema(s.selfContained()))
		return
	}
	writePlainKeys(table, s.Value, plainKeys)
}

// A plainKey is a JSON Schema keyword that has a key of its own in a config, for some types.
type plainKey struct {
	keyword, key string
	types        []string
}

var (
	stringType  = []string{"string"}
	numberTypes = []string{"integer", "number"}

	itemKeys  = []plainKey{{"maxLength", "max_length", stringType}, {"pattern", "pattern", stringType}}
	plainKeys = append([]plainKey{
		{"format", "format", stringType},
		{"enum", "enum", []string{"string", "integer", "number"}},
		{"minimum", "minimum", numberTypes},
		{"maximum", "maximum", numberTypes},
		{"minLength", "min_length", stringType},
		{"maxItems", "max_items", []string{"array"}},
	}, itemKeys...)
)

// hasPlainKeys reports whether a schema can be written with the given keys, which are easier to edit than JSON.
func hasPlainKeys(s *jsontree.Value, keys []plainKey) bool {
	kind := s.Get("type").Text()
	if kind == "" || kind == "null" {
		return false
	}
	for _, m := range s.Members() {
		switch {
		case m.Key == "type":
		case m.Key == "format" && kind != "string": // such as int32, which nothing enforces
		case m.Key == "items" && kind == "array":
			if m.Value.Has("items") || !hasPlainKeys(m.Value, itemKeys) {
				return false
			}
		case !slices.ContainsFunc(keys, func(k plainKey) bool { return k.keyword == m.Key && slices.Contains(k.types, kind) }):
			return false
		case !fitsTOML(m.Value):
			return false
		}
	}
	return true
}

// fitsTOML reports whether a value is a string, a short number or an array of those.
// TOML has no null, and its numbers have only 64 bits.
func fitsTOML(value *jsontree.Value) bool {
	const exactDigits = 16
	switch value.Kind() {
	case jsontree.String:
		return true
	case jsontree.Number:
		return len(value.String()) <= exactDigits && !strings.ContainsAny(value.String(), "eE")
	case jsontree.Array:
		return !slices.ContainsFunc(value.Items(), func(item *jsontree.Value) bool { return !fitsTOML(item) })
	default:
		return false
	}
}

func writePlainKeys(table *draft.Table, s *jsontree.Value, keys []plainKey) *draft.Table {
	kind := s.Get("type").Text()
	table.Text("type", kind)
	for _, k := range keys {
		if slices.Contains(k.types, kind) {
			table.Value(k.key, s.Get(k.keyword))
		}
	}
	if items := s.Get("items"); items != nil {
		table.Inline("items", writePlainKeys(new(draft.Table), items, itemKeys))
	}
	return table
}

// formatSchema returns a schema as JSON, with each part that is short enough on one line.
func formatSchema(s *jsontree.Value) string {
	var b strings.Builder
	writeIndented(&b, s, "\n")
	if strings.Contains(b.String(), "\n") {
		b.WriteString("\n")
	}
	return b.String()
}

func writeIndented(b *strings.Builder, value *jsontree.Value, newline string) {
	const width = 100
	compact, indented := value.String(), newline+"  "
	// Past the width, indenting would only make a deep schema much larger.
	if len(newline)+len(compact) <= width || len(newline) > width || len(value.Members())+len(value.Items()) == 0 {
		b.WriteString(compact)
		return
	}
	separator := compact[:1]
	for _, m := range value.Members() {
		b.WriteString(separator + indented + jsontree.Quote(m.Key) + ": ")
		writeIndented(b, m.Value, indented)
		separator = ","
	}
	for _, item := range value.Items() {
		b.WriteString(separator + indented)
		writeIndented(b, item, indented)
		separator = ","
	}
	b.WriteString(newline + compact[len(compact)-1:])
}

// joinSentences joins two texts, and ends the first with a full stop if it has none.
func joinSentences(first, second string) string {
	switch {
	case first == "" || second == "":
		return first + second
	case strings.ContainsAny(first[len(first)-1:], ".!?:"):
		return first + " " + second
	}
	return first + ". " + second
}
