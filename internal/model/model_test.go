package model

import (
	"reflect"
	"testing"

	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
)

func TestEveryKindHasADescriptor(t *testing.T) {
	for _, kind := range Kinds() {
		info := kind.Info()
		if info.Name == "" || info.Noun == "" {
			t.Errorf("kind %d has no row in the table of kinds", kind)
		}
		if (info.Schema == "") != (info.Codec == "") {
			t.Errorf("%s needs both a Schema and a Codec, or neither", kind)
		}
		if info.Schema != "" && kindsByTypeName[jsontree.MustParse(info.Schema).Get("type").Text()] != info.JSON {
			t.Errorf("%s is a JSON %s, but its schema is %s", kind, info.JSON, info.Schema)
		}
	}
}

var samples = map[Operand]string{
	TextOperand: `"a"`, NumberOperand: `2`, CountOperand: `2`, FlagOperand: `true`,
	ValueOperand: `"a"`, ValuesOperand: `["a"]`, SchemaOperand: `{"type":"string"}`,
}

func TestEveryFieldOfKeywordsHasOneRow(t *testing.T) {
	rows := map[string][]string{"Pos": {"none"}}
	for _, keyword := range KeywordTable {
		if !keyword.Stored() {
			continue
		}
		var k Keywords
		sample := jsontree.MustParse(samples[keyword.Takes])
		k.Add(keyword, sample)
		if got := k.Get(keyword); len(got) != 1 || !got[0].Equal(sample) {
			t.Errorf("%s: added %s, got %v", keyword.Name, sample, got)
		}
		if want := keyword.Role != Annotation; k.Constrains() != want {
			t.Errorf("%s: Constrains() = %v", keyword.Name, !want)
		}
		for field, value := range reflect.ValueOf(k).Fields() {
			if !value.IsZero() {
				rows[field.Name] = append(rows[field.Name], keyword.Name)
			}
		}
	}
	for field := range reflect.TypeFor[Keywords]().Fields() {
		if len(rows[field.Name]) != 1 {
			t.Errorf("Keywords.%s is set by the rows %v, want exactly one", field.Name, rows[field.Name])
		}
	}
}

func TestAddOnlyTightens(t *testing.T) {
	for _, tt := range []struct{ keyword, first, second, want string }{
		{"minimum", "5", "1", "[5]"},
		{"minimum", "1", "5", "[5]"},
		{"exclusiveMaximum", "5", "1.5", "[1.5]"},
		{"minLength", "5", "1", "[5]"},
		{"maxItems", "1", "5", "[1]"},
		{"multipleOf", "2", "3", "[2,3]"},
		{"multipleOf", "2", "2.0", "[2]"},
		{"pattern", `"a"`, `"b"`, `["a","b"]`},
		{"uniqueItems", "true", "false", "[true]"},
		{"closed", "true", "false", "[]"},
		{"title", `"a"`, `"b"`, `["b"]`},
	} {
		keyword := KeywordNamed(tt.keyword)
		var ofType Keywords
		ofType.Add(keyword, jsontree.MustParse(tt.first))
		ofField := ofType
		ofField.Add(keyword, jsontree.MustParse(tt.second))
		if got := jsontree.NewArray(ofField.Get(keyword)...).String(); got != tt.want {
			t.Errorf("%s %s, then %s: got %s, want %s", tt.keyword, tt.first, tt.second, got, tt.want)
		}
		if got := jsontree.NewArray(ofType.Get(keyword)...).String(); got != "["+tt.first+"]" {
			t.Errorf("%s: adding to a copy changed the original to %s", tt.keyword, got)
		}
	}
}

func TestSharedSkipsOnlyAnnotations(t *testing.T) {
	origin := &Type{Kind: String}
	if described := (&Type{Kind: String, Origin: origin, Keywords: Keywords{Title: "A"}}); described.Shared() != origin {
		t.Error("a copy with only a title does not share its origin's codec")
	}
	if limited := (&Type{Kind: String, Origin: origin, Keywords: Keywords{MaxLength: new(1)}}); limited.Shared() != limited {
		t.Error("a copy with a maxLength shares its origin's codec")
	}
}

func TestAllowsNull(t *testing.T) {
	for schema, want := range map[string]bool{
		`{}`: true, `false`: false, `{"type":"string"}`: false, `{"type":["string","null"]}`: true,
		`{"enum":[1,null]}`: true, `{"const":1}`: false, `{"not":{"type":"null"}}`: false,
		`{"anyOf":[{"type":"string"},{"type":"null"}]}`: true, `{"allOf":[{},{"type":"string"}]}`: false,
	} {
		if got := AllowsNull(jsontree.MustParse(schema)); got != want {
			t.Errorf("AllowsNull(%s) = %v", schema, got)
		}
	}
}

func TestTupleLength(t *testing.T) {
	required, optional := &Field{Required: true}, &Field{}
	rest := func(k Keywords) *Field { return &Field{Type: &Type{Kind: Slice, Keywords: k}} }
	for i, tt := range []struct {
		body        Body
		least, most int
	}{
		{Body{Fields: []*Field{required, optional}}, 1, 2},
		{Body{Fields: []*Field{required, rest(Keywords{})}, Rest: true}, 1, -1},
		{Body{Fields: []*Field{optional, rest(Keywords{MinItems: new(2), MaxItems: new(3)})}, Rest: true}, 3, 4},
	} {
		if least, most := tt.body.Length(); least != tt.least || most != tt.most {
			t.Errorf("tuple %d has %d to %d elements, want %d to %d", i, least, most, tt.least, tt.most)
		}
	}
}
