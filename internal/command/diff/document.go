package diff

import (
	"slices"
	"strconv"
	"strings"

	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
	"github.com/mcpgen/mcpgen/internal/jsondoc/schemadoc"
)

// maxWork limits the steps spent on one pair of schemas. Unions under allOf multiply, so a small
// document can have a huge normal form.
const maxWork = 2_000_000

// budget counts the steps of one comparison.
type budget int

// spend adds steps, and reports whether the total is still within maxWork.
func (b *budget) spend(steps int) bool {
	*b += budget(steps)
	return !b.exhausted()
}

func (b *budget) exhausted() bool { return *b > maxWork }

// document is a root schema, with caches of what has been computed from it.
type document struct {
	root    *jsontree.Value
	text    string // the root's canonical text
	work    *budget
	refs    *schemadoc.Resolver
	ids     map[*jsontree.Value]int
	schemas map[string]*schema
	read    map[*jsontree.Value]*schema
	strings *schema // {"type":"string"}
}

// schema is a list of parts of a document that a value must all match, with $ref and allOf followed.
// Equal lists share one *schema, so the comparison of recursive schemas ends.
type schema struct {
	doc   *document
	parts []*jsontree.Value // outermost first; none if anything is valid
	never bool              // one of the parts is false

	shapes    []*shape
	expanded  bool
	expanding bool
	outline   *outline
}

func newDocument(root *jsontree.Value, work *budget) *document {
	d := &document{
		root: root, text: schemadoc.Canonical(root), work: work, refs: schemadoc.NewResolver(root),
		ids: map[*jsontree.Value]int{}, schemas: map[string]*schema{}, read: map[*jsontree.Value]*schema{},
	}
	d.strings = d.schema(jsontree.MustParse(`{"type":"string"}`))
	return d
}

// schema returns the schema for v. A nil v allows anything.
func (d *document) schema(v *jsontree.Value) *schema {
	if d.read[v] == nil {
		d.read[v] = d.intern(d.collect(nil, v, map[*jsontree.Value]bool{}))
	}
	return d.read[v]
}

func (d *document) collect(parts []*jsontree.Value, v *jsontree.Value, seen map[*jsontree.Value]bool) []*jsontree.Value {
	if v == nil || v.IsTrue() || seen[v] || !d.work.spend(1) {
		return parts
	}
	seen[v] = true
	target := d.target(v)
	saysMore := func(m jsontree.Member) bool {
		return !isStructural(m) && (m.Key != "$ref" || target == nil)
	}
	if v.Kind() != jsontree.Object || slices.ContainsFunc(v.Members(), saysMore) {
		parts = append(parts, v)
	}
	parts = d.collect(parts, target, seen)
	for _, item := range v.Get("allOf").Items() {
		parts = d.collect(parts, item, seen)
	}
	return parts
}

// target returns the target of v's $ref. It returns nil if that is outside the document, or depends on
// a nested $id.
func (d *document) target(v *jsontree.Value) *jsontree.Value {
	if d.refs.Scoped {
		return nil
	}
	return d.refs.Target(v)
}

// isStructural reports whether a keyword only organizes the document, and has no constraint of its own.
func isStructural(m jsontree.Member) bool {
	switch m.Key {
	case "$schema", "$id", "$defs", "definitions", "$anchor", "$comment":
		return true
	case "allOf":
		return m.Value.Kind() == jsontree.Array
	}
	return false
}

func (d *document) intern(parts []*jsontree.Value) *schema {
	d.work.spend(len(parts))
	var key strings.Builder
	parts = distinct(parts)
	for _, part := range parts {
		if d.ids[part] == 0 {
			d.ids[part] = len(d.ids) + 1
		}
		key.WriteString(strconv.Itoa(d.ids[part]) + ",")
	}
	if d.schemas[key.String()] == nil {
		d.schemas[key.String()] = &schema{doc: d, parts: parts, never: slices.ContainsFunc(parts, schemadoc.IsNever)}
	}
	return d.schemas[key.String()]
}

func (s *schema) isAnything() bool { return len(s.parts) == 0 }

// and returns the schema for the values that match both.
func (s *schema) and(other *schema) *schema {
	switch {
	case other.isAnything():
		return s
	case s.isAnything():
		return other
	}
	return s.doc.intern(slices.Concat(s.parts, other.parts))
}
