package model

import "github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"

// Kind says how a type is encoded as JSON.
type Kind uint8

// The kinds. The comments name the fields of Type that each one uses.
const (
	Invalid  Kind = iota
	Bool          //
	Int           // Bits
	Uint          // Bits
	Float         // Bits
	String        //
	Bytes         // a slice of bytes, as base64
	Time          // time.Time
	Duration      // time.Duration
	Number        // json.Number
	BigInt        // big.Int
	Any           // an interface that is not a union
	Raw           // json.RawMessage
	Text          // has MarshalText or UnmarshalText
	Custom        // has its own JSON methods; Keywords.JSON is set unless it is only a result
	Pointer       // Elem
	Nullable      // runtime.Nullable: Elem
	Slice         // Elem
	Array         // Elem, Len
	Map           // Key, Elem
	Struct        // Body.Fields
	Tuple         // Body.Fields, Body.Rest
	Union         // Body.Variants, Body.Discriminator
	Mapped        // encoded as another type: Elem, Conversion
	SQLNull       // a value and a Valid flag, such as sql.NullString: Elem, Conversion.Field
	Proto         // a protobuf value with a JSON form of its own: Keywords.JSON, which Decoder and Encoder enforce; WellKnown

	kindCount
)

// Trait is a set of properties that several kinds share. Keywords apply by trait.
type Trait uint16

// The traits.
const (
	Numeric        Trait = 1 << iota // encoded as a JSON number
	Textual                          // encoded as a JSON string that people can read, so not base64
	Boolean                          // encoded as true or false
	HasLength                        // a string that takes minLength, maxLength and pattern
	HasFormat                        // a string that takes format
	HasItems                         // holds any number of values of the type Elem
	List                             // a JSON array whose elements are all of the type Elem
	Growable                         // a list with no fixed length
	HasKeys                          // a JSON object with a fixed set of keys
	TakesSchema                      // its whole schema can be given with json=
	Wrapper                          // stands for one value of the type Elem, which has the keywords
	AcceptsNull                      // null is one of its values in arguments
	ComparesAsJSON                   // two values are equal in Go exactly when their JSON is equal

	Scalar = Numeric | Textual | Boolean
)

// KindInfo describes a kind to every stage of the generator.
type KindInfo struct {
	Name   string        // for tests and debugging
	Noun   string        // for messages, as in "Limit is an integer"
	JSON   jsontree.Kind // Absent if it can be several kinds of JSON, or if that depends on the type
	Traits Trait

	// Schema and Codec are set for the kinds that hold no other type. Schema is
	// the JSON Schema before any keyword is added. Codec names the functions of
	// package wire that handle the kind: "Int" means DecodeInt and EncodeInt.
	Schema, Codec string
}

const (
	integerSchema  = `{"type":"integer"}`
	numberSchema   = `{"type":"number"}`
	stringSchema   = `{"type":"string"}`
	bytesSchema    = `{"type":"string","contentEncoding":"base64"}`
	timeSchema     = `{"type":"string","format":"date-time"}`
	durationSchema = `{"type":"string","pattern":"^-?(0|([0-9]+(\\.[0-9]+)?(ns|us|µs|ms|s|m|h))+)$"}`

	freeText = Textual | HasLength | HasFormat
)

var kinds = [kindCount]KindInfo{
	Invalid:  {Name: "invalid", Schema: `{}`},
	Bool:     {"bool", "a boolean", jsontree.Bool, Boolean | ComparesAsJSON, `{"type":"boolean"}`, "Bool"},
	Int:      {"int", "an integer", jsontree.Number, Numeric | ComparesAsJSON, integerSchema, "Int"},
	Uint:     {"uint", "an integer", jsontree.Number, Numeric | ComparesAsJSON, integerSchema, "Int"},
	Float:    {"float", "a number", jsontree.Number, Numeric | ComparesAsJSON, numberSchema, "Float"},
	String:   {"string", "a string", jsontree.String, freeText | ComparesAsJSON, stringSchema, "String"},
	Bytes:    {"bytes", "base64 text", jsontree.String, HasLength, bytesSchema, "Bytes"},
	Time:     {"time", "a time", jsontree.String, Textual, timeSchema, "Time"},
	Duration: {"duration", "a duration", jsontree.String, Textual, durationSchema, "Duration"},
	Number:   {"number", "a number", jsontree.Number, Numeric, numberSchema, "Number"},
	BigInt:   {"bigint", "an integer", jsontree.Number, Numeric, integerSchema, "BigInt"},
	Any:      {"any", "any JSON value", jsontree.Absent, TakesSchema | AcceptsNull, `{}`, "Any"},
	Raw:      {"raw", "any JSON value", jsontree.Absent, TakesSchema | AcceptsNull, `{}`, "Raw"},
	Text:     {"text", "a string", jsontree.String, freeText | TakesSchema, stringSchema, "Text"},
	Custom:   {"custom", "a type with its own JSON methods", jsontree.Absent, TakesSchema, `{}`, "JSON"},
	Pointer:  {Name: "pointer", Noun: "a pointer", Traits: Wrapper},
	Nullable: {Name: "nullable", Noun: "a Nullable", Traits: Wrapper | AcceptsNull},
	Slice:    {Name: "slice", Noun: "a list", JSON: jsontree.Array, Traits: HasItems | List | Growable},
	Array:    {Name: "array", Noun: "an array of fixed length", JSON: jsontree.Array, Traits: HasItems | List},
	Map:      {Name: "map", Noun: "a map", JSON: jsontree.Object, Traits: HasItems},
	Struct:   {Name: "struct", Noun: "a struct", JSON: jsontree.Object, Traits: HasKeys},
	Tuple:    {Name: "tuple", Noun: "a tuple", JSON: jsontree.Array},
	Union:    {Name: "union", Noun: "a union"},
	Mapped:   {Name: "mapped", Noun: "a mapped type", Traits: Wrapper},
	SQLNull:  {Name: "sqlnull", Noun: "a value that can be null", Traits: Wrapper | AcceptsNull},
	Proto:    {"proto", "a protobuf value with its own JSON form", jsontree.Absent, Textual, `{}`, "ProtoInt"},
}

// Kinds returns every kind except Invalid.
func Kinds() []Kind {
	var all []Kind
	for kind := Invalid + 1; kind < kindCount; kind++ {
		all = append(all, kind)
	}
	return all
}

// Info returns the kind's descriptor.
func (k Kind) Info() *KindInfo { return &kinds[k] }

func (k Kind) String() string { return k.Info().Name }

// Is reports whether t has at least one of the traits.
func (t *Type) Is(traits Trait) bool {
	own := t.Kind.Info().Traits
	switch {
	case t.ByName():
		own = own&^Numeric | Textual
	case t.Keywords.JSON != nil && t.JSONKind() != jsontree.String:
		own &^= Textual
	}
	return own&traits != 0
}

// Noun says what t is, for use in a sentence.
func (t *Type) Noun() string {
	switch {
	case t.Kind == Mapped:
		return t.Elem.Noun()
	case t.ByName():
		return "an enum that is encoded by name"
	case t.Kind == Union && t.Body.Discriminator == "":
		return "a union with no discriminator"
	}
	return t.Kind.Info().Noun
}

// JSONKind returns the kind of JSON that t is encoded as, or Absent if it can be several.
func (t *Type) JSONKind() jsontree.Kind {
	switch {
	case t.Keywords.JSON != nil:
		return kindsByTypeName[t.Keywords.JSON.Get("type").Text()]
	case t.Kind == Mapped:
		return t.Elem.JSONKind()
	case t.ByName():
		return jsontree.String
	case t.Kind == Union && (t.Body.Discriminator != "" || t.Body.IsUntagged()):
		return jsontree.Object
	}
	return t.Kind.Info().JSON
}

var kindsByTypeName = map[string]jsontree.Kind{
	"boolean": jsontree.Bool, "integer": jsontree.Number, "number": jsontree.Number,
	"string": jsontree.String, "array": jsontree.Array, "object": jsontree.Object,
}
