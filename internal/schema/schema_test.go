package schema

import (
	"strings"
	"testing"

	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
	"github.com/mcpgen/mcpgen/internal/model"
)

// typeOf returns a small type of the kind. What it holds are strings.
func typeOf(kind model.Kind) *model.Type {
	t := &model.Type{Kind: kind, Go: &model.GoType{Name: "T"}, Bits: 8, Len: 2}
	switch {
	case kind == model.Struct || kind == model.Tuple:
		t.Body = &model.Body{Fields: []*model.Field{{Name: "a", Type: typeOf(model.String), Required: true}}}
	case kind == model.Union:
		t.Body = &model.Body{Variants: []model.Variant{{Type: typeOf(model.String)}, {Type: typeOf(model.Bool)}}}
	case t.Is(model.Wrapper | model.HasItems):
		t.Key, t.Elem = typeOf(model.String), typeOf(model.String)
	}
	return t
}

// with adds the keywords of a JSON object to t.
func with(t *model.Type, keywords string) *model.Type {
	for _, member := range jsontree.MustParse(keywords).Members() {
		t.Keywords.Add(model.KeywordNamed(member.Key), member.Value)
	}
	return t
}

func schemaOf(u use, t *model.Type) string {
	b := newBuilder(u, t)
	return b.finish(b.schema(t)).JSON.String()
}

func TestEveryKindHasASchema(t *testing.T) {
	want := map[model.Kind]string{
		model.Bool:     `{"type":"boolean"}`,
		model.Int:      `{"type":"integer","minimum":-128,"maximum":127}`,
		model.Uint:     `{"type":"integer","minimum":0,"maximum":255}`,
		model.Float:    `{"type":"number"}`,
		model.String:   `{"type":"string"}`,
		model.Bytes:    `{"type":"string","contentEncoding":"base64"}`,
		model.Time:     `{"type":"string","format":"date-time"}`,
		model.Number:   `{"type":"number"}`,
		model.BigInt:   `{"type":"integer"}`,
		model.Any:      `{}`,
		model.Raw:      `{}`,
		model.Text:     `{"type":"string"}`,
		model.Custom:   `{}`,
		model.Proto:    `{}`,
		model.Pointer:  `{"type":["string","null"]}`,
		model.Nullable: `{"type":["string","null"]}`,
		model.SQLNull:  `{"type":["string","null"]}`,
		model.Mapped:   `{"type":"string"}`,
		model.Slice:    `{"type":"array","items":{"type":"string"}}`,
		model.Array:    `{"type":"array","items":{"type":"string"},"minItems":2,"maxItems":2}`,
		model.Map:      `{"type":"object","additionalProperties":{"type":"string"}}`,
		model.Struct:   `{"type":"object","properties":{"a":{"type":"string"}},"required":["a"]}`,
		model.Tuple:    `{"type":"array","prefixItems":[{"type":"string"}],"items":false,"minItems":1,"maxItems":1}`,
		model.Union:    `{"oneOf":[{"type":"string"},{"type":"boolean"}]}`,
		model.Duration: `{"type":"string","description":"A duration such as \"1m30s\".",` +
			`"pattern":"^-?(0|([0-9]+(\\.[0-9]+)?(ns|us|µs|ms|s|m|h))+)$"}`,
	}
	for _, kind := range model.Kinds() {
		if got := schemaOf(forOutput, typeOf(kind)); got != want[kind] {
			t.Errorf("%s: got %s, want %s", kind, got, want[kind])
		}
	}
}

func TestEveryStoredKeywordChangesTheSchema(t *testing.T) {
	samples := map[model.Operand]string{
		model.TextOperand: `"a"`, model.NumberOperand: `2`, model.CountOperand: `2`, model.FlagOperand: `true`,
		model.ValueOperand: `"a"`, model.ValuesOperand: `["a"]`, model.SchemaOperand: `{"const":1}`,
	}
	for _, keyword := range model.KeywordTable {
		fits := 0
		for _, kind := range model.Kinds() {
			typ := typeOf(kind)
			if !keyword.Stored() || typ.Is(model.Wrapper) || !keyword.Fits(typ) {
				continue
			}
			fits++
			before := schemaOf(forInput, typ)
			typ.Keywords.Add(keyword, jsontree.MustParse(samples[keyword.Takes]))
			if schemaOf(forInput, typ) == before {
				t.Errorf("%s is missing from the schema of %s", keyword.Name, typ.Noun())
			}
		}
		if keyword.Stored() && fits == 0 {
			t.Errorf("%s applies to no kind", keyword.Name)
		}
	}
}

func TestSecondPatternGoesUnderAllOf(t *testing.T) {
	typ := with(with(typeOf(model.String), `{"pattern":"a"}`), `{"pattern":"b"}`)
	if got, want := Constraints(typ).String(), `{"pattern":"a","allOf":[{"pattern":"b"}]}`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestRecursiveTypeGoesInDefs(t *testing.T) {
	node := typeOf(model.Struct)
	node.Body.Fields = []*model.Field{{Name: "next", Type: &model.Type{Kind: model.Pointer, Elem: node}}}
	const body = `"type":"object","properties":{"next":{"$ref":"#/$defs/T"}}`
	if got, want := Input(node).JSON.String(), `{`+body+`,"$defs":{"T":{`+body+`}}}`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestOutputWrapsWhatIsNotAnObject(t *testing.T) {
	got := Output(&model.Handler{Value: typeOf(model.Bool)}).JSON.String()
	if want := `{"type":"object","properties":{"result":{"type":"boolean"}},"required":["result"]}`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestChecker(t *testing.T) {
	for _, tt := range []struct {
		kind           model.Kind
		keywords, want string
	}{
		{model.Int, `{"minimum":1,"maximum":1,"default":1}`, ""},
		{model.Int, `{"exclusiveMinimum":1,"exclusiveMaximum":2}`, "no value lies between"},
		{model.Int, `{"maximum":128}`, "outside what the type holds"},
		{model.Int, `{"maximum":5,"default":6}`, "the default 6 breaks its own schema (the maximum is 5)"},
		{model.String, `{"minLength":3,"maxLength":2}`, "minLength 3 is more than maxLength 2"},
		{model.Slice, `{"minItems":3,"maxItems":2}`, "minItems 3 is more than maxItems 2"},
		{model.String, `{"format":"emial"}`, "did you mean email?"},
		{model.Custom, `{"json":{"anyOf":[{"properties":{"a":{"minimun":1}}}]}}`, `"minimun"; did you mean minimum?`},
		{model.Custom, `{"json":{"closed":true}}`, `cannot enforce the keyword "closed"`},
		{model.Custom, `{"json":{"x-order":1,"readOnly":true}}`, ""},
	} {
		var c Checker
		c.Type(with(typeOf(tt.kind), tt.keywords))
		c.Finish()
		if got := c.Diagnostics.String(); !strings.Contains(got, tt.want) || tt.want == "" && got != "" {
			t.Errorf("%s with %s: got %q, want %q", tt.kind, tt.keywords, got, tt.want)
		}
	}
}
