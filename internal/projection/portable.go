package projection

import (
	"math/big"
	"regexp"
	"slices"

	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
	"github.com/mcpgen/mcpgen/internal/jsondoc/schemadoc"
)

// objectProperty replaces a boolean property schema with an object that means the same.
func objectProperty(n *Node) {
	switch {
	case n.Keyword != "properties":
	case n.Schema.IsTrue():
		*n.Schema = *jsontree.NewObject()
	case n.Schema.IsFalse():
		*n.Schema = *object("not", jsontree.NewObject())
	}
}

// dropDialect removes $schema. Whichever dialect it names, some validator refuses it.
func dropDialect(n *Node) { n.Schema.Delete("$schema") }

// dropUnevaluated moves unevaluatedItems and unevaluatedProperties into the description. They depend
// on the rest of the schema, so any other rewrite could change their meaning.
func dropUnevaluated(n *Node) {
	moveToDescription(n.Schema, "unevaluatedItems", "unevaluatedProperties")
}

// modernNulls converts OpenAPI's nullable to a type. Otherwise the subset profiles would drop the
// keyword, and null would not be allowed.
func modernNulls(n *Node) {
	if s := n.Schema; s.Has("nullable") && !carriesHeader(s) {
		schemadoc.ConvertNullable(s)
		s.Delete("nullable")
	}
}

// dropImpossibleBranches removes the anyOf branches that no value matches. Hosts mistake them for
// branches with no type.
func dropImpossibleBranches(n *Node) {
	if n.Keyword == "items" && n.Parent.Schema.Has("prefixItems") {
		return // The tuple rule lists every position here, and would put it back.
	}
	branches := n.Schema.Get("anyOf").Items()
	switch possible := schemadoc.Possible(branches); len(possible) {
	case 0, len(branches):
	case 1:
		n.Schema.Delete("anyOf")
		schemadoc.Conjoin(n.Schema, possible[0])
	default:
		n.Schema.Set("anyOf", jsontree.NewArray(possible...))
	}
}

// dropForbiddenProperties removes each property whose schema is false, and says so in the description.
func dropForbiddenProperties(n *Node) {
	var kept []jsontree.Member
	var forbidden []string
	for _, m := range n.Schema.Get("properties").Members() {
		if m.Value.IsFalse() {
			forbidden = append(forbidden, "never give "+m.Key)
		} else {
			kept = append(kept, m)
		}
	}
	if len(forbidden) > 0 {
		note(n.Schema.Set("properties", jsontree.NewObject(kept...)), forbidden...)
	}
}

func constToEnum(n *Node) {
	if value := n.Schema.Get("const"); value != nil {
		n.Schema.Delete("enum")
		schemadoc.Rename(n.Schema, "const", "enum")
		n.Schema.Set("enum", jsontree.NewArray(value))
	}
}

// oneOfToAnyOf replaces oneOf with anyOf. More hosts support it, and it stays correct when later rules
// make its branches overlap.
func oneOfToAnyOf(n *Node) {
	branches := n.Schema.Get("oneOf").Items()
	if len(branches) == 0 {
		return
	}
	if !differInType(branches) && discriminator(branches) == "" {
		note(n.Schema, "exactly one alternative must match")
	}
	schemadoc.RelaxOneOf(n.Schema)
}

func differInType(branches []*jsontree.Value) bool {
	seen := map[string]bool{}
	for _, branch := range branches {
		name := schemadoc.JSONKind(branch.Get("type").Text())
		if name == "" || seen[name] {
			return false
		}
		seen[name] = true
	}
	return true
}

var anyBranches = jsontree.MustParse(
	`[{"type":"string"},{"type":"number"},{"type":"boolean"},{"type":"object"},{"type":"array","items":{}},{"type":"null"}]`)

// IsAny reports whether a schema is the anyOf that the portable profile writes for "any JSON value".
func IsAny(schema *jsontree.Value) bool {
	return schema.Get("anyOf").Equal(anyBranches) && len(constraints(schema).Members()) == 1
}

// InsideAny reports whether the node is inside a schema for which [IsAny] is true.
func InsideAny(n *Node) bool {
	if n.Keyword == "items" {
		n = n.Parent
	}
	return n.Keyword == "anyOf" && n.Parent.Schema.Get("anyOf").Equal(anyBranches)
}

// explicitTypes lists the possible types in a schema that has no type. Some hosts would otherwise
// assume a string.
func explicitTypes(n *Node) {
	s := n.Schema
	if !n.DescribesValue() || s.IsFalse() || schemadoc.IsTyped(s) || InsideAny(n) {
		return
	}
	if s.IsTrue() {
		*s = *jsontree.NewObject()
	}
	var names []string
	for _, value := range s.Get("enum").Items() {
		if name := value.Kind().String(); !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	if len(names) == 0 {
		names = schemadoc.AllTypes
	}
	schemadoc.SetTypes(s, names)
}

// splitTypes turns a list of types into an anyOf with one branch for each type.
func splitTypes(n *Node) {
	s := n.Schema
	names := slices.Compact(schemadoc.Types(s))
	if s.Get("type").Kind() != jsontree.Array || len(names) == 0 || len(names) > 1 && carriesHeader(s) {
		return
	}
	if slices.Contains(names, "number") {
		names = slices.DeleteFunc(names, func(name string) bool { return name == "integer" })
	}
	if len(s.Get("enum").Items()) > 0 {
		possible := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return len(valuesOfType(s, name)) == 0 })
		if len(possible) > 0 {
			names = possible
		}
	}
	if len(names) == 1 {
		schemadoc.SetTypes(s, names)
		return
	}
	branches := jsontree.NewArray()
	for _, name := range names {
		branches.Append(takeBranch(s, name))
	}
	s.Delete("enum")
	if s.Has("anyOf") {
		s.Delete("type")
		schemadoc.Conjoin(s, object("anyOf", branches))
		return
	}
	schemadoc.Rename(s, "type", "anyOf")
	s.Set("anyOf", branches)
}

// takeBranch moves the keywords that apply to one type into a new schema of that type.
func takeBranch(schema *jsontree.Value, name string) *jsontree.Value {
	branch := ofType(name)
	if values := valuesOfType(schema, name); len(values) > 0 && name != "null" {
		branch.Set("enum", jsontree.NewArray(values...))
	}
	moved := schemadoc.Take(schema, schemadoc.TypeKeywords[name]...)
	if name == "string" {
		moved.Set("format", schemadoc.Take(schema, "format").Get("format"))
	}
	return jsontree.NewObject(slices.Concat(branch.Members(), moved.Members())...)
}

func valuesOfType(schema *jsontree.Value, name string) []*jsontree.Value {
	name = schemadoc.JSONKind(name)
	return slices.DeleteFunc(slices.Clone(schema.Get("enum").Items()), func(v *jsontree.Value) bool {
		return v.Kind().String() != name
	})
}

func itemsOnArrays(n *Node) {
	s := n.Schema
	if !schemadoc.HasType(s, "array") || s.Has("items") {
		return
	}
	s.Set("items", jsontree.NewObject())
	if most, ok := s.Get("maxItems").Int(); ok && most > 0 && most <= len(s.Get("prefixItems").Items()) {
		s.Set("items", jsontree.NewBool(false)) // The tuple is closed, and the tuple rule lists its positions.
	}
}

// bound is the lower or the upper end of a range. inward is the direction in which it gets tighter: +1
// for a minimum, and -1 for a maximum.
type bound struct {
	inclusive, exclusive string
	inward               int
}

var bounds = []bound{{"minimum", "exclusiveMinimum", +1}, {"maximum", "exclusiveMaximum", -1}}

// tighten replaces the exclusive keyword with an inclusive limit, unless the schema already has a tighter one.
func (b bound) tighten(schema, limit *jsontree.Value) {
	if old := schema.Get(b.inclusive).Rat(); old != nil && old.Cmp(limit.Rat()) != -b.inward {
		schema.Delete(b.exclusive)
		return
	}
	schema.Delete(b.inclusive)
	schemadoc.Rename(schema, b.exclusive, b.inclusive)
	schema.Set(b.inclusive, limit)
}

func modernBounds(n *Node) { schemadoc.ConvertBounds(n.Schema) }

func inclusiveIntegerBounds(n *Node) {
	if !schemadoc.HasType(n.Schema, "integer") || schemadoc.HasType(n.Schema, "number") {
		return
	}
	for _, b := range bounds {
		limit := n.Schema.Get(b.exclusive).Rat()
		if limit == nil {
			continue
		}
		nearest := new(big.Int).Div(limit.Num(), limit.Denom()) // Rounds down.
		if b.inward > 0 || limit.IsInt() {
			nearest.Add(nearest, big.NewInt(int64(b.inward)))
		}
		b.tighten(n.Schema, jsontree.NewNumber(nearest.String()))
	}
}

var propertyClass = regexp.MustCompile(`(^|[^\\])(\\\\)*\\[pP]`)

// HasPropertyClass reports whether a pattern uses a Unicode property, such as \p{L}.
func HasPropertyClass(pattern string) bool { return propertyClass.MatchString(pattern) }

// plainPatterns moves a pattern with a Unicode property into the description. Some APIs refuse the
// whole request if a tool has one.
func plainPatterns(n *Node) {
	if HasPropertyClass(n.Schema.Get("pattern").Text()) {
		moveToDescription(n.Schema, "pattern")
	}
}
