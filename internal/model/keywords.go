package model

import (
	"slices"

	"github.com/mcpgen/mcpgen/internal/diag"
	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
)

// Keywords holds the JSON Schema keywords that a directive or a config gave a type.
// Numbers are jsontree numbers, so that they stay exact. A zero field was not given.
type Keywords struct {
	Pos diag.Position // of the last directive that added to them

	Title       string
	Description string
	Default     *jsontree.Value
	Examples    []*jsontree.Value
	Deprecated  bool

	Minimum, Maximum                   *jsontree.Value
	ExclusiveMinimum, ExclusiveMaximum *jsontree.Value
	MultipleOf                         []*jsontree.Value // a list, because a type and a field may each give one

	MinLength, MaxLength *int
	Patterns             []string // ECMA-262; a list, because a type and a field may each give one
	Format               string

	MinItems, MaxItems *int
	UniqueItems        bool

	// Enum lists the allowed values. If Type.Enum is set too, this is a subset of it and replaces it.
	Enum []*jsontree.Value
	// Not holds schemas that the value must not match. Only validator tags give them.
	Not []*jsontree.Value
	// Closed makes a Struct refuse unknown keys.
	Closed bool
	// JSON is the whole schema of a Custom, Text, Raw or Any type. Only
	// annotations, such as Title and Default, can be combined with it.
	JSON *jsontree.Value
}

// Keyword is one row of the keyword table.
type Keyword struct {
	Name  string
	Role  Role
	Takes Operand
	// AppliesTo limits the types that a directive can give the keyword to. It is nil if there is no limit.
	AppliesTo *Domain
	// Upper names the matching upper limit, if the keyword is the lower limit of a count.
	Upper string

	// field is nil for a keyword that can appear only inside json=.
	field func(*Keywords) storage
}

// Role says what a keyword does.
type Role uint8

// The roles.
const (
	Annotation Role = iota // only informs the reader
	Assertion              // a JSON Schema keyword that generated code enforces
	Extension              // mcpgen's own: it changes what is valid, but is not written under its own name
)

// Operand is the kind of value that a keyword takes.
type Operand uint8

// The operands.
const (
	TextOperand      Operand = iota
	NamesOperand             // a string, or an array of strings
	NumberOperand            //
	CountOperand             // an integer that is not negative
	FlagOperand              //
	ValueOperand             // a value of the type that has the keyword
	ValuesOperand            // an array of such values
	SchemaOperand            //
	SchemasOperand           // an array of schemas
	SchemaMapOperand         // an object whose values are schemas
)

// Domain is a set of types: those with at least one of the traits.
type Domain struct {
	Noun   string // for messages, as in "minimum applies to numbers"
	Traits Trait
}

var (
	forNumbers = &Domain{"numbers", Numeric}
	forStrings = &Domain{"strings", HasLength}
	forFormats = &Domain{"strings", HasFormat}
	forScalars = &Domain{"strings, numbers and booleans", Scalar}
	forSlices  = &Domain{"slices", Growable}
	forLists   = &Domain{"slices and arrays", List}
	forStructs = &Domain{"structs", HasKeys}
	forOpaque  = &Domain{"types with marshal methods, any and json.RawMessage", TakesSchema}
)

// KeywordTable lists every keyword that mcpgen accepts. Assertions are written
// to a schema, and checked by generated code, in this order.
var KeywordTable = []*Keyword{
	{Name: "type", Role: Assertion, Takes: NamesOperand},
	{Name: "enum", Role: Assertion, Takes: ValuesOperand, AppliesTo: forScalars,
		field: func(k *Keywords) storage { return arrayField{&k.Enum} }},
	{Name: "const", Role: Assertion, Takes: ValueOperand},
	{Name: "minimum", Role: Assertion, Takes: NumberOperand, AppliesTo: forNumbers,
		field: func(k *Keywords) storage { return boundField{&k.Minimum, keepLarger} }},
	{Name: "exclusiveMinimum", Role: Assertion, Takes: NumberOperand, AppliesTo: forNumbers,
		field: func(k *Keywords) storage { return boundField{&k.ExclusiveMinimum, keepLarger} }},
	{Name: "maximum", Role: Assertion, Takes: NumberOperand, AppliesTo: forNumbers,
		field: func(k *Keywords) storage { return boundField{&k.Maximum, keepSmaller} }},
	{Name: "exclusiveMaximum", Role: Assertion, Takes: NumberOperand, AppliesTo: forNumbers,
		field: func(k *Keywords) storage { return boundField{&k.ExclusiveMaximum, keepSmaller} }},
	{Name: "multipleOf", Role: Assertion, Takes: NumberOperand, AppliesTo: forNumbers,
		field: func(k *Keywords) storage { return repeatedField{&k.MultipleOf} }},
	{Name: "minLength", Role: Assertion, Takes: CountOperand, AppliesTo: forStrings, Upper: "maxLength",
		field: func(k *Keywords) storage { return countField{&k.MinLength, keepLarger} }},
	{Name: "maxLength", Role: Assertion, Takes: CountOperand, AppliesTo: forStrings,
		field: func(k *Keywords) storage { return countField{&k.MaxLength, keepSmaller} }},
	{Name: "format", Role: Assertion, Takes: TextOperand, AppliesTo: forFormats,
		field: func(k *Keywords) storage { return textField{&k.Format} }},
	{Name: "pattern", Role: Assertion, Takes: TextOperand, AppliesTo: forStrings,
		field: func(k *Keywords) storage { return repeatedTextField{&k.Patterns} }},
	{Name: "minItems", Role: Assertion, Takes: CountOperand, AppliesTo: forSlices, Upper: "maxItems",
		field: func(k *Keywords) storage { return countField{&k.MinItems, keepLarger} }},
	{Name: "maxItems", Role: Assertion, Takes: CountOperand, AppliesTo: forSlices,
		field: func(k *Keywords) storage { return countField{&k.MaxItems, keepSmaller} }},
	{Name: "uniqueItems", Role: Assertion, Takes: FlagOperand, AppliesTo: forLists,
		field: func(k *Keywords) storage { return flagField{flag: &k.UniqueItems, staysOn: true} }},
	{Name: "prefixItems", Role: Assertion, Takes: SchemasOperand},
	{Name: "items", Role: Assertion, Takes: SchemaOperand},
	{Name: "required", Role: Assertion, Takes: NamesOperand},
	{Name: "properties", Role: Assertion, Takes: SchemaMapOperand},
	{Name: "additionalProperties", Role: Assertion, Takes: SchemaOperand},
	{Name: "propertyNames", Role: Assertion, Takes: SchemaOperand},
	{Name: "minProperties", Role: Assertion, Takes: CountOperand},
	{Name: "maxProperties", Role: Assertion, Takes: CountOperand},
	{Name: "allOf", Role: Assertion, Takes: SchemasOperand},
	{Name: "anyOf", Role: Assertion, Takes: SchemasOperand},
	{Name: "oneOf", Role: Assertion, Takes: SchemasOperand},
	{Name: "not", Role: Assertion, Takes: SchemaOperand,
		field: func(k *Keywords) storage { return repeatedField{&k.Not} }},

	{Name: "title", Takes: TextOperand, field: func(k *Keywords) storage { return textField{&k.Title} }},
	{Name: "description", Takes: TextOperand, field: func(k *Keywords) storage { return textField{&k.Description} }},
	{Name: "default", Takes: ValueOperand, field: func(k *Keywords) storage { return valueField{&k.Default} }},
	{Name: "examples", Takes: ValuesOperand, field: func(k *Keywords) storage { return arrayField{&k.Examples} }},
	{Name: "deprecated", Takes: FlagOperand, field: func(k *Keywords) storage { return flagField{flag: &k.Deprecated} }},
	{Name: "readOnly", Takes: FlagOperand},
	{Name: "writeOnly", Takes: FlagOperand},
	{Name: "$comment", Takes: TextOperand},
	{Name: "contentEncoding", Takes: TextOperand},
	{Name: "contentMediaType", Takes: TextOperand},

	{Name: "closed", Role: Extension, Takes: FlagOperand, AppliesTo: forStructs,
		field: func(k *Keywords) storage { return flagField{flag: &k.Closed} }},
	{Name: "json", Role: Extension, Takes: SchemaOperand, AppliesTo: forOpaque,
		field: func(k *Keywords) storage { return valueField{&k.JSON} }},
}

// KeywordNamed returns the row with that name, or nil.
func KeywordNamed(name string) *Keyword {
	if i := slices.IndexFunc(KeywordTable, func(keyword *Keyword) bool { return keyword.Name == name }); i >= 0 {
		return KeywordTable[i]
	}
	return nil
}

// KeywordNames returns the names of the keywords that have one of the roles, in the table's order.
func KeywordNames(roles ...Role) []string {
	var names []string
	for _, keyword := range KeywordTable {
		if slices.Contains(roles, keyword.Role) {
			names = append(names, keyword.Name)
		}
	}
	return names
}

// Stored reports whether Keywords has a field for the keyword. It is false for nil.
func (keyword *Keyword) Stored() bool { return keyword != nil && keyword.field != nil }

// Fits reports whether a directive can give the keyword to t.
func (keyword *Keyword) Fits(t *Type) bool {
	return keyword.AppliesTo == nil || t.Is(keyword.AppliesTo.Traits)
}

// Get returns the values that were given for a keyword. There can be several
// only for pattern and multipleOf, and then all of them must hold.
func (k *Keywords) Get(keyword *Keyword) []*jsontree.Value {
	if !keyword.Stored() {
		return nil
	}
	return keyword.field(k).get()
}

// Add gives a value to a stored keyword. A limit can only be tightened: adding
// minimum 1 where the minimum is already 5 changes nothing.
func (k *Keywords) Add(keyword *Keyword, value *jsontree.Value) { keyword.field(k).add(value) }

// Constrains reports whether any of the keywords can make a value invalid.
func (k *Keywords) Constrains() bool {
	return slices.ContainsFunc(KeywordTable, func(keyword *Keyword) bool {
		return keyword.Role != Annotation && k.Get(keyword) != nil
	})
}

// sameChecks reports whether k and other differ only in annotations.
func (k *Keywords) sameChecks(other *Keywords) bool {
	return !slices.ContainsFunc(KeywordTable, func(keyword *Keyword) bool {
		return keyword.Role != Annotation && !slices.EqualFunc(k.Get(keyword), other.Get(keyword), (*jsontree.Value).Equal)
	})
}
