package openapi

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/mcpgen/mcpgen/cmd/mcpserve/internal/draft"
	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
	"github.com/mcpgen/mcpgen/internal/jsondoc/pattern"
	"github.com/mcpgen/mcpgen/internal/jsondoc/schemadoc"
)

const (
	defsPrefix = "#/$defs/"
	// maxInlinedBytes is the size up to which a flat schema is copied to each place that uses it.
	maxInlinedBytes = 200
	// maxSchemaDepth limits how deep a schema nests once references are followed. Compiling a deep one is slow.
	maxSchemaDepth = 100
)

// schema is a JSON Schema 2020-12 that no longer depends on the document.
type schema struct {
	*jsontree.Value
	// defs holds the targets of its references, by name.
	defs map[string]*jsontree.Value
}

// inner returns a schema that is part of s.
func (s schema) inner(value *jsontree.Value) schema { return schema{value, s.defs} }

// unfolded replaces a reference at the top of s with a copy of its target, so that its type can be seen.
func (s schema) unfolded() schema {
	if s.Kind() != jsontree.Object {
		return s.inner(jsontree.NewObject())
	}
	top := s.Clone()
	if target := s.defs[strings.TrimPrefix(top.Get("$ref").Text(), defsPrefix)]; target != nil {
		top.Delete("$ref")
		schemadoc.Conjoin(top, target.Clone())
		schemadoc.MergeAllOf(top)
	}
	return s.inner(top)
}

// selfContained returns s with the definitions that it needs under "$defs".
func (s schema) selfContained() *jsontree.Value {
	var needed []jsontree.Member
	seen := map[string]bool{}
	collect := func(n *schemadoc.Node) {
		name, isRef := strings.CutPrefix(n.Schema.Get("$ref").Text(), defsPrefix)
		if isRef && !seen[name] {
			seen[name] = true
			needed = append(needed, jsontree.Member{Key: name, Value: s.defs[name]})
		}
	}
	schemadoc.Walk(s.Value, collect)
	for i := 0; i < len(needed); i++ {
		schemadoc.Walk(needed[i].Value, collect)
	}
	if len(needed) == 0 {
		return s.Value
	}
	return schemadoc.Without(s.Value).Set("$defs", jsontree.NewObject(needed...))
}

// definition is the target of a reference.
type definition struct {
	name           string
	source, schema *jsontree.Value
	// depth is how deep its first use is nested in the parameter's schema.
	depth int
	// uses are the schemas {"$ref": …} that point to it.
	uses []*jsontree.Value
	// sameValue holds its references that apply to the value itself, and not to a part of it.
	sameValue []reference
}

type reference struct {
	use    *jsontree.Value
	target *definition
}

// breakLoops removes each reference that comes back to a schema without moving into
// the value, since validating it would never end. The usual case is a Pet that is
// oneOf Cat and Dog, each of which is allOf Pet. Without the reference, more values match.
func breakLoops(defs []*definition) {
	started, finished := map[*definition]bool{}, map[*definition]bool{}
	var visit func(*definition)
	visit = func(def *definition) {
		if started[def] {
			return
		}
		started[def] = true
		for _, ref := range def.sameValue {
			visit(ref.target)
			if !finished[ref.target] {
				ref.use.Delete("$ref")
				ref.target.uses = slices.DeleteFunc(ref.target.uses, func(use *jsontree.Value) bool { return use == ref.use })
			}
		}
		finished[def] = true
	}
	for _, def := range defs {
		visit(def)
	}
}

// sameValueKeywords hold subschemas that apply to the same value as their parent does.
var sameValueKeywords = []string{"allOf", "anyOf", "oneOf", "not", "if", "then", "else", "dependentSchemas"}

// locate returns how deep a node lies below its root, and whether both apply to the same value.
func locate(n *schemadoc.Node) (depth int, sameValue bool) {
	sameValue = true
	for ; n.Parent != nil; n = n.Parent {
		depth++
		sameValue = sameValue && slices.Contains(sameValueKeywords, n.Keyword)
	}
	return depth, sameValue
}

// extractor copies a schema out of the document, with all that it refers to.
type extractor struct {
	*operation
	bySource map[*jsontree.Value]*definition
	pending  []*definition
	names    draft.Names
}

// schema converts a schema of the document. Each target of a reference is copied
// once, so cycles end and the result is no larger than its sources.
func (o *operation) schema(source *jsontree.Value) (schema, error) {
	if source == nil {
		source = jsontree.NewObject()
	}
	e := extractor{operation: o, bySource: map[*jsontree.Value]*definition{}, names: draft.Names{}}
	root := &definition{source: source}
	e.pending = []*definition{root}
	for i := 0; i < len(e.pending); i++ {
		if err := e.copy(e.pending[i]); err != nil {
			return schema{}, err
		}
	}
	breakLoops(e.pending)
	result := schema{root.schema, map[string]*jsontree.Value{}}
	for _, def := range e.pending[1:] {
		switch {
		case len(def.uses) == 1:
			*def.uses[0] = *def.schema
		case isSmall(def.schema):
			for _, use := range def.uses {
				*use = *def.schema.Clone()
			}
		default:
			result.defs[def.name] = def.schema
		}
	}
	simplify(result.Value)
	for _, def := range result.defs {
		simplify(def)
	}
	return result, nil
}

func isSmall(s *jsontree.Value) bool {
	return len((&schemadoc.Node{Schema: s}).Children()) == 0 && len(s.String()) <= maxInlinedBytes
}

// copy fills in def.schema, and adds the targets of its references to e.pending.
func (e *extractor) copy(def *definition) (err error) {
	if !schemadoc.IsSchema(def.source) {
		return e.doc.errorf(def.source, "a schema must be an object, not %s", def.source.Kind())
	}
	if err := e.spend(len(def.source.String())); err != nil {
		return err
	}
	def.schema = def.source.Clone()
	// Only the document's own values have positions, which references are relative to.
	var sources []*jsontree.Value
	schemadoc.Walk(def.source, func(n *schemadoc.Node) { sources = append(sources, n.Schema) })
	sourceOf := make(map[*jsontree.Value]*jsontree.Value, len(sources))
	schemadoc.Walk(def.schema, func(n *schemadoc.Node) { sourceOf[n.Schema] = sources[len(sourceOf)] })

	schemadoc.WalkWhile(def.schema, func(n *schemadoc.Node) bool {
		if source := sourceOf[n.Schema]; source.Kind() == jsontree.Object && err == nil {
			err = e.convert(def, n, source)
		}
		return err == nil
	})
	return err
}

// annotations are the keywords that are kept although they constrain nothing.
var annotations = []string{"title", "description", "default", "deprecated", "nullable"}

// convert rewrites one schema of owner in place, apart from its subschemas.
func (e *extractor) convert(owner *definition, n *schemadoc.Node, source *jsontree.Value) error {
	s := n.Schema
	if n.Keyword == "properties" && e.isReadOnly(source) {
		// simplify removes it, once it can also see the "required" lists of an allOf.
		*s = *jsontree.NewObject().Set("readOnly", jsontree.NewBool(true))
		return nil
	}
	if schemadoc.HasAny(s, "$dynamicRef", "$recursiveRef") {
		return e.doc.errorf(source, "dynamic references are not supported")
	}
	depth, sameValue := locate(n)
	depth += owner.depth
	if depth > maxSchemaDepth {
		return e.doc.errorf(source, "the schema is nested more than %d deep", maxSchemaDepth)
	}
	err := cmp.Or(
		e.doc.expect(source, jsontree.Array, "allOf", "anyOf", "oneOf", "enum"),
		e.doc.expect(source, jsontree.Object, "properties"),
	)
	if err != nil {
		return err
	}
	ref := source.Get("$ref")
	schemadoc.ConvertTuple(s)
	schemadoc.ConvertBounds(s)
	// OpenAPI 3.0 ignores the constraints that stand beside a reference.
	keepsConstraints := ref == nil || !e.doc.is30
	*s = *schemadoc.Filter(s, func(key string) bool {
		return slices.Contains(annotations, key) || keepsConstraints && key != "$ref" && schemadoc.Constrains(key)
	})
	repair(s)
	e.checkPattern(s, source)
	if ref == nil {
		return nil
	}
	target, err := e.doc.target(ref)
	if err != nil {
		return err
	}
	def := e.bySource[target]
	if def == nil {
		name := cmp.Or(draft.Identifier(path.Base(ref.Text())), "Schema")
		def = &definition{name: e.names.Take(name), source: target, depth: depth + 1}
		e.bySource[target], e.pending = def, append(e.pending, def)
	}
	use := jsontree.NewObject().Set("$ref", jsontree.NewString(defsPrefix+def.name))
	def.uses = append(def.uses, use)
	if sameValue {
		owner.sameValue = append(owner.sameValue, reference{use, def})
	}
	s.Set("allOf", jsontree.NewArray(append([]*jsontree.Value{use}, s.Get("allOf").Items()...)...))
	return nil
}

// isReadOnly reports whether a property is one that only responses have.
func (e *extractor) isReadOnly(property *jsontree.Value) bool {
	parts := append([]*jsontree.Value{property}, property.Get("allOf").Items()...)
	return slices.ContainsFunc(parts, func(s *jsontree.Value) bool {
		target, _ := e.doc.object(s, "a schema") // convert reports a broken reference
		return s.Get("readOnly").IsTrue() || target.Get("readOnly").IsTrue()
	})
}

// checkPattern moves a pattern that Go cannot run into the description.
func (e *extractor) checkPattern(s, source *jsontree.Value) {
	text := s.Get("pattern").Text()
	if _, err := pattern.ToGo(text); err != nil {
		cause, _, _ := strings.Cut(err.Error(), "; ") // the fix that follows is for Go code
		e.warnf(source.Get("pattern"), "the pattern %q is described but not enforced: %s", text, cause)
		description := joinSentences(prose(s.Get("description")), "Must match the pattern "+text)
		s.Set("description", jsontree.NewString(description)).Delete("pattern")
	} else if text == "" {
		s.Delete("pattern")
	}
}
