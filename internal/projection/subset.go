package projection

import (
	"regexp"
	"slices"

	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
	"github.com/mcpgen/mcpgen/internal/jsondoc/schemadoc"
)

// subset is the part of JSON Schema that an API supports. It maps each keyword to a test of its value,
// or to nil if any value is supported.
type subset map[string]func(schema *jsontree.Value) bool

func newSubset(tested subset, keywords ...string) subset {
	for _, keyword := range append(keywords, "type", "description", "properties", "required", "items", "anyOf", headerKeyword) {
		tested[keyword] = nil
	}
	return tested
}

var (
	basicSubset  = newSubset(subset{"additionalProperties": withoutPatterns}, "enum")
	geminiSubset = newSubset(subset{"enum": stringEnum, "format": formatIn("date-time")},
		"title", "default", "minimum", "maximum", "minLength", "maxLength", "pattern", "minItems", "maxItems")
	openAISubset = newSubset(subset{
		"enum":    scalarEnum,
		"pattern": regularPattern,
		"format":  formatIn("date-time", "time", "date", "duration", "email", "hostname", "ipv4", "ipv6", "uuid"),
	}, "title", "additionalProperties", "$ref", "$defs", "definitions",
		"minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf", "minItems", "maxItems")
	anthropicSubset = newSubset(subset{
		"enum":     scalarEnum,
		"pattern":  regularPattern,
		"format":   formatIn("date-time", "time", "date", "duration", "email", "hostname", "uri", "ipv4", "ipv6", "uuid"),
		"minItems": func(s *jsontree.Value) bool { n, ok := s.Get("minItems").Int(); return ok && n <= 1 },
	}, "title", "default", "additionalProperties")
)

// Unsupported returns the keywords that a profile would remove from one schema. It lists only those
// that constrain a value or tell a model something.
func Unsupported(profile string, schema *jsontree.Value) []string {
	known := map[string]subset{
		Basic: basicSubset, Gemini: geminiSubset, OpenAIStrict: openAISubset, AnthropicStrict: anthropicSubset,
	}[profile]
	if known == nil {
		return nil
	}
	return slices.DeleteFunc(known.unknown(schema), func(keyword string) bool { return !informs(keyword) })
}

func (s subset) unknown(schema *jsontree.Value) []string {
	return slices.DeleteFunc(schemadoc.Keys(schema), func(keyword string) bool {
		test, known := s[keyword]
		return known && (test == nil || test(schema))
	})
}

func informs(keyword string) bool {
	return schemadoc.Constrains(keyword) || keyword == "default" || keyword == "examples" || keyword == "deprecated"
}

// restrict removes the keywords outside the subset. Those that a model should know about go into the
// description.
func (s subset) restrict(n *Node) {
	removed := schemadoc.Take(n.Schema, s.unknown(n.Schema)...)
	if title := removed.Get("title").Text(); title != "" && n.Parent != nil && !n.Schema.Has("description") {
		n.Schema.Set("description", jsontree.NewString(title))
	}
	if extra := removed.Get("additionalProperties"); extra != nil && acceptsAll(extra) {
		removed.Set("additionalProperties", jsontree.NewBool(true))
	}
	note(n.Schema, facts(schemadoc.Filter(removed, informs))...)
}

// withoutPatterns reports whether a schema has no patternProperties. Dropping that keyword would make
// additionalProperties apply to its keys too.
func withoutPatterns(schema *jsontree.Value) bool { return !schema.Has("patternProperties") }

func formatIn(names ...string) func(*jsontree.Value) bool {
	return func(schema *jsontree.Value) bool { return slices.Contains(names, schema.Get("format").Text()) }
}

func stringEnum(schema *jsontree.Value) bool {
	return schemadoc.HasType(schema, "string") &&
		!slices.ContainsFunc(schema.Get("enum").Items(), func(v *jsontree.Value) bool { return v.Text() == "" })
}

func scalarEnum(schema *jsontree.Value) bool {
	return !slices.ContainsFunc(schema.Get("enum").Items(), func(v *jsontree.Value) bool {
		return v.Kind() == jsontree.Array || v.Kind() == jsontree.Object
	})
}

// irregular matches the regexp features that an API's grammar compiler may refuse: lookaround,
// backreferences, word boundaries, and repeat counts of three digits or more.
var irregular = regexp.MustCompile(`\(\?<?[=!]|\\[1-9bBk]|\{(\d*,)?\d{3}`)

func regularPattern(schema *jsontree.Value) bool {
	return !irregular.MatchString(schema.Get("pattern").Text())
}

// dropConditions moves "not", "if" and "contains" into the description. No subset supports them.
func dropConditions(n *Node) {
	moveToDescription(n.Schema, "not", "if", "then", "else", "contains", "minContains", "maxContains")
}

// dropOtherTypesKeywords removes keywords that do not apply to the schema's type, such as a minimum on a string.
func dropOtherTypesKeywords(n *Node) {
	own := n.Schema.Get("type").Text()
	for _, other := range schemadoc.AllTypes {
		if own != "" && other != own && (other != "number" || own != "integer") {
			n.Schema.Delete(schemadoc.TypeKeywords[other]...)
		}
	}
}

// inclusiveBounds makes each exclusive bound inclusive, and states the original in the description.
func inclusiveBounds(n *Node) {
	for _, b := range bounds {
		if limit := n.Schema.Get(b.exclusive); limit.Rat() != nil {
			note(n.Schema, facts(object(b.exclusive, limit))...)
			b.tighten(n.Schema, limit)
		}
	}
}
