package importer

import (
	"cmp"
	"slices"
	"strings"

	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
	"github.com/mcpgen/mcpgen/internal/jsondoc/schemadoc"
)

// goType is one use of a Go type, such as in a field or as a slice's element.
type goType struct {
	expr         string
	decl         *decl    // set if expr names a type that the import declares
	zeroIsAbsent bool     // if true, an optional field needs no pointer
	nullable     bool     // if true, expr is wrapped in runtime.Nullable where it is used
	keywords     []string // arguments of //mcp:schema
	// annotations are those that have not been written yet. They go on the field that uses the type.
	annotations *jsontree.Value
}

var anyType = goType{expr: "any", zeroIsAbsent: true}

// place is the location of a schema in a tool.
type place struct {
	path     string
	name     string // for a type that is declared here
	property string // the nearest property's name
	short    string // a better name, if it is free
	// unshared asks for a type that nothing else uses, so that it can be given a comment or a method.
	unshared bool
}

func (p place) child(path, name string) place {
	return place{path: p.path + path, name: truncated(name), property: p.property}
}

// converter turns the schemas of one document into types.
type converter struct {
	*entry
	isResult     bool // the document is an output schema
	refs         *schemadoc.Resolver
	converted    map[*jsontree.Value]*goType // nil while the schema is being converted
	fingerprints map[*jsontree.Value]string
	// pending has the functions that fill in the types declared so far. They run later, so that a
	// recursive use of a type can find its name.
	pending []func()
}

// root declares the struct for a whole input or output. It returns nil for an input with nothing in it.
func (e *entry) root(path, name string, schema *jsontree.Value) *decl {
	c := &converter{
		entry: e, isResult: path == "output", refs: schemadoc.NewResolver(schema),
		converted: map[*jsontree.Value]*goType{}, fingerprints: map[*jsontree.Value]string{},
	}
	at := place{path: path, name: name, unshared: true}
	s := c.flat(schema)
	if !s.Has("type") {
		s.Set("type", jsontree.NewString("object"))
	}
	t := c.rootType(s, at)
	if t.decl == nil {
		return nil
	}
	c.converted[schema] = &t
	t.decl.annotated = true
	for ; len(c.pending) > 0; c.pending = c.pending[1:] {
		c.pending[0]()
	}
	return t.decl
}

// rootType returns the type of a whole input or output. That is a struct, unless another type keeps
// something that a struct would lose.
func (c *converter) rootType(s *jsontree.Value, at place) goType {
	isObject := slices.Equal(typesOf(s), []string{"object"})
	beyond := schemadoc.Without(s, append(usedByStruct(s), "type")...)
	if isObject && (constrains(beyond) || slices.ContainsFunc(propertyNames(s), isNoTagName)) {
		own := schemadoc.Without(s, annotationKeywords...)
		build, used := c.plan(own, at)
		_, lost := c.enforceable(own)
		if !constrains(lost) || build != nil && !constrains(schemadoc.Without(own, used...)) {
			c.leftOut(at, schemadoc.Only(s, annotationKeywords...))
			return c.named(c.plain(own, at), at)
		}
	}
	if c.isResult && slices.Equal(typesOf(s), []string{"array"}) {
		c.notef(at.path, `is an array, which mcpgen sends as the "result" of an object`)
		c.leftOut(at, schemadoc.Only(s, annotationKeywords...))
		return c.named(c.plain(schemadoc.Without(s, annotationKeywords...), at), at)
	}
	if !isObject {
		c.leftOut(at, schemadoc.Only(s, "type"))
	}
	c.leftOut(at, beyond)
	s = c.withBranchProperties(s)
	if len(propertyNames(s)) == 0 && !c.isResult && !isClosed(s) {
		return goType{}
	}
	return c.structure(s, at, strings.TrimSuffix(at.name, "Args"))
}

func (c *converter) leftOut(at place, rest *jsontree.Value) { c.dropped(at.path, rest) }

func (c *converter) typeOf(schema *jsontree.Value, at place) goType {
	if t, seen := c.converted[schema]; seen {
		if t != nil {
			return *t
		}
		c.notef(at.path, "is recursive with no object on the way, and became any")
		return anyType
	}
	if schema != nil {
		c.converted[schema] = nil
	}
	t := c.convert(schema, at)
	if schema != nil {
		c.converted[schema] = &t
	}
	return t
}

func (c *converter) convert(schema *jsontree.Value, at place) goType {
	s := modern(schema)
	if inner, keyword := c.wrapped(s); inner != nil {
		c.leftOut(at, schemadoc.Without(s, append([]string{keyword}, annotationKeywords...)...))
		if keyword == "$ref" {
			return c.annotated(c.definition(inner, definitionName(s), at), s, at)
		}
		return c.annotated(c.typeOf(inner, at), s, at)
	}
	s = c.flat(schema)
	if rest := withoutNull(s); rest != nil {
		t := c.convert(schemadoc.Without(rest, "default", "examples"), at)
		t.nullable = t.expr != anyType.expr
		return c.annotated(t, s, at)
	}
	return c.annotated(c.plain(schemadoc.Without(s, annotationKeywords...), at), s, at)
}

// annotated adds a schema's annotations to t. They replace any that t already has.
func (c *converter) annotated(t goType, s *jsontree.Value, at place) goType {
	t.annotations = merge(c.validAnnotations(s, at), schemadoc.Without(t.annotations))
	return t
}

// definition returns the named type for the target of a reference. Tools that
// have the same definition under the same name share it.
func (c *converter) definition(target *jsontree.Value, name string, from place) goType {
	if _, seen := c.converted[target]; seen {
		return c.typeOf(target, from)
	}
	fingerprint := c.fingerprint(target)
	if t, ok := c.shared[name+fingerprint]; ok && fingerprint != "" {
		return t
	}
	at := place{path: from.path, name: truncated(c.function + name), short: name, unshared: true}
	t := c.named(c.typeOf(target, at), at)
	c.converted[target], c.shared[name+fingerprint] = &t, t
	return t
}

// definitionName returns a Go name for what a schema refers to, or "" if it has no reference.
func definitionName(s *jsontree.Value) string {
	ref := s.Get("$ref").Text()
	if ref == "" {
		return ""
	}
	return exported(ref[strings.LastIndexAny(ref, "/#")+1:], "X")
}

// named returns t as a declared type, and moves its keywords and annotations to the declaration.
func (c *converter) named(t goType, at place) goType {
	switch {
	case t.decl == nil:
		d := c.declare(at)
		d.underlying, d.keywords = t.expr, t.keywords
		if t.expr == "time.Time" || t.expr == rawMessage {
			d.underlying = "= " + t.expr // a new type would lose its methods
		}
		t.expr, t.decl, t.keywords = d.name, d, nil
	case t.decl.home != at.path || t.decl.annotated:
		return t
	}
	c.annotateType(t.decl, t.annotations, at)
	t.annotations = schemadoc.Without(t.annotations, typeAnnotations...)
	return t
}

func (c *converter) declare(at place) *decl {
	d := &decl{name: c.names.claim(cmp.Or(at.short, at.name), at.name), home: at.path}
	c.file.decls = append(c.file.decls, d)
	return d
}

// builder declares and returns a type. It is called only once that type has been chosen.
type builder func() goType

// plain converts a schema that has no annotations and does not allow null. It tries, in order: a Go
// type that keeps every keyword, json=, and a Go type with the lost keywords reported.
func (c *converter) plain(s *jsontree.Value, at place) goType {
	build, used := c.plan(s, at)
	rest := schemadoc.Without(s, used...)
	if build != nil && !constrains(rest) {
		c.leftOut(at, rest)
		return build()
	}
	kept, lost := c.enforceable(s)
	// A looser union in json= is better than no union, unless the alternative is a struct.
	if constrains(lost) && (build == nil || unionKeyword(lost) != "" && len(propertyNames(s)) == 0) {
		if looser := c.loosened(s, at); looser != nil {
			return c.raw(looser, rest, at)
		}
	}
	if build == nil || !constrains(lost) {
		c.leftOut(at, lost)
		return c.raw(kept, rest, at)
	}
	c.leftOut(at, rest)
	return build()
}

// plan finds the Go type for a schema, and lists the keywords that the type expresses. build is nil if
// there is no such type.
func (c *converter) plan(s *jsontree.Value, at place) (build builder, used []string) {
	if !constrains(s) {
		return func() goType { return anyType }, nil
	}
	if build, used := c.planUnion(s, at); build != nil {
		return build, used
	}
	types := typesOf(s)
	if len(types) != 1 {
		return nil, nil
	}
	switch types[0] {
	case "string", "integer", "number", "boolean":
		build, used = c.planScalar(types[0], s, at)
	case "array":
		build, used = c.planArray(s, at)
	case "object":
		build, used = c.planObject(s, at)
	}
	return build, append(used, "type")
}

// element returns the type of a slice's or a map's elements, and its keywords with the prefix "items.".
func (c *converter) element(schema *jsontree.Value, at place) (expr string, keywords []string) {
	described := c.flat(schema).Has("description")
	at.unshared = described
	t := c.typeOf(schema, at)
	if t.annotations.Has("description") {
		t = c.named(t, at)
	}
	c.leftOut(at, schemadoc.Only(t.annotations, "description", "default", "x-mcp-header"))
	for _, keyword := range slices.Concat(t.keywords, annotationArgs(t.annotations, typeAnnotations...)) {
		keywords = append(keywords, "items."+keyword)
	}
	if t.nullable {
		return nullable(t.expr), keywords
	}
	return t.expr, keywords
}

func nullable(expr string) string { return "runtime.Nullable[" + expr + "]" }
