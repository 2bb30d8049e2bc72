package lint

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
	"github.com/mcpgen/mcpgen/internal/jsondoc/schemadoc"
	"github.com/mcpgen/mcpgen/internal/projection"
)

// toolChecks has the check of each rule that is about one tool.
var toolChecks = map[string]check{
	"tool-name":                 toolName,
	"long-name":                 longText("name", 48),
	"property-name":             eachNode(propertyName),
	"no-description":            noDescription,
	"long-description":          longText("description", 2048),
	"long-property-description": eachNode(func(n *schemadoc.Node) string { return tooLong(n.Schema, "description", 1024) }),
	"schema-size":               schemaSize,

	"invalid-schema": invalidSchema,
	"root-type":      rootType,
	"dangling-ref":   danglingRefs,
	"pattern-syntax": eachNode(patternSyntax),
	"dialect-name":   dialectName,
	"header":         headers,
	"items-list":     itemsLists,

	"tuple":            eachNode(tuple),
	"dialect-gap":      dialectGaps,
	"empty-tuple":      eachNode(emptyTuple),
	"boolean-property": eachNode(booleanProperty),
	"root-properties":  rootProperties,
	"root-combinator":  rootCombinator,
	"flattened-root":   flattenedRoot,
	"array-items":      eachNode(arrayItems),
	"untyped":          eachNode(untyped),
	"type-list":        eachNode(typeList),
	"unicode-pattern":  eachNode(unicodePattern),
	"free-object":      eachNode(freeObject),

	"fallback":          fallback,
	"unseen-keywords":   unseenKeywords,
	"reference":         eachNode(func(n *schemadoc.Node) string { return uses(present(n.Schema, "$ref")) }),
	"keyword-name":      eachNode(keywordName),
	"exclusive-bound":   eachNode(func(n *schemadoc.Node) string { return uses(present(n.Schema, exclusiveBounds...)) }),
	"grammar":           eachNode(grammar),
	"gemini-keyword":    eachNode(geminiKeyword),
	"gemini-header":     eachNode(func(n *schemadoc.Node) string { return uses(present(n.Schema, "x-mcp-header")) }),
	"gemini-nullable":   eachNode(geminiNullable),
	"gemini-enum":       eachNode(geminiEnum),
	"gemini-format":     eachNode(geminiFormat),
	"gemini-map":        eachNode(geminiMap),
	"open-object":       eachNode(openObject),
	"optional-property": eachNode(optionalProperty),
	"openai-keyword": eachNode(func(n *schemadoc.Node) string {
		return uses(projection.Unsupported(projection.OpenAIStrict, n.Schema))
	}),
	"openai-size":       openAISize,
	"anthropic-keyword": anthropicKeywords,
}

var (
	validToolName     = regexp.MustCompile(`^[a-zA-Z0-9_-]{1,64}$`)
	validPropertyName = regexp.MustCompile(`^[a-zA-Z0-9_.-]{1,64}$`)
)

func toolName(f *form, _ *schema) []spot {
	return at("/name", when(!validToolName.MatchString(f.tool.Name()), "the name is not 1 to 64 letters, digits, _ and -"))
}

func propertyName(n *schemadoc.Node) string {
	return when(isRootProperty(n) && !validPropertyName.MatchString(n.Key),
		"the name is not 1 to 64 letters, digits, _, . and -")
}

func isRootProperty(n *schemadoc.Node) bool {
	return n.Keyword == "properties" && n.Parent.Parent == nil
}

func longText(key string, limit int) check {
	return func(f *form, _ *schema) []spot { return at("/"+key, tooLong(f.json, key, limit)) }
}

func tooLong(object *jsontree.Value, key string, limit int) string {
	if n := utf8.RuneCountInString(object.Get(key).Text()); n > limit {
		return fmt.Sprintf("the %s has %d characters, over %d", key, n, limit)
	}
	return ""
}

func noDescription(f *form, _ *schema) []spot {
	return at("/description", when(strings.TrimSpace(f.json.Get("description").Text()) == "", "there is no description"))
}

func schemaSize(_ *form, s *schema) []spot {
	const limit = 4000
	n := len(s.root.String())
	return at(s.path, when(n > limit, fmt.Sprintf("the schema takes %d bytes, over %d", n, limit)))
}

func tuple(n *schemadoc.Node) string {
	return when(projection.HidesPositions(n.Schema), "draft-07 applies this tuple's items to every position")
}

func emptyTuple(n *schemadoc.Node) string {
	positions := n.Schema.Get("prefixItems")
	return when(positions != nil && len(positions.Items()) == 0, "prefixItems lists no position")
}

// dialectGaps finds where a draft-07 validator refuses more by ignoring a keyword.
func dialectGaps(_ *form, s *schema) []spot {
	var sensitive []*jsontree.Value
	for _, n := range s.nodes {
		if n.Negates() || n.Keyword == "oneOf" {
			sensitive = append(sensitive, n.Schema)
		}
	}
	reached := s.refs.Reach(sensitive...)
	return s.each(func(n *schemadoc.Node) string {
		if least, ok := n.Schema.Get("minContains").Int(); ok && least == 0 && n.Schema.Has("contains") {
			return "draft-07 ignores minContains, and demands one match"
		}
		ignored := present(n.Schema, "prefixItems", "minContains", "maxContains", "dependentRequired", "dependentSchemas",
			"unevaluatedItems", "unevaluatedProperties")
		return when(reached[n.Schema] && len(ignored) > 0,
			"draft-07 ignores "+strings.Join(ignored, ", ")+" in a schema that must not match by mistake")
	})
}

func booleanProperty(n *schemadoc.Node) string {
	return when(isRootProperty(n) && n.Schema.Kind() == jsontree.Bool, "the property's schema is a boolean")
}

func rootProperties(_ *form, s *schema) []spot {
	return at(s.path, when(s.root != nil && !s.root.Has("properties"), "the root has no properties"))
}

func rootCombinator(_ *form, s *schema) []spot {
	found := present(s.root, projection.RootCombinators()...)
	return at(s.path, when(len(found) > 0, "the root has "+strings.Join(found, ", ")))
}

// flattenedRoot finds a root union that a profile has merged into one object, if one of its branches
// allows undeclared keys.
func flattenedRoot(f *form, s *schema) []spot {
	if len(present(s.root, "oneOf", "anyOf")) > 0 || len(s.root.Get("properties").Members()) == 0 {
		return nil
	}
	exact := f.tool.as(projection.Exact).input
	seen := map[*jsontree.Value]bool{}
	var open func(n *schemadoc.Node, alternative bool) bool
	open = func(n *schemadoc.Node, alternative bool) bool {
		if n.Schema == nil || seen[n.Schema] {
			return false
		}
		seen[n.Schema] = true
		unclosed := !n.Schema.Has("$ref") && !n.Schema.Get("additionalProperties").IsFalse()
		if alternative && (unclosed || n.Schema.Has("patternProperties")) {
			return true
		}
		return open(&schemadoc.Node{Schema: exact.refs.Target(n.Schema)}, alternative) ||
			slices.ContainsFunc(n.Children(), func(c *schemadoc.Node) bool {
				return c.Keyword == "allOf" && open(c, alternative) ||
					(c.Keyword == "oneOf" || c.Keyword == "anyOf") && open(c, true)
			})
	}
	found := open(&schemadoc.Node{Schema: exact.root}, false)
	return at(s.path, when(found, "the root's alternatives are served as one object"))
}

func arrayItems(n *schemadoc.Node) string {
	items := n.Schema.Get("items")
	return when(schemadoc.HasType(n.Schema, "array") && (items == nil || items.IsFalse()), "the array has no schema in items")
}

func untyped(n *schemadoc.Node) string {
	return when(n.DescribesValue() && !n.Schema.IsFalse() && !schemadoc.IsTyped(n.Schema) && !projection.InsideAny(n),
		"the value has no type")
}

func typeList(n *schemadoc.Node) string {
	types := n.Schema.Get("type")
	return when(types.Kind() == jsontree.Array, "the type is the list "+types.String())
}

func unicodePattern(n *schemadoc.Node) string {
	return when(projection.HasPropertyClass(n.Schema.Get("pattern").Text()), "the pattern uses a Unicode property")
}

func freeObject(n *schemadoc.Node) string {
	return when(isBareObject(n) && !n.Schema.Has("additionalProperties"), "the object says nothing of its keys")
}

func isBareObject(n *schemadoc.Node) bool {
	return n.DescribesValue() && schemadoc.HasType(n.Schema, "object") && len(n.Schema.Get("properties").Members()) == 0 &&
		len(present(n.Schema, "anyOf", "oneOf", "allOf", "$ref")) == 0
}
