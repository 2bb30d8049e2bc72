package diff

import (
	"maps"
	"math"
	"math/big"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
)

// shape is a set of values of one JSON kind that is not itself a union. It must not be changed once it
// is in a list.
type shape struct {
	kind   jsontree.Kind
	whole  bool // true if it is known to allow every value of the kind, and has no notes
	values valueSet
	count  span // of characters, items or properties

	lower, upper bound
	step         *big.Rat // 1 for an integer; nil for any number

	tags []tag // of a string; sorted

	prefix []*schema
	unique bool

	properties map[string]*schema
	required   map[string]bool
	names      *schema
	// listsProperties is true if the schema has "properties". mentionsOtherKeys is true if it has a
	// keyword about other keys, such as additionalProperties.
	listsProperties, mentionsOtherKeys bool

	rest *schema // the items past prefix, or the keys outside properties

	rules []rule
	notes map[string][]*jsontree.Value // annotations and unknown keywords
}

// tag is a pattern, a format or the like, which is only compared as text.
type tag struct{ keyword, text string }

// rule is an assertion that is only compared for equality, such as "not".
type rule struct {
	keyword   string
	signature string // all of it but the subschemas
	schemas   []*schema
}

type span struct{ min, max int }

const unlimited = math.MaxInt

// kinds are the JSON kinds, in the order that reports name them.
var kinds = []jsontree.Kind{jsontree.String, jsontree.Number, jsontree.Bool, jsontree.Array, jsontree.Object, jsontree.Null}

func (d *document) anyShape(kind jsontree.Kind) *shape {
	s := &shape{kind: kind, count: span{0, unlimited}, rest: d.schema(nil), names: d.strings}
	if kind == jsontree.Bool {
		s.values = newValueSet(jsontree.NewBool(false), jsontree.NewBool(true))
	}
	return s
}

func (s *shape) item(i int) *schema {
	if i < len(s.prefix) {
		return s.prefix[i]
	}
	return s.rest
}

func (s *shape) property(name string) *schema {
	if declared := s.properties[name]; declared != nil {
		return declared
	}
	return s.rest
}

// mayRequire reports whether an object's schema can require a key that it does not list.
func (s *shape) mayRequire(name string) bool {
	return s.count.min > len(s.properties) || slices.ContainsFunc(s.rules, func(r rule) bool {
		return r.keyword == "dependentRequired" && strings.Contains(r.signature, jsontree.Quote(name))
	})
}

// weight is what it costs to copy or compare the shape.
func (s *shape) weight() int {
	weight := 1 + len(s.values) + len(s.tags) + len(s.prefix) + len(s.properties) + len(s.required) + len(s.rules)
	for _, values := range s.notes {
		weight += len(values)
	}
	return weight
}

// and intersects two shapes of one kind. The result may be empty.
func (s *shape) and(t *shape) *shape {
	both := &shape{
		kind:   s.kind,
		values: s.values.intersect(t.values),
		count:  span{max(s.count.min, t.count.min), min(s.count.max, t.count.max)},
		lower:  s.lower.tighter(t.lower, lowerSide), upper: s.upper.tighter(t.upper, upperSide),
		step:              commonMultiple(s.step, t.step),
		tags:              slices.Concat(s.tags, t.tags),
		unique:            s.unique || t.unique,
		listsProperties:   s.listsProperties || t.listsProperties,
		mentionsOtherKeys: s.mentionsOtherKeys || t.mentionsOtherKeys,
		names:             s.names.and(t.names), rest: s.rest.and(t.rest),
		rules: slices.Concat(s.rules, t.rules),
		notes: joinNotes(s.notes, t.notes),
	}
	for i := range max(len(s.prefix), len(t.prefix)) {
		both.prefix = append(both.prefix, s.item(i).and(t.item(i)))
	}
	if s.kind == jsontree.Object {
		both.properties, both.required = map[string]*schema{}, map[string]bool{}
		for _, side := range []*shape{s, t} {
			maps.Copy(both.required, side.required)
			for name := range side.properties {
				both.properties[name] = s.property(name).and(t.property(name))
			}
		}
	}
	return both
}

func joinNotes(a, b map[string][]*jsontree.Value) map[string][]*jsontree.Value {
	joined := map[string][]*jsontree.Value{}
	maps.Copy(joined, b)
	for keyword, values := range a {
		joined[keyword] = distinct(slices.Concat(values, b[keyword]))
	}
	return joined
}

// simplified removes constraints that the others imply, so that equal sets have equal shapes. It
// returns nil if it finds that no value matches.
func (s shape) simplified() *shape {
	s.lower, s.upper = s.lower.snapped(s.step, lowerSide), s.upper.snapped(s.step, upperSide)
	switch s.kind {
	case jsontree.String, jsontree.Number:
		s.foldIntoValues()
	case jsontree.Array:
		if i := slices.IndexFunc(append(slices.Clip(s.prefix), s.rest), func(item *schema) bool { return item.never }); i >= 0 {
			s.count.max = min(s.count.max, i)
		}
		s.unique = s.unique && s.count.max > 1
	case jsontree.Object:
		if s.count.min <= len(s.required) {
			s.count.min = 0
		}
	default:
	}
	if s.values.isEmpty() || s.count.min > s.count.max {
		return nil
	}
	return &s
}

// foldIntoValues applies the bounds of an enum to its values, and drops them.
func (s *shape) foldIntoValues() {
	if s.values == nil {
		return
	}
	kept := valueSet{}
	for key, value := range s.values {
		if s.kind == jsontree.Number && value.Rat() == nil {
			return
		}
		if s.withinBounds(value) {
			kept[key] = value
		}
	}
	s.values, s.count, s.lower, s.upper, s.step = kept, span{0, unlimited}, bound{}, bound{}, nil
}

// withinBounds reports whether a string or a number is known to meet the shape's length, range and step.
func (s *shape) withinBounds(value *jsontree.Value) bool {
	if s.kind == jsontree.String {
		length := utf8.RuneCountInString(value.Text())
		return s.count.min <= length && length <= s.count.max
	}
	n := value.Rat()
	exactly := bound{value: n}
	return n != nil && s.lower.compare(exactly, lowerSide) <= 0 &&
		s.upper.compare(exactly, upperSide) <= 0 && divides(s.step, n)
}

// isScalar reports whether the shape has no parts.
func (s *shape) isScalar() bool { return s.kind != jsontree.Array && s.kind != jsontree.Object }

// isEnum reports whether the shape is nothing but a list of scalars.
func (s *shape) isEnum() bool { return s.values != nil && s.isUnbounded() }

// isUnbounded reports whether the shape is a scalar with no constraint, except perhaps a list of values.
func (s *shape) isUnbounded() bool {
	return s.isScalar() && len(s.tags)+len(s.rules) == 0 && s.count == span{0, unlimited} &&
		s.step == nil && s.lower.value == nil && s.upper.value == nil
}

// typeName returns the shape's type as JSON Schema names it.
func (s *shape) typeName() string {
	if s.step != nil && s.step.IsInt() {
		return "integer"
	}
	return s.kind.String()
}
