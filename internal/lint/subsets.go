package lint

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
	"github.com/mcpgen/mcpgen/internal/jsondoc/schemadoc"
	"github.com/mcpgen/mcpgen/internal/projection"
	"github.com/mcpgen/mcpgen/internal/sorted"
)

var exclusiveBounds = []string{"exclusiveMinimum", "exclusiveMaximum"}

func fallback(f *form, s *schema) []spot {
	if f.fallback == "" {
		return nil
	}
	path, reason, found := strings.Cut(f.fallback, ": ")
	if !found || !strings.HasPrefix(path, s.path) {
		path, reason = s.path, f.fallback
	}
	return at(path, f.profile+" cannot express this: "+reason)
}

// unseenKeywords gives one spot for the whole schema, since most tools have several.
func unseenKeywords(_ *form, s *schema) []spot {
	var keywords []string
	for _, n := range s.nodes {
		keywords = append(keywords, projection.Unsupported(projection.Basic, n.Schema)...)
	}
	return at(s.path, uses(slices.DeleteFunc(sorted.Distinct(keywords), func(k string) bool {
		return k == "$ref" || k == "const"
	})))
}

func keywordName(n *schemadoc.Node) string {
	return when(n.Keyword == "properties" && slices.Contains([]string{"if", "then", "else", "$ref"}, n.Key),
		"the name is that of a keyword")
}

func grammar(n *schemadoc.Node) string {
	if pattern := n.Schema.Get("pattern").Text(); pattern != "" && (pattern[0] != '^' || !strings.HasSuffix(pattern, "$")) {
		return "the pattern is not anchored at both ends"
	}
	limit, _ := n.Schema.Get("maxLength").Int()
	return when(limit >= 2000, "maxLength is 2000 or more")
}

// geminiKeyword finds keywords that Gemini refuses. It skips those that have their own rule, and those
// for which there is no evidence.
func geminiKeyword(n *schemadoc.Node) string {
	return uses(present(n.Schema, "$schema", "const", "additionalProperties", "propertyNames",
		"multipleOf", "uniqueItems", "allOf", "oneOf"))
}

func geminiNullable(n *schemadoc.Node) string {
	return when(n.Schema.Has("description") && projection.NonNullBranch(n.Schema) != nil,
		"the description is outside the anyOf")
}

func geminiEnum(n *schemadoc.Node) string {
	return when(slices.ContainsFunc(n.Schema.Get("enum").Items(), func(v *jsontree.Value) bool { return v.Text() == "" }),
		"the enum has a value that is empty or not a string")
}

func geminiFormat(n *schemadoc.Node) string {
	format := n.Schema.Get("format").Text()
	return when(schemadoc.HasType(n.Schema, "string") && !slices.Contains([]string{"", "enum", "date-time"}, format),
		"the format is "+format)
}

func geminiMap(n *schemadoc.Node) string {
	return when(isBareObject(n) && !projection.InsideAny(n), "the object has no properties")
}

func openObject(n *schemadoc.Node) string {
	return when(schemadoc.HasType(n.Schema, "object") && !n.Schema.Get("additionalProperties").IsFalse(),
		"the object is not closed")
}

func optionalProperty(n *schemadoc.Node) string {
	names := schemadoc.Optional(n.Schema)
	return when(len(names) > 0, "it does not require "+strings.Join(names, ", "))
}

func openAISize(_ *form, s *schema) []spot {
	var properties, values, deepest int
	depths := map[*schemadoc.Node]int{}
	for _, n := range s.nodes {
		properties += len(n.Schema.Get("properties").Members())
		values += len(n.Schema.Get("enum").Items())
		depths[n] = depths[n.Parent]
		if schemadoc.HasType(n.Schema, "object") {
			depths[n]++
		}
		deepest = max(deepest, depths[n])
	}
	return at(s.path, when(properties > 5000 || values > 1000 || deepest > 10,
		fmt.Sprintf("it has %d properties, %d enum values and %d levels", properties, values, deepest)))
}

func anthropicKeywords(_ *form, s *schema) []spot {
	recursive := s.refs.Recursive()
	return s.each(func(n *schemadoc.Node) string {
		// The API supports these, although the profile does not use them.
		keywords := slices.DeleteFunc(projection.Unsupported(projection.AnthropicStrict, n.Schema), func(k string) bool {
			return slices.Contains([]string{"const", "allOf", "$ref", "examples", "deprecated"}, k)
		})
		if n.Schema.Has("anyOf") && len(present(n.Schema, "type", "properties")) > 0 {
			keywords = append(keywords, "anyOf beside type or properties")
		}
		if recursive[s.refs.Target(n.Schema)] {
			keywords = append(keywords, "recursion")
		}
		return uses(keywords)
	})
}
