package parse

import (
	"go/types"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/mcpgen/mcpgen/internal/diag"
	"github.com/mcpgen/mcpgen/internal/model"
	"github.com/mcpgen/mcpgen/internal/parse/directive"
)

const schemaTag = "jsonschema"

// invopopLike matches the tags that go-sdk refuses as a description, and invopop's keys that take no value.
var invopopLike = regexp.MustCompile(`^(\S*=|((required|nullable|-)(,|$))+$)`)

// fieldTags is what a field's tags for other schema libraries say.
type fieldTags struct {
	pos         diag.Position
	invopop     bool
	description string
	required    bool
	nullable    bool
	keywords    []tagKeyword
}

// tagKeyword is a keyword with its values. invopop repeats the key for each value, as in enum=a,enum=b.
type tagKeyword struct {
	name   string
	values []string
}

// usesInvopop reports the dialect of a field's tags. A package with no
// //mcp:package is read in the dialect of the package that uses it.
func (p *parser) usesInvopop(v *types.Var) bool {
	defaults := p.defaultsOf(v)
	if defaults == nil {
		defaults = p.defaults()
	}
	return slices.Contains(defaults.Get("structtags").Strings(), "invopop")
}

func (p *parser) checkDialects(arg *directive.Arg) {
	if dialects := arg.Strings(); slices.Contains(dialects, "gosdk") && slices.Contains(dialects, "invopop") {
		p.diags.Errorf(arg.Pos, "gosdk and invopop read the jsonschema tag in different ways; keep one")
	}
}

func (p *parser) hiddenByTag(v *types.Var, tag reflect.StructTag) bool {
	return splitTag(tag.Get(schemaTag))[0] == "-" && p.usesInvopop(v)
}

func (p *parser) readTags(v *types.Var, tag reflect.StructTag, pos diag.Position) fieldTags {
	tags := fieldTags{pos: pos, invopop: v.IsField() && p.usesInvopop(v)} // a parameter has no tags
	text, described := tag.Get(schemaTag), tag.Get("jsonschema_description")
	if !tags.invopop {
		if invopopLike.MatchString(text) || described != "" {
			p.diags.Errorf(pos, "the tag of %s is written for invopop/jsonschema; "+
				"add //mcp:package structtags=invopop above the package clause, or use a comment and //mcp:schema",
				v.Name())
		} else {
			tags.description = text
		}
		return tags
	}
	tags.description = described
	if tag.Get("jsonschema_extras") != "" {
		p.diags.Warnf(pos, "the jsonschema_extras tag of %s is left out of the schema; "+
			"write what it says with //mcp:schema, or remove it", v.Name())
	}
	for i, item := range splitTag(text) {
		if !p.readInvopopItem(&tags, v.Name(), item, i == 0) {
			break
		}
	}
	return tags
}

// splitTag splits at each comma that no backslash escapes.
func splitTag(text string) []string {
	const escaped = "\x00"
	items := strings.Split(strings.ReplaceAll(text, `\,`, escaped), ",")
	for i, item := range items {
		items[i] = strings.ReplaceAll(item, escaped, ",")
	}
	return items
}

func (p *parser) readInvopopItem(tags *fieldTags, field, item string, first bool) (understood bool) {
	key, value, hasValue := strings.Cut(item, "=")
	switch key {
	case "":
	case "required":
		tags.required = !hasValue // invopop ignores required=true
		if hasValue {
			p.diags.Warnf(tags.pos, "invopop ignores %q in the tag of %s, and so does mcpgen; "+
				"write required alone, or remove it", item, field)
		}
	case "nullable":
		tags.nullable = true
	case "description":
		tags.description = value
	case "uniqueItems":
		tags.add(key, "true")
	case "example":
		tags.add("examples", value)
	case "title", "enum", "default", "pattern", "format", "minLength", "maxLength", "minItems", "maxItems",
		"minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf":
		tags.add(key, value)
	case "type", "anchor", "readOnly", "writeOnly":
		p.diags.Warnf(tags.pos, "%q in the tag of %s is left out of the schema, which follows the Go type; remove it",
			item, field)
	default:
		p.diags.Errorf(tags.pos, "%q in the tag of %s %s", item, field, adviseItem(key, hasValue, first))
		return false
	}
	return true
}

func adviseItem(key string, hasValue, first bool) string {
	switch {
	case strings.HasPrefix(key, "oneof_") || strings.HasPrefix(key, "anyof_"):
		return "says what the Go type does not; use //mcp:union, or //mcp:schema json="
	case hasValue && !strings.Contains(key, " "):
		return "is not a keyword of invopop/jsonschema; correct or remove it"
	case first:
		return "is prose, as go-sdk reads it, but the package has structtags=invopop; " +
			"make it a comment, or start it with description="
	}
	return `is not a keyword of invopop/jsonschema; if it belongs to the value before it, write that comma as \\,`
}

func (t *fieldTags) add(name, value string) {
	i := slices.IndexFunc(t.keywords, func(k tagKeyword) bool { return k.name == name })
	switch {
	case i < 0:
		t.keywords = append(t.keywords, tagKeyword{name, []string{value}})
	case name == "enum" || name == "examples" || name == "default":
		t.keywords[i].values = append(t.keywords[i].values, value)
	default:
		t.keywords[i].values = []string{value}
	}
}

// applyTags adds invopop's keywords. On a list, those that are not about the list go to its elements.
func (e *edit) applyTags(tags fieldTags) {
	if tags.nullable && e.root.Kind != model.Nullable {
		e.p.diags.Errorf(tags.pos, "%s is tagged nullable, but its type cannot tell null from absent; "+
			"use runtime.Nullable, or remove the word", e.subject)
	}
	for _, k := range tags.keywords {
		depth, list := 0, isList(e.root.Held())
		if list && !slices.Contains([]string{"title", "default", "minItems", "maxItems", "uniqueItems"}, k.name) {
			depth = 1
		}
		if k.name == "format" && k.values[0] == "date-time" && holdsTimes(e.root.Held(), list) {
			continue // it has that format already
		}
		if k.name == "default" && !list {
			k.values = k.values[len(k.values)-1:]
		}
		if arg := directive.Keyword(k.name, depth, k.values, tags.pos, &e.p.diags); arg != nil {
			e.pos = tags.pos
			e.addKeyword(arg)
		}
	}
}

func holdsTimes(t *model.Type, list bool) bool {
	if list {
		t = t.Elem.Held()
	}
	return t.Kind == model.Time
}
